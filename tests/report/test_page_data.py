"""What the explorer is given: true values, lasting colours and a bounded size."""

import base64
import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from densweep.report.figures import cluster_marks
from densweep.report.page import explorer
from densweep.report.page.explorer_cells import MOST_NAMED, cells_of
from densweep.report.page.packing import packed_amounts
from densweep.report.page.page_marks import STYLES
from densweep.report.palette import look_numbers
from densweep.study.prepare import prepare
from densweep.tables.table import Table

RNG = np.random.default_rng(0)


def unpack(packed):
    return np.frombuffer(base64.b64decode(packed["base64"]), f"<u{packed['bytes']}").astype(int)


def values(axis):
    codes = unpack(axis["codes"][0])
    return np.where(codes, (axis["origin"] + codes) * 10.0 ** axis["exponent"], np.nan)


def explored(frame, eps=(1.0,), min_pts=(5,), texts=None, **options):
    """With made-up labels, since only their number matters here."""
    prepared = prepare(Table.of(frame), columns=list(frame), **options)
    labels = np.arange(len(prepared.coded)) % 500 - 1
    return explorer.Explorer(
        tables={"real": prepared.coded, "shuffled": prepared.coded[::-1]},
        coding=prepared.preparation.coding,
        preparation=prepared.record["preparation"],
        grid={"eps": list(eps), "min_pts": list(min_pts)},
        shown=(eps[0], min_pts[0]),
        load=lambda variant, setting: (labels, labels > 0),
        input_rows=np.flatnonzero(prepared.is_used),
        texts=texts or {},
    ).as_json()


def styles_of_rows(by_eps, shown):
    """For each eps, each row's style, or -1 for noise."""
    rows = np.arange(len(by_eps[shown]))
    cells = cells_of(
        {"eps": sorted(by_eps), "min_pts": [5]},
        (shown, 5),
        rows,
        lambda setting: (np.array(by_eps[setting[0]]), np.array(by_eps[setting[0]]) >= 0),
    )
    found = {}
    for (eps, _), cell in cells.items():
        slots = [*range(len(STYLES)), *(style for _, style, _ in cell["clusters"]), -1]
        found[eps] = np.take(slots, (unpack(cell["marks"]) - 1) // 2).tolist()
    return found


@pytest.mark.parametrize(
    "column",
    [
        [0.0, 0.0],
        [19.99, -3.5, np.nan, 1234567.25],
        [1e9 + 0.01, 1e9 + 0.02],
        [1e-200, 3e-200],
        [-1e308, 1e308],
        [np.nan, np.nan],
    ],
)
def test_values_with_few_digits_stay_exact(column):
    assert_allclose(values(packed_amounts([np.array(column)], 4_000_000_000)), column, rtol=1e-14)


@pytest.mark.parametrize("options", [{}, {"scale": "robust", "transform": "log1p"}])
def test_axes_hold_the_original_units_of_the_right_rows(options):
    frame = pd.DataFrame(RNG.lognormal(3, 1, (4000, 3)).round(2), columns=list("abc"))
    frame.loc[::7, "b"] = np.nan
    data = json.loads(explored(frame, texts={"id": frame.index.to_series().map(str)}, **options))
    rows = unpack(data["row_numbers"]) - 1
    assert data["rows"] == len(set(rows)) == explorer.MOST_ROWS
    assert data["texts"] == [["id", list(map(str, rows))]]
    assert [axis["name"][:9] for axis in data["axes"]] == ["principal"] * 2 + list("abc")
    assert_allclose(np.array(list(map(values, data["axes"][2:]))).T, frame.iloc[rows], rtol=1e-12)


def test_categories_keep_their_names_and_their_gaps():
    frame = pd.DataFrame({"size": [1.5, 2, np.nan, 4], "kind": ["z", None, "a", "z"]})
    size, kind = json.loads(explored(frame, metric="gower"))["axes"][2:]
    assert_allclose(values(size), frame["size"])
    assert kind["levels"] == ["a", "z"]
    assert_array_equal(values(kind), [1, np.nan, 0, 1])


def test_each_item_of_the_baskets_is_an_axis():
    frame = pd.DataFrame({"basket": [["tea", "jam"], ["jam"], []]})
    axes = json.loads(explored(frame, metric="jaccard"))["axes"][2:]
    assert {axis["name"]: values(axis).tolist() for axis in axes} == {
        "tea": [1, 0, 0],
        "jam": [1, 1, 0],
    }


def test_one_column_is_spread_out():
    axes = json.loads(explored(pd.DataFrame({"a": [1.0, 5.0]})))["axes"]
    assert [axis["is_column"] for axis in axes] == [True, False]


@pytest.mark.parametrize(("columns", "eps", "min_pts"), [(400, 1, 1), (2, 20, 10)])
def test_many_columns_or_cells_cost_rows_and_not_bytes(columns, eps, min_pts):
    frame = pd.DataFrame(RNG.normal(size=(3000, columns))).add_prefix("x")
    text = explored(frame, np.arange(1.0, eps + 1).tolist(), range(1, min_pts + 1))
    data = json.loads(text)
    assert len(text) <= explorer.MOST_BYTES
    assert data["rows"] >= 1000
    assert sum(axis["is_column"] for axis in data["axes"]) == columns
    assert len(data["cells"]) == eps * min_pts


def test_a_cluster_keeps_its_colour_through_renumbering_merging_and_vanishing():
    styles = styles_of_rows(
        {
            1.0: [1, 1, 1, 1, -1, -1, -1, 0, 0],
            2.0: [0, -1, -1, -1, -1, -1, -1, -1, -1],
            3.0: [2, 2, 2, 2, 0, 0, 0, 1, 1],
            4.0: [1, 1, 1, 1, 1, 1, 1, 0, 0],
        },
        shown=3.0,
    )
    assert styles[3.0] == [0, 0, 0, 0, 1, 1, 1, 2, 2]
    assert styles[4.0] == [0, 0, 0, 0, 0, 0, 0, 2, 2]
    assert styles[1.0] == [0, 0, 0, 0, -1, -1, -1, 2, 2]


def test_clusters_that_the_shown_cell_lacks_keep_their_colours_too():
    styles = styles_of_rows(
        {
            1.0: [0, 0, 0, 0, 1, -1, -1, 2, 2],
            2.0: [0, 0, 0, 0, 1, 1, 1, 2, 2],
            3.0: [0] * 9,
        },
        shown=3.0,
    )
    assert styles[1.0] == [0, 0, 0, 0, 1, -1, -1, 2, 2]


def test_a_shown_cell_outside_the_grid_is_added_and_many_clusters_fit_a_byte():
    labels = np.arange(900) // 3
    grid = {"eps": [1.0, 2.0], "min_pts": [3, 9]}
    cells = cells_of(grid, (1.4, 20), np.arange(900), lambda _: (labels, labels < 0))
    assert set(cells) == {(1.4, 20), *product(*grid.values())}
    assert {(c["marks"]["bytes"], len(c["clusters"])) for c in cells.values()} == {(1, MOST_NAMED)}


def test_the_page_marks_clusters_as_the_figures_do():
    markers = {"circle": "o", "triangle": "^", "square": "s", "diamond": "D"}
    for rank, number in enumerate(look_numbers(np.arange(60))):
        look, style = cluster_marks.look(rank), STYLES[number]
        assert (style["color"], markers[style["shape"]]) == (look["color"], look["marker"])
