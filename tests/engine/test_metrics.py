import json

import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from shapes import blobs, duplicates, far_outlier, lattice, tenths

import densweep
from densweep.engine.coding import Coding
from densweep.engine.distances.matrix import distance_matrix
from densweep.engine.metrics import Metric


def matrix_of(data, metric, p=None):
    coding = Coding(Metric.named(metric, p))
    return distance_matrix(coding.points(coding.fit(data)))


def assert_matches(data, matrix, metric, eps=None, p=None):
    """The sweep, the estimator and its predictions all give the labels of `matrix`."""
    eps = eps or oracle.eps_at_ties(matrix)
    grid = densweep.sweep(data, eps, [2, 6], metric, p=p)
    for cell in [(e, m) for e in eps for m in (2, 6)]:
        expected = oracle.labels(matrix, *cell)
        model = densweep.DBSCAN(cell[0], min_samples=cell[1], metric=metric, p=p).fit(data)
        for labels in grid.labels(*cell), model.labels_, model.predict(data):
            assert_array_equal(labels, expected, f"at {cell}")


@pytest.mark.parametrize("shape", [blobs, lattice, tenths, duplicates, far_outlier])
@pytest.mark.parametrize(
    ("metric", "p"),
    [
        *[(name, None) for name in ("euclidean", "manhattan", "chebyshev", "cosine")],
        ("sqeuclidean", None),
        *[("minkowski", p) for p in (1, 1.5, 2, 3, 7, np.inf)],
    ],
)
def test_numeric_metrics_give_scipys_floats(metric, p, shape):
    table = shape(np.random.default_rng(0), 300, 3) + (metric == "cosine")
    matrix = oracle.distances(table, metric, p)
    assert_array_equal(matrix_of(table, metric, p), matrix)
    assert_matches(table, matrix, metric, p=p)


def skewed(rows, columns, seed=0):
    """Correlated columns in very different units, far from the origin."""
    rng = np.random.default_rng(seed)
    mixed = blobs(rng, rows, columns) @ (np.eye(columns) + rng.random((columns, columns)) / 4)
    return (mixed + 100) * np.geomspace(0.01, 100, columns)


def eps_between_ties(matrix):
    return [eps * (1 + 1e-7) for eps in oracle.eps_at_ties(matrix, 3)]


@pytest.mark.parametrize("columns", [3, 30])
@pytest.mark.parametrize("metric", ["seuclidean", "mahalanobis", "correlation"])
def test_transformed_metrics_give_scipys_distances_and_labels(metric, columns):
    table = skewed(300, columns)
    if metric == "correlation":
        table = blobs(np.random.default_rng(0), 300, columns + 1)
    matrix = oracle.distances(table, metric)
    assert_allclose(matrix_of(table, metric), matrix, rtol=1e-9, atol=1e-15)
    assert_matches(table, matrix, metric, eps_between_ties(matrix))


@pytest.mark.parametrize(
    ("metric", "given", "in_scipy"),
    [
        ("seuclidean", {"V": [0.5, 9]}, {"V": [0.5, 9]}),
        ("mahalanobis", {"VI": [[2, 1], [0, 3]]}, {"VI": [[2, 1], [0, 3]]}),
        ("mahalanobis", {"VI": [[1, 1], [1, 1]]}, {"VI": [[1, 1], [1, 1]]}),
        ("mahalanobis", {"V": [[2, 1], [1, 1]]}, {"VI": [[1, -1], [-1, 2]]}),
    ],
)
def test_given_variances_and_covariances(metric, given, in_scipy):
    table = blobs(np.random.default_rng(0), 300, 2)
    matrix = cdist(table, table, metric, **in_scipy)
    eps = eps_between_ties(matrix)[1]
    expected = oracle.labels(matrix, eps, 5)
    grid = densweep.sweep(table, eps, 5, metric, metric_params=given)
    assert_array_equal(grid.labels(eps, 5), expected)
    assert_array_equal(densweep.dbscan(table, eps, metric=metric, metric_params=given)[1], expected)


@pytest.mark.parametrize("metric", ["seuclidean", "mahalanobis"])
def test_a_stored_coding_gives_each_new_row_the_floats_of_its_training_copy(metric):
    coding = Coding(Metric(metric))
    table = coding.fit(skewed(50, 19))
    stored = Coding.from_json(json.loads(json.dumps(coding.to_json())))
    one_by_one = [stored.points(stored.apply(row[None])).values[0] for row in table]
    assert_array_equal(one_by_one, coding.points(table).values)


@pytest.mark.parametrize("metric", ["seuclidean", "mahalanobis"])
def test_a_column_that_says_nothing_new_changes_no_whitened_distance(metric):
    table = skewed(100, 3)
    idle = table.sum(axis=1) if metric == "mahalanobis" else np.zeros(100)
    wider = np.column_stack([table, np.full(100, 0.1), idle])
    assert_allclose(matrix_of(wider, metric), oracle.distances(table, metric), rtol=1e-6)


def test_a_constant_row_is_correlated_with_none():
    matrix = matrix_of([[0.1] * 3, [0.1] * 3, [1, 2, 3], [10, 30, 50], [3, 2, 1]], "correlation")
    assert_allclose(matrix[[0, 0, 2, 2], [1, 2, 3, 4]], [1, 1, 0, 2])


