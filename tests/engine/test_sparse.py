"""Sparse rows are searched as they are, and get the labels of the same rows written out."""

from itertools import product

import numpy as np
import oracle
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from densweep import DBSCAN, InputError, sweep
from densweep.engine.distances.matrix import distance_matrix
from densweep.engine.distances.sparse import both_ways, radius_graph
from densweep.engine.source import coded, search_source

METRICS = ["cosine", "euclidean"]


def mostly_zeros(width, is_whole=False):
    """With a full last column, copies, parallel rows and rows of zeros."""
    rng = np.random.default_rng(width)
    table = rng.normal(size=(150, width)) * (rng.random((150, width)) < 2 / np.arange(2, width + 2))
    table[:, -1] = rng.random(150)
    table = np.ceil(np.abs(table)) if is_whole else table
    table[10:14], table[14], table[20:22] = table[0], 3 * table[1], 0
    return table


@pytest.mark.parametrize(("metric", "width"), list(product(METRICS, [200, 201])))
def test_distances_are_the_floats_of_the_dense_formulas(metric, width):
    table = mostly_zeros(width)
    table[30:34, 5] = 1e9  # where a distance from dot products would cancel
    expected = distance_matrix(search_source(*coded(table, metric, None)))
    for radius in np.quantile(expected, [0.02, 0.5, 1], method="lower"):
        graph = both_ways(radius_graph(sparse.coo_array(table), None, metric, radius, 2))
        assert graph.nnz == np.count_nonzero(expected <= radius) - len(table)
        assert_array_equal(graph.toarray(), np.where(expected <= radius, expected, 0))


@pytest.mark.parametrize(("metric", "is_whole"), list(product(METRICS, [False, True])))
def test_labels_equal_those_of_the_dense_table(metric, is_whole):
    table = mostly_zeros(201, is_whole)
    rows, matrix = sparse.csr_array(table), oracle.distances(table, metric)
    radii = np.unique(np.quantile(matrix[matrix > 1e-9], [0.005, 0.02, 0.1], method="lower"))
    grid, dense = (sweep(each, radii, [1, 3, 8, 200], metric) for each in (rows, table))
    for cell in product(grid.eps, grid.min_pts):
        assert_array_equal(grid.labels(*cell), dense.labels(*cell))
        assert_array_equal(grid.is_core(*cell), dense.is_core(*cell))

    weights = np.arange(100) % 3
    fitted, expected = (
        DBSCAN(radii[1], metric=metric).fit(each[:100], sample_weight=weights)
        for each in (rows, table)
    )
    assert_array_equal(fitted.labels_, expected.labels_)
    for model, new in (fitted, rows), (fitted, table), (expected, rows):
        assert_array_equal(model.predict(new), expected.predict(table))


def test_a_table_too_wide_to_write_out():
    rows = sparse.csr_array((np.ones(5000), (range(5000), np.arange(5000) % 2)), (5000, 2**22))
    rows = rows.multiply(np.arange(5000)[:, None] < 100).tocsr()
    expected = np.where(np.arange(5000) < 100, np.arange(5000) % 2, -1)
    assert_array_equal(sweep(rows, 0.1, 5, "cosine").labels(0.1, 5), expected)
    assert_array_equal(DBSCAN(0.1, metric="cosine").fit_predict(rows), expected)
    assert set(DBSCAN(0.1, min_samples=99, metric="cosine").fit(rows).predict(rows)) == {-1}


def test_a_missing_value_is_named():
    table = mostly_zeros(200)
    table[7, 3] = np.nan
    with pytest.raises(InputError, match="row 7, column 3 is NaN"):
        sweep(sparse.csr_array(table), 0.1, 5, "cosine")
