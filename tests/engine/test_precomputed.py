"""Distances that the user computed, with the rounding that libraries leave in them."""

import numpy as np
import oracle
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from shapes import blobs, tenths
from test_metrics import assert_matches

import densweep

TRUTH = np.arange(150) % 3
TABLE = (3 + 10 * np.eye(3)[TRUTH] + np.random.default_rng(0).normal(0, 0.3, (150, 3))).repeat(2, 0)


def test_precomputed_distances():
    matrix = oracle.distances(tenths(np.random.default_rng(5), 300, 2))
    assert_matches(matrix, matrix, "precomputed")


def test_precomputed_distances_may_carry_rounding():
    matrix = oracle.distances(blobs(np.random.default_rng(6), 300, 2))
    noisy = matrix * (1 + 1e-15 * np.random.default_rng(6).standard_normal(matrix.shape)) + 1e-16
    assert_matches(noisy, matrix, "precomputed", [0.5, 1.0])


def cosine(dtype):
    unit = TABLE.astype(dtype) / np.linalg.norm(TABLE.astype(dtype), axis=1, keepdims=True)
    return 1 - unit @ unit.T


def from_dot_products(offset):
    table = (TABLE + offset).astype(np.float32)
    squares = (table**2).sum(axis=1)
    # A threaded product may add up the two halves in different orders.
    terms = table[:, None] * table
    products = np.triu(terms.cumsum(2)[..., -1]) + np.tril(terms[..., ::-1].cumsum(2)[..., -1], -1)
    return np.sqrt(np.maximum(squares[:, None] - 2 * products + squares, 0))


@pytest.mark.parametrize(
    ("matrix", "eps"),
    [
        (cosine(np.float64), 0.02),
        (cosine(np.float32), 0.02),
        (from_dot_products(0), 2),
        (from_dot_products(0) * (1 - np.eye(300)), 2),
        (from_dot_products(100).astype(">f4"), 2),
    ],
    ids=["cosine", "float32 cosine", "dot products", "zeroed diagonal", "far from the origin"],
)
def test_every_entry_takes_distances_that_are_off_by_rounding(matrix, eps):
    assert matrix.min() < 0 or (matrix != matrix.T).any()
    model = densweep.DBSCAN(eps, metric="precomputed").fit(matrix)
    pairs = np.indices(matrix.shape).reshape(2, -1)
    graph = sparse.csr_array((matrix.astype(float).ravel(), pairs))  # which keeps the zeros
    for labels in (
        densweep.sweep(matrix, eps, 5, "precomputed").labels(eps, 5),
        model.labels_,
        model.predict(matrix),
        densweep.dbscan(graph, eps, metric="precomputed")[1],
        densweep.cluster(matrix, "pam", k=3, metric="precomputed").labels,
        densweep.cluster(matrix, "agnes", k=3, metric="precomputed").labels,
    ):
        assert_array_equal(labels, TRUTH.repeat(2))
    assert densweep.recommend(matrix, "precomputed")[0].clusters == 3
    for test in densweep.separation_test, densweep.dependence_test:
        assert "no columns" in test(matrix, "precomputed").reason


@pytest.mark.parametrize(("value", "message"), [(-1, "Negative"), (9, "symmetric")])
def test_one_huge_distance_does_not_pass_a_mistake_off_as_rounding(value, message):
    matrix = oracle.distances(TABLE)
    matrix[5, 9] = matrix[9, 5] = 1e9
    matrix[0, 1] = value
    with pytest.raises(densweep.InputError, match=message):
        densweep.sweep(matrix, 1, 5, "precomputed")