@pytest.mark.parametrize("metric", ["sqeuclidean", "seuclidean", "mahalanobis", "correlation"])
def test_recommend_and_cluster_take_the_transformed_metrics(metric):
    truth = np.arange(300) % 3
    table = 20 * np.eye(3, 4)[truth] + np.random.default_rng(0).normal(size=(300, 4))
    table = table[:, :2] if metric in ("seuclidean", "mahalanobis") else table
    assert densweep.recommend(table, metric)[0].clusters == 3
    assert_array_equal(densweep.cluster(table, "pam", k=3, metric=metric).labels, truth)


def test_wide_minkowski():
    table = blobs(np.random.default_rng(1), 900, 250)
    matrix = oracle.distances(table, "minkowski", 3)
    assert_matches(table, matrix, "minkowski", oracle.eps_at_ties(matrix, 2)[:1], p=3)


@pytest.mark.parametrize("unit", [1e-5, 1e5])
def test_a_huge_exponent_neither_overflows_nor_vanishes(unit):
    table = np.array([[0, 0], [1, 0.5], [4, 0], [4.5, 1]]) * unit
    grid = densweep.sweep(table, 1.1 * unit, 2, "minkowski", p=500)
    assert grid.labels(1.1 * unit, 2).tolist() == [0, 0, 1, 1]


def test_cosine_ignores_length_and_keeps_zero_rows_apart():
    table = [[1e-200, 2e-200], [1e200, 2e200], [0, 0], [0, 0], [-1, -2]]
    assert densweep.sweep(table, 0.1, 2, "cosine").labels(0.1, 2).tolist() == [0, 0, -1, -1, -1]


@pytest.mark.parametrize("metric", ["geographic", "haversine"])
def test_distances_on_the_sphere(metric):
    rng = np.random.default_rng(2)
    centers = np.array([[0, 180], [89, 0], [-89, 90], [41, 29]])[rng.integers(0, 4, 500)]
    table = centers + rng.standard_normal((500, 2)) * [0.5, 20]
    table = np.column_stack([table[:, 0].clip(-90, 90), (table[:, 1] + 180) % 360 - 180])
    table = table if metric == "geographic" else np.radians(table)
    eps = np.array([7, 30, 200, 9000, 30_000]) / (1 if metric == "geographic" else 6371)
    assert_matches(table, oracle.distances(table, metric), metric, eps.tolist())


def test_the_date_line_and_the_pole_separate_nothing():
    places = [[0, 179.999], [0, -179.999], [90, 10], [90, -170], [0, 0]]
    assert densweep.sweep(places, 1, 2, "geographic").labels(1, 2).tolist() == [0, 0, 1, 1, -1]


@pytest.mark.parametrize("items", [5, 64, 150])
def test_jaccard_on_every_form_of_basket(items):
    rng = np.random.default_rng(items)
    present = (rng.random((8, items)) < 0.2)[rng.integers(0, 8, 300)] ^ (
        rng.random((300, items)) < 0.04
    )
    matrix = oracle.distances(present, "jaccard")
    assert_array_equal(matrix_of(present, "jaccard"), matrix)
    baskets = [[f"item {at}" for at in np.flatnonzero(row)] for row in present]
    forms = [
        present,
        present * 3.0,
        sparse.csr_array(present),
        pd.DataFrame(np.where(present, "Yes", "no")),
        baskets,
        pd.Series(map(set, baskets)),
    ]
    for form in forms:
        assert_matches(form, matrix, "jaccard", oracle.eps_at_ties(matrix, 2))


def test_textbook_baskets():
    baskets = [{"bread", "flour", "banana"}, {"banana", "milk", "cheese", "bread"}, set(), set()]
    matrix = matrix_of(baskets, "jaccard")
    assert (matrix[0, 1], matrix[2, 3], matrix[0, 2]) == (0.6, 0, 1)


def test_matching_treats_codes_and_words_as_names():
    rng = np.random.default_rng(3)
    kinds = rng.integers(0, 5, (6, 7))[rng.integers(0, 6, 400)]
    codes = np.where(rng.random(kinds.shape) < 0.2, rng.integers(0, 5, kinds.shape), kinds)
    matrix = oracle.distances(codes, "matching")
    for form in (
        codes,
        codes / 10,
        np.array(list("abcde"))[codes],
        pd.DataFrame(codes).astype("category"),
    ):
        assert_matches(form, matrix, "matching")


@pytest.mark.parametrize("missing", [0, 0.1, 0.7])
def test_gower_on_mixed_columns(missing):
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(blobs(rng, 350, 2) * [1, 1000] + [1e9, 0], columns=["x", "y"])
    frame = frame.assign(size=rng.integers(0, 4, 350), same=1, kind=rng.choice(list("abc"), 350))
    frame = frame.mask(rng.random(frame.shape) < np.array([0, 1, 1, 1, 1]) * missing)
    frame.loc[:2] = frame.loc[:2].mask(np.full((3, 5), missing > 0.5))
    assert_array_equal(matrix_of(frame, "gower"), oracle.gower(frame))
    assert_matches(frame, oracle.gower(frame), "gower")


def test_gower_takes_dates_as_amounts_and_booleans_as_categories():
    days = pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-05", None])
    matrix = matrix_of(pd.DataFrame({"day": days, "paid": [True, True, False, True]}), "gower")
    assert matrix[0].tolist() == [0, 0.125, 1, 0]
