"""A few wild cells leave the other rows as they were, and data that only looks wild is kept."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from densweep.study.prepare import prepare
from densweep.tables.preparation import Preparation
from densweep.tables.table import Table

ROWS = 240
RNG = np.random.default_rng(0)
CENTERS = np.array([[10, 50], [20, 50], [15, 70]])[np.arange(ROWS) % 3]
CLEAN = pd.DataFrame(RNG.normal(CENTERS, [0.7, 1.4]).round(2), columns=["temp", "humidity"])


def spoilt(values):
    frame = CLEAN.copy()
    frame.loc[: len(values) - 1, "temp"] = values
    return Table.of(frame)


@pytest.mark.parametrize("transform", ["none", "log1p"])
@pytest.mark.parametrize(
    "codes",
    [[-9999], [-999] * 40, [9.96921e36] * 20, [-3.4028235e38], [-1] * 9, [99, 999.9, 8888, -32768]],
)
def test_codes_for_missing_are_missing_and_named(codes, transform):
    prepared = prepare(spoilt(codes), transform=transform)
    assert_array_equal(prepared.is_used, np.arange(ROWS) >= len(codes))
    without = prepare(Table.of(CLEAN[len(codes) :]), transform=transform)
    assert_array_equal(prepared.coded, without.coded)
    assert all(f"{code:.10g} in 'temp'" in prepared.record["warnings"][0] for code in codes)


def test_a_negative_code_is_known_among_widely_spread_amounts():
    income = np.r_[-999, -999, RNG.lognormal(10, 1, ROWS - 2).round()]
    assert prepare(Table.of(CLEAN.assign(income=income))).record["rows"]["excluded"] == 2


def test_a_column_that_is_mostly_a_code_costs_no_rows():
    record = prepare(spoilt([-999] * 180)).record
    assert record["columns"]["left_out"]["temp"].startswith("missing in 75%")
    assert record["rows"]["excluded"] == 0


def test_new_rows_are_treated_alike():
    saved = json.loads(json.dumps(prepare(spoilt([-999])).preparation.to_json()))
    new = Table.of(pd.DataFrame({"temp": [-999, -9999, 15, 1987], "humidity": 50}))
    assert Preparation.from_json(saved).apply(new)[1].tolist() == [False, False, True, True]


def test_a_preparation_from_before_the_codes_takes_every_number():
    saved = prepare(Table.of(CLEAN)).preparation.to_json()
    del saved["fences"]
    assert Preparation.from_json(saved).apply(spoilt([-999]))[1].all()


@pytest.mark.parametrize(
    "wild", [[1987], [198.7], [-12345] * 10, [201, 1510, 99_300], list(10 * CLEAN.temp[:8])]
)
def test_wild_cells_keep_their_rows_and_do_not_set_the_scale(wild):
    prepared, others = prepare(spoilt(wild)), CLEAN.temp[len(wild) :]
    assert prepared.is_used.all()
    expected = (np.r_[wild, others] - others.mean()) / others.std(ddof=0)
    assert_allclose(prepared.coded[:, 0], expected)
    (warning,) = prepared.record["warnings"]
    assert f"{wild[0]:.1f} in 'temp' (row 1)" in warning


def test_a_wild_cell_is_found_beside_a_code():
    record = prepare(spoilt([-999, 1987])).record
    assert record["wild_rows"] == [0]
    assert "1987.0 in 'temp' (row 2)" in record["warnings"][1]


def test_a_wild_cell_does_not_stretch_gowers_range():
    prepared = prepare(spoilt([1987]), metric="gower")
    assert prepared.preparation.coding.spans[0] == np.ptp(CLEAN.temp[1:])
    assert prepared.coded[0, 0] == 1987


@pytest.mark.parametrize(
    "values",
    [
        np.r_[RNG.normal(500, 1, 8), RNG.normal(15, 3, ROWS - 8)],
        np.r_[RNG.integers(97, 102, 30), RNG.integers(0, 20, ROWS - 30)],
        RNG.lognormal(0, 2, ROWS),
        RNG.standard_cauchy(ROWS),
        RNG.pareto(1, ROWS),
        np.r_[99, RNG.integers(18, 90, ROWS - 1)],
        np.r_[997, 999, RNG.normal(1013, 3, ROWS - 2)],
        np.r_[98, 1:15, np.zeros(ROWS - 15)],
        RNG.lognormal(60, 1, ROWS),
        np.r_[-1, RNG.uniform(-0.3, 0.4, ROWS - 1)],
    ],
)
def test_far_groups_and_heavy_tails_are_data(values):
    prepared = prepare(Table.of(CLEAN.assign(x=values)))
    assert prepared.record["warnings"] == []
    assert_allclose(prepared.coded[:, 2], (values - values.mean()) / values.std())
