"""Every path through the engine gives the oracle's labels, one for one."""

import numpy as np
import oracle
import pytest
from numpy.testing import assert_array_equal
from shapes import SHAPES, blobs, lattice

import densweep
from densweep.engine.coding import Coding
from densweep.engine.distances.matrix import distance_matrix, index_from_matrix
from densweep.engine.linking.index import derive_hierarchy
from densweep.engine.metrics import Metric
from densweep.engine.search import find_hierarchies
from densweep.engine.workers import Workers


def points_of(table, metric="euclidean"):
    coding = Coding(Metric.named(metric))
    return coding.points(coding.fit(table))


def by_grid(table, eps, min_pts, metric):
    return densweep.sweep(table, eps, min_pts, metric).labels


def by_full_hierarchy(table, eps, min_pts, metric):
    hierarchies = find_hierarchies(points_of(table, metric), min_pts)
    return lambda eps, min_pts: hierarchies[min_pts].labels(eps)


def by_matrix(table, eps, min_pts, metric):
    matrix = distance_matrix(points_of(table, metric))
    return densweep.sweep(matrix, eps, min_pts, "precomputed").labels


def by_estimator(table, eps, min_pts, metric):
    return lambda eps, each: densweep.DBSCAN(eps, min_samples=each, metric=metric).fit_predict(
        table
    )


PATHS = [by_grid, by_full_hierarchy, by_matrix, by_estimator]


def assert_paths_match_oracle(table, min_pts, metric="euclidean"):
    matrix = oracle.distances(table, metric)
    eps = oracle.eps_at_ties(matrix)
    expected = {(e, m): oracle.labels(matrix, e, m) for e in eps for m in min_pts}
    for path in PATHS:
        labels = path(table, eps, min_pts, metric)
        for cell, answer in expected.items():
            assert_array_equal(labels(*cell), answer, f"{path.__name__} at {cell}")


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("case", oracle.DBSCAN_CASES, ids=lambda case: case["name"])
def test_boundary_cases(case, path):
    eps, min_pts = case["eps"], case["min_pts"]
    labels = path(case["points"], [eps], [min_pts], case["metric"])(eps, min_pts)
    assert labels.tolist() == case["labels"], case["why"]


@pytest.mark.parametrize("columns", [1, 2, 3, 13])
@pytest.mark.parametrize("shape", SHAPES)
def test_eps_exactly_at_distances(shape, columns):
    rng = np.random.default_rng(columns)
    assert_paths_match_oracle(shape(rng, int(rng.integers(200, 500)), columns), [1, 2, 4, 9])


@pytest.mark.parametrize("rows", [1, 2, 3, 15, 16, 17, 33])
def test_min_pts_from_one_to_above_the_row_count(rows):
    table = lattice(np.random.default_rng(rows), rows, 2)
    assert_paths_match_oracle(table, sorted({1, 2, 3, rows, rows + 1, 10**9}))


@pytest.mark.parametrize("shape", SHAPES)
def test_min_pts_too_large_to_list(shape):
    table = shape(np.random.default_rng(0), 600, 2)
    matrix, min_pts = oracle.distances(table), [5, 64, 65, 150, 600]
    eps = np.quantile(matrix[matrix > 0], [0.05, 0.15, 0.3, 1], method="lower").tolist()
    for path in PATHS:
        labels = path(table, eps, min_pts, "euclidean")
        for cell in [(e, m) for e in eps for m in min_pts]:
            assert_array_equal(
                labels(*cell), oracle.labels(matrix, *cell), f"{path.__name__} {cell}"
            )


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("shape", SHAPES)
def test_wide_tables_that_are_sketched(shape, metric):
    assert_paths_match_oracle(shape(np.random.default_rng(1), 1100, 170), [3, 8], metric)


def test_tables_too_wide_to_rotate():
    assert_paths_match_oracle(blobs(np.random.default_rng(2), 450, 1100), [4])


@pytest.mark.parametrize(("rows", "columns"), [(5200, 2), (2300, 9)])
@pytest.mark.parametrize("shape", SHAPES)
def test_tables_split_among_threads(shape, rows, columns):
    table = shape(np.random.default_rng(3), rows, columns)
    matrix = oracle.distances(table)
    eps = oracle.eps_at_ties(matrix, 3)
    grids = [densweep.sweep(table, eps, [2, 7], threads=threads) for threads in (1, 2, 5)]
    full = by_full_hierarchy(table, eps, [2, 7], "euclidean")
    for cell in [(e, m) for e in eps for m in (2, 7)]:
        expected = oracle.labels(matrix, *cell)
        for labels in [full, by_estimator(table, *cell, "euclidean"), *(g.labels for g in grids)]:
            assert_array_equal(labels(*cell), expected)


def test_a_large_table():
    table = blobs(np.random.default_rng(4), 150_000, 3)
    grid = densweep.sweep(table, [0.04, 0.09], [3, 9])
    for cell in (0.04, 3), (0.09, 9):
        assert_array_equal(grid.labels(*cell), oracle.tree_labels(table, *cell))


@pytest.mark.parametrize("shape", SHAPES)
def test_an_index_from_a_matrix_serves_each_smaller_min_pts(shape):
    matrix = oracle.distances(shape(np.random.default_rng(5), 200, 2))
    with Workers(1, 0) as workers:
        index = index_from_matrix(matrix, 7, workers)
        for min_pts in 1, 3, 8:
            hierarchy = derive_hierarchy(index, min_pts, workers)
            for eps in oracle.eps_at_ties(matrix):
                assert_array_equal(hierarchy.labels(eps), oracle.labels(matrix, eps, min_pts))


def test_the_table_counts_each_cell():
    table = blobs(np.random.default_rng(6), 400, 2)
    grid = densweep.sweep(table, eps=[0.6, 0.01, 0.6], min_pts=[9, 4])
    counts = grid.table()
    assert counts[["eps", "min_pts"]].to_numpy().tolist() == [
        [0.01, 4],
        [0.01, 9],
        [0.6, 4],
        [0.6, 9],
    ]
    for row in counts.itertuples():
        fitted = oracle.fit(oracle.distances(table), row.eps, row.min_pts)
        labels, cores = fitted.labels_, fitted.core_sample_indices_
        assert_array_equal(np.flatnonzero(grid.is_core(row.eps, row.min_pts)), cores)
        assert (row.clusters, row.noise, row.core) == (
            labels.max() + 1,
            sum(labels < 0),
            len(cores),
        )
        assert row.border == sum(labels >= 0) - len(cores)
        assert row.largest == np.bincount(labels[labels >= 0], minlength=1).max()


def test_many_eps_values_at_a_min_pts_too_large_to_list():
    table = blobs(np.random.default_rng(7), 500, 3).round(1)
    matrix = oracle.distances(table)
    eps = np.quantile(matrix, np.linspace(0.05, 0.4, 20), method="lower").tolist()
    grid = densweep.sweep(table, eps, [66, 90])
    for cell in [(e, m) for e in eps for m in (66, 90)]:
        assert_array_equal(grid.labels(*cell), oracle.labels(matrix, *cell))
