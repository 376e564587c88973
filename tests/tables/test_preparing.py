"""Which columns and rows are clustered, and how they are scaled."""

import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from running import shops

from densweep import InputError, sweep
from densweep.study.prepare import prepare
from densweep.study.warnings.levels import level_warnings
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


@pytest.mark.parametrize(
    "style",
    [
        None,
        "%Y-%m-%d %H:%M",
        "%Y/%m/%d %H:%M",
        "%d.%m.%Y %H:%M",
        "%m/%d/%Y %H:%M",
        "%d %b %Y %H:%M",
    ],
)
def test_a_named_time_is_a_number_under_the_default_metric(style):
    times = pd.Series(pd.to_datetime(["2026-01-02 08:30", "2026-01-25 00:00", "2026-03-04 17:05"]))
    frame = (times.dt.strftime(style) if style else times).to_frame("at")
    prepared = prepare(Table.of(frame), ["at"], scale="none")
    days = (times - times[0]) / pd.Timedelta(days=1)
    assert_allclose((prepared.coded[:, 0] - prepared.coded[0]) * 365.2425, days, atol=1e-6)


def test_a_named_time_of_day_counts_in_hours():
    table = Table.of(pd.DataFrame({"at": ["8:30", "17:45:36", None]}))
    assert_allclose(prepare(table, ["at"], scale="none").coded[:, 0], [8.5, 17.76])


def test_decimals_and_named_dates_are_numbers_under_gower():
    days = pd.date_range("2026-01-01", periods=3).date
    frame = pd.DataFrame({"price": [None, Decimal("1.5"), Decimal("4")], "day": days})
    preparation = prepare(Table.of(frame), ["price", "day"], metric="gower").preparation
    assert preparation.kinds == ["number", "number"]
    assert_allclose(preparation.coding.spans, [2.5, 2 / 365.2425])


@pytest.mark.parametrize("columns", [None, ["X", "Y"]])
def test_x_is_longitude(columns):
    frame = pd.DataFrame({"X": [24.9, 25.1], "Y": [60.1, 60.2], "height": [3.5, 9.5]})
    prepared = prepare(Table.of(frame), columns, metric="geographic")
    assert prepared.coded.tolist() == [[60.1, 24.9], [60.2, 25.1]]


@pytest.mark.parametrize("transform", ["none", "log1p"])
@pytest.mark.parametrize("scale", ["standard", "robust", "none"])
def test_codes_are_left_out_in_one_warning_however_the_table_is_scaled(scale, transform):
    frame = shops(120).assign(region=np.random.default_rng(0).choice(3, 120, p=[0.2, 0.1, 0.7]))
    record = prepare(Table.of(frame), scale=scale, transform=transform).record
    assert record["columns"]["used"] == ["spend", "visits"]
    (warning,) = record["warnings"]
    assert warning.startswith("Clustered without 'year' and 'region': their few levels")


def test_the_columns_whose_gaps_cost_rows_are_named():
    frame = SHOPS.copy()
    frame.loc[:1, "spend"] = frame.loc[1:4, "visits"] = np.nan
    frame.loc[9:20, "kind"] = None
    (warning,) = prepare(Table.of(frame)).record["warnings"]
    assert "kept 5 of the 120 rows" in warning
    assert warning.endswith("The gaps are in 'visits' (4) and 'spend' (2).")


@pytest.mark.parametrize(
    ("describe", "others"), [(None, ["year", "kind"]), (["spend", "year"], ["year"]), ([], [])]
)
def test_only_the_allowed_columns_describe_the_clusters(describe, others):
    table = Table.of(shops(120))
    prepared = prepare(table, truth="kind", describe=describe)
    assert prepared.record["describing"] == others
    frame, _ = describing_columns(table, prepared.preparation, others, "kind", prepared.is_used)
    assert list(frame) == ["spend", "visits", *others]


def test_an_identifier_cannot_describe_the_clusters():
    with pytest.raises(InputError, match="'shop id' cannot `describe` the clusters"):
        prepare(Table.of(SHOPS), describe=["shop id"])


@pytest.mark.parametrize("metric", ["sqeuclidean", "seuclidean", "mahalanobis"])
def test_the_relatives_of_euclidean_distance_are_prepared_like_it(metric):
    frame = shops(120)
    frame.loc[0, "visits"] = 1987
    prepared = prepare(Table.of(frame), metric=metric)
    assert prepared.record["columns"]["used"] == ["spend", "visits"]
    saved = Preparation.from_json(json.loads(json.dumps(prepared.record["preparation"])))
    points = saved.coding.points(saved.apply(Table.of(frame[1:]))[0])
    assert_allclose(points.values.std(axis=0), 1, rtol=0.03)


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "seuclidean"])
def test_named_codes_that_make_the_clusters_share_one_warning(metric):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 2, (400, 2)) / 10, columns=["a", "b"])
    prepared = prepare(Table.of(frame.assign(x=rng.random(400))), list("abx"), metric=metric)
    labels = sweep(prepared.coded, 1.5, 5, metric=metric).labels(1.5, 5)
    (warning,) = level_warnings(prepared.coded, prepared.preparation, 1.5, labels)
    assert warning.startswith("The clusters rest on 'a' and 'b'")


def test_correlation_takes_the_rows_as_they_are():
    frame = MEASURED.assign(same=1.0)
    assert_array_equal(prepare(Table.of(frame), metric="correlation").coded, frame)
