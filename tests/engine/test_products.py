"""A wide table without groups is searched by matrix products, with the same labels."""

from itertools import product

import numpy as np
import oracle
import pytest
from numpy.testing import assert_array_equal

from densweep import sweep
from densweep.engine.distances import products
from densweep.engine.source import coded, search_source
from densweep.engine.workers import Workers


@pytest.fixture(autouse=True)
def small_tiles(monkeypatch):
    monkeypatch.setattr(products, "_LEAST_ROWS", 100)
    monkeypatch.setattr(products, "_TILE", 128)


def near_pairs(table, metric, eps):
    with Workers(2, table.size) as workers:
        return products.near_pairs(search_source(*coded(table, metric, None)), eps, workers)


@pytest.mark.parametrize(
    ("metric", "change"),
    [
        ("euclidean", lambda table: table + 1e6),
        ("euclidean", lambda table: np.vstack([table, 1e9 * table[:1]])),
        ("sqeuclidean", np.round),
        ("cosine", lambda table: np.vstack([table, 3 * table[:9]])),
    ],
    ids=["far from the origin", "an outlier", "ties", "parallel rows"],
)
def test_labels_are_exact_where_eps_equals_a_distance(metric, change):
    table = change(np.random.default_rng(0).normal(size=(300, 130)))
    matrix = oracle.distances(table, metric)
    eps = np.quantile(matrix, [0.006, 0.01, 0.03], method="lower").tolist()
    pairs = near_pairs(table, metric, eps)
    for each in eps:
        assert (pairs.data <= each).sum() == np.triu(matrix <= each, 1).sum()
    grid = sweep(table, eps, [2, 6], metric)
    for cell in product(eps, [2, 6]):
        assert_array_equal(grid.labels(*cell), oracle.labels(matrix, *cell))


def test_groups_and_rows_of_zeros_are_left_to_the_tree():
    table = np.random.default_rng(0).normal(size=(300, 130))
    assert near_pairs(table + 9 * (np.arange(300) % 5)[:, None], "euclidean", [14]) is None
    table[0] = 0
    assert near_pairs(table, "cosine", [0.8]) is None
