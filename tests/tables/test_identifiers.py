"""Columns that name or count the rows are left out, and measurements that resemble them stay."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import distance_matrix

from densweep.study.prepare import prepare
from densweep.tables.read import ReadOptions, read_table
from densweep.tables.table import Table

ROWS = 300
RNG = np.random.default_rng(0)
MEASURED = pd.DataFrame(RNG.normal(size=(ROWS, 2)).round(3), columns=["a", "b"])
AMOUNTS = RNG.integers(0, 90_000, ROWS)


def used(frame):
    return prepare(Table.of(frame)).record["columns"]["used"]


def read(tmp_path, frame, **options):
    frame.to_csv(tmp_path / "a.csv", **options)
    return read_table(tmp_path / "a.csv", ReadOptions())


@pytest.mark.parametrize(
    "name",
    [
        *("distid", "schid", "jobid", "itemid", "taskid", "areaid", "photoid", "userid", "PID"),
        *("Unnamed: 0", "Unnamed: 0.1", "level_0", "__index_level_0__", "rownames", "idx", "ID2"),
        *("Patient Number", "S.No", "idnum"),
    ],
)
def test_an_identifier_is_known_by_its_name(name):
    assert used(MEASURED.assign(**{name: AMOUNTS})) == ["a", "b"]


@pytest.mark.parametrize(
    "name",
    [
        *("humid", "acid", "lipid", "valid", "paid", "AmountPaid", "unpaid", "uricacid", "bid"),
        *("max_bid", "fluid", "liquid", "covid", "carotenoid", "grid", "width", "copy number"),
    ],
)
def test_a_word_that_ends_in_id_is_a_measurement(name):
    assert used(MEASURED.assign(**{name: AMOUNTS})) == ["a", "b", name]


@pytest.mark.parametrize(
    "values",
    [
        np.r_[0:150, 800:950],
        np.sort(RNG.choice(900, ROWS, replace=False)),
        RNG.choice(900, ROWS, replace=False),
        np.arange(ROWS)[::-1] * 10,
        np.r_[0:297, 5, 6, np.nan],
        np.r_[1:151, 1:96, 1:56],
        np.tile(np.arange(15), 20),
    ],
)
def test_row_numbers_and_counters_are_known_by_their_values(values):
    assert used(MEASURED.assign(n=values)) == ["a", "b"]


@pytest.mark.parametrize(
    "values",
    [
        np.sort(RNG.choice(90_000, ROWS, replace=False)),
        RNG.integers(1, 10, ROWS).cumsum(),
        np.sort(RNG.normal(1000, 150, ROWS).round()),
        np.sort(RNG.integers(18, 90, ROWS)),
        RNG.integers(18, 90, ROWS),
        RNG.poisson(30, ROWS),
    ],
)
def test_whole_measurements_stay_even_if_sorted(values):
    assert used(MEASURED.assign(n=values)) == ["a", "b", "n"]


@pytest.mark.parametrize("names", [("y", "x"), ("row", "col"), ("column_1", "column_2")])
def test_the_coordinates_of_a_grid_stay(names):
    frame = pd.DataFrame(dict(zip(names, np.divmod(np.arange(ROWS), 20), strict=True)))
    assert used(frame.assign(column_3=MEASURED.a)) == [*names, "column_3"]


def test_a_counter_takes_the_numbers_of_its_rounds_along():
    plot, visit = np.divmod(np.arange(ROWS), 20)
    assert used(MEASURED.assign(plot=plot, visit=visit)) == ["a", "b"]


def test_a_saved_index_goes_whatever_its_values(tmp_path):
    table = read(tmp_path, MEASURED.set_axis(AMOUNTS))
    assert prepare(table).record["columns"]["used"] == ["a", "b"]


def test_a_file_with_no_header_has_no_index(tmp_path):
    table = read(tmp_path, MEASURED.set_axis(AMOUNTS), header=False)
    assert prepare(table).coded.shape == (ROWS, 3)


@pytest.mark.parametrize("options", [{}, {"header": False}, {"index_label": "site"}])
def test_row_numbers_beside_a_distance_matrix_go(tmp_path, options):
    distances = distance_matrix(MEASURED[:40], MEASURED[:40]).round(3)
    table = read(tmp_path, pd.DataFrame(distances).add_prefix("to "), **options)
    assert prepare(table, metric="precomputed").coded.tolist() == distances.tolist()


def test_a_distance_matrix_that_lacks_a_row_loses_no_column():
    distances = pd.DataFrame(distance_matrix(MEASURED[:39], MEASURED[:40])).add_prefix("to ")
    assert prepare(Table.of(distances), metric="precomputed").coded.shape == (39, 40)
