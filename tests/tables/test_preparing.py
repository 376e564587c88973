"""Which columns and rows are clustered, and how they are scaled."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from running import shops

from densweep import InputError, sweep
from densweep.study.level_warnings import level_warnings
from densweep.study.prepare import prepare
from densweep.tables.describing import describing_columns
from densweep.tables.preparation import Preparation
from densweep.tables.read import ReadOptions, read_table
from densweep.tables.table import Table

SHOPS = shops(120).drop(columns="year")
MEASURED = SHOPS[["spend", "visits"]]


def test_each_column_left_out_has_its_reason():
    rng = np.random.default_rng(0)
    frame = SHOPS.assign(
        CustomerID=rng.integers(0, 10**6, 120),
        n=np.arange(120),
        mixed_up=rng.permutation(120) + 500,
        same=7,
        sparse=np.where(np.arange(120) < 9, rng.random(120), np.nan),
        nothing=np.nan,
        remark=[f"note {number}" for number in range(120)],
        day=pd.date_range("2026-01-01", periods=120),
        paid=rng.integers(0, 10**6, 120),
    )
    record = prepare(Table.of(frame)).record
    assert record["columns"]["used"] == ["spend", "visits", "paid"]
    assert record["rows"] == {"read": 120, "used": 120, "excluded": 0}
    reasons = {
        **dict.fromkeys(["shop id", "CustomerID"], "identifier"),
        **dict.fromkeys(["n", "mixed_up"], "row numbers"),
        **{"kind": "describe", "same": "constant", "sparse": "missing in 92%", "nothing": "empty"},
        **{"remark": "free text", "day": "dates"},
    }
    assert record["columns"]["left_out"].keys() == reasons.keys()
    for name, reason in reasons.items():
        assert reason in record["columns"]["left_out"][name]
    assert record["describing"] == ["kind", "sparse"]


def test_a_table_of_categories_uses_matching():
    frame = pd.DataFrame({"a": list("xxyy") * 5, "b": ["u", "v", "NA", "v"] * 5, "c": "same"})
    prepared = prepare(Table.of(frame))
    assert prepared.preparation.coding.metric.name == "matching"
    assert prepared.is_used.tolist() == [True, True, False, True] * 5


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, (MEASURED - MEASURED.mean()) / MEASURED.std(ddof=0)),
        (
            {"scale": "robust"},
            (MEASURED - MEASURED.median()) / (MEASURED.quantile(0.75) - MEASURED.quantile(0.25)),
        ),
        ({"scale": "none", "transform": "log1p"}, np.log1p(MEASURED)),
        ({"scale": "none", "exclude": ["spend"]}, MEASURED[["visits"]]),
        ({"metric": "cosine"}, MEASURED),
        (
            {"metric": "geographic", "scale": "standard", "columns": ["visits", "spend"]},
            MEASURED.iloc[:, ::-1],
        ),
    ],
)
def test_scaling(options, expected):
    assert_allclose(prepare(Table.of(SHOPS), **options).coded, expected)


def test_a_named_constant_column_adds_nothing():
    coded = prepare(Table.of(SHOPS.assign(same=0.1)), columns=["spend", "same"]).coded
    assert np.ptp(coded[:, 1]) == 0


@pytest.mark.parametrize("metric", ["euclidean", "gower", "matching"])
def test_a_saved_preparation_codes_the_rows_as_before(metric):
    prepared = prepare(Table.of(SHOPS), metric=metric)
    saved = Preparation.from_json(json.loads(json.dumps(prepared.preparation.to_json())))
    assert_array_equal(saved.apply(Table.of(SHOPS.iloc[::-1, ::-1]))[0][::-1], prepared.coded)


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (SHOPS, {"columns": ["Spend"]}, "no column 'Spend'; did you mean 'spend'"),
        (SHOPS, {"exclude": ["zzz"]}, "no column 'zzz'; the columns are shop id, spend"),
        (SHOPS, {"columns": ["spend", "kind"]}, "row 1, column 'kind' .* gower"),
        (SHOPS[["shop id"]], {}, "no column is left to cluster .shop id: an identifier"),
        (
            SHOPS.assign(spend=-SHOPS.spend),
            {"transform": "log1p"},
            "row 1, column 'spend' .* log1p",
        ),
        (SHOPS.replace(SHOPS.spend[4], np.inf), {}, "row 5, column 'spend' is inf"),
        (SHOPS.assign(spend=np.nan), {"columns": ["spend"]}, "no row has a value"),
        (SHOPS.assign(spend=SHOPS.spend + 90), {"metric": "geographic"}, "latitude .* in row 1 "),
    ],
)
def test_what_cannot_be_clustered_is_named(frame, options, message):
    with pytest.raises(InputError, match=message):
        prepare(Table.of(frame), **options)


def test_a_stray_word_stops_the_run_unless_its_column_is_excluded(tmp_path):
    SHOPS.astype(object).replace(SHOPS.spend[50], "unknown").to_csv(tmp_path / "a.csv", index=False)
    table = read_table(tmp_path / "a.csv", ReadOptions())
    with pytest.raises(InputError, match="row 52, column 'spend' is 'unknown'"):
        prepare(table)
    assert prepare(table, exclude=["spend"]).record["columns"]["used"] == ["visits"]


@pytest.mark.parametrize(
    "style", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y-%m-%dT%H:%M:%S", "%d-%b-%y", "%B %d, %Y"]
)
def test_dates_are_left_out_whether_typed_or_written(style):
    years = pd.Series(pd.date_range("2020-01-01", periods=4, freq="YS").repeat(30))
    typed, written = (
        prepare(Table.of(MEASURED.assign(built=column)), metric="gower").record["columns"]
        for column in (years, years.dt.strftime(style))
    )
    assert (
        typed == written == {"used": ["spend", "visits"], "left_out": {"built": "dates or times"}}
    )


def test_under_gower_a_category_that_slices_one_mass_is_warned_of():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 2)), columns=["a", "b"])
    frame["shift"] = rng.choice(["early", "late"], 300)
    frame.loc[:5, "a"] = np.nan

    def warned():
        prepared = prepare(Table.of(frame), metric="gower")
        labels = sweep(frame, 0.2, 5, metric="gower").labels(0.2, 5)
        assert labels.max() == 1
        return level_warnings(prepared.coded, prepared.preparation, 0.2, labels)

    (warning,) = warned()
    assert "rest on 'shift': a step between its 2 levels is 0.3333" in warning
    frame["b"] += 30 * (frame["shift"] == "late")
    assert warned() == []


def test_a_truth_of_codes_describes_clusters_as_classes():
    table = Table.of(MEASURED.assign(digit=np.arange(120) % 3))
    prepared = prepare(table, truth="digit")
    others, truth = prepared.record["describing"], prepared.record["truth"]
    frame, _ = describing_columns(table, prepared.preparation, others, truth, prepared.is_used)
    assert list(frame["digit"].cat.categories) == ["0", "1", "2"]


@pytest.mark.parametrize("slip", ["Kiosk", "kiosk.", "\uff4biosk"])
def test_a_category_in_two_spellings_is_pointed_out(slip):
    frame = SHOPS[["spend", "kind"]].copy()
    assert prepare(Table.of(frame), metric="gower").record["warnings"] == []
    frame.loc[100, "kind"] = slip
    (warning,) = prepare(Table.of(frame), metric="gower").record["warnings"]
    assert warning.startswith(f"In 'kind', 'kiosk' and {slip!r} count as different")


@pytest.mark.parametrize("is_written", [False, True])
def test_a_named_date_counts_in_years(is_written):
    days = pd.Series(pd.to_datetime(["2026-01-01", "2026-07-02", None, "2028-01-01"]))
    frame = pd.DataFrame({"day": days.dt.strftime("%Y-%m-%d") if is_written else days, "x": 1.0})
    coded = prepare(Table.of(frame), ["day", "x"], metric="gower").coded
    assert_allclose(coded[:, 0], [2026, 2026.5, np.nan, 2028], atol=0.005)


def test_a_named_date_that_could_be_read_two_ways_is_refused():
    with pytest.raises(InputError, match="row 1, column 'day' is '01/02/2026', but a date must be"):
        prepare(
            Table.of(pd.DataFrame({"day": ["01/02/2026", "03/04/2026"]})), ["day"], metric="gower"
        )


def test_a_column_cannot_be_both_named_and_excluded():
    with pytest.raises(InputError, match="'visits' is in both `columns` and `exclude`"):
        prepare(Table.of(SHOPS), ["spend", "visits"], ["visits"])
