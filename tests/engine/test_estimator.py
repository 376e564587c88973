import doctest
import inspect
import pickle

import numpy as np
import oracle
import pandas as pd
import pytest
import sklearn.cluster
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from shapes import SHAPES, blobs
from sklearn.neighbors import radius_neighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import densweep
from densweep import DBSCAN

TABLE = blobs(np.random.default_rng(0), 400, 2)


@parametrize_with_checks([DBSCAN()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ["DBSCAN", "dbscan"])
def test_the_arguments_are_scikit_learns(name):
    def arguments(estimator):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(estimator).parameters.values()
        ]

    assert arguments(getattr(densweep, name)) == arguments(getattr(sklearn.cluster, name))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        *[{"metric": name} for name in ("l1", "l2", "cityblock", "chebyshev")],
        {"metric": "minkowski", "p": 3},
        {"metric": "minkowski", "p": 1, "algorithm": "kd_tree", "leaf_size": 5, "n_jobs": -1},
        {"metric": "minkowski", "p": 4, "metric_params": {"w": np.array([0.5, 3])}},
        {"metric": "euclidean", "p": 1, "n_jobs": 1},
        {"metric": "cosine", "eps": 1e-4},
        {"metric": "sqeuclidean", "eps": 0.2},
        {"metric": "seuclidean", "metric_params": {"V": np.array([0.5, 3])}},
        {"metric": "mahalanobis", "metric_params": {"VI": np.array([[2.0, 1], [1, 3]])}},
        {"metric": "hamming", "eps": 0.5, "min_samples": 12},
    ],
    ids=str,
)
def test_a_change_of_import_changes_no_result(settings):
    table = TABLE.round(1) if settings.get("metric") == "hamming" else TABLE
    ours, theirs = DBSCAN(**settings).fit(table), sklearn.cluster.DBSCAN(**settings).fit(table)
    assert theirs.labels_.max() > 0 or settings["metric"] == "hamming"
    for attribute in "labels_", "core_sample_indices_", "components_":
        assert_array_equal(getattr(ours, attribute), getattr(theirs, attribute), strict=True)


@pytest.mark.parametrize("settings", [{}, {"p": 1}, {"sample_weight": np.arange(400) % 3}])
def test_the_function_returns_what_scikit_learns_does(settings):
    theirs = sklearn.cluster.dbscan(TABLE, 0.4, **settings)
    for ours, expected in zip(densweep.dbscan(TABLE, 0.4, **settings), theirs, strict=True):
        assert_array_equal(ours, expected, strict=True)


@pytest.mark.parametrize("name", ["sweep", "Grid", "DBSCAN", "dbscan"])
def test_the_examples_in_the_docstrings_hold(name):
    example = doctest.DocTestParser().get_doctest(getattr(densweep, name).__doc__, {}, name, "", 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted
    assert not failed


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_models_pickled_by_the_first_release_predict_as_they_did():
    cases = pickle.loads((oracle.CASES / "estimators_1.pickle").read_bytes())
    assert len(cases) == 6
    for model, new, expected in cases:
        assert model.predict(new).tolist() == expected
        if hasattr(model, "feature_names_in_"):
            assert model.predict(pd.DataFrame(new, columns=["lon", "lat"])).tolist() == expected


def test_p_in_metric_params_wins():
    given = DBSCAN(metric="minkowski", p=1, metric_params={"p": 3}).fit_predict(TABLE)
    assert_array_equal(given, DBSCAN(metric="minkowski", p=3).fit_predict(TABLE))


@pytest.mark.parametrize("shape", SHAPES)
def test_weights_whole_fractional_and_zero(shape):
    rng = np.random.default_rng(1)
    table = shape(rng, 400, 2)
    matrix = oracle.distances(table)
    for weights in (
        rng.integers(0, 4, 400),
        rng.integers(0, 6, 400) / 8,
        rng.lognormal(-1, 1.5, 400),
    ):
        for eps in oracle.eps_at_ties(matrix, 3):
            expected = oracle.fit(matrix, eps, 4, weights)
            for data, metric in (table, "euclidean"), (matrix, "precomputed"):
                model = DBSCAN(eps, min_samples=4, metric=metric).fit(data, sample_weight=weights)
                assert_array_equal(model.labels_, expected.labels_)
                assert_array_equal(model.core_sample_indices_, expected.core_sample_indices_)


def test_ten_tenths_weigh_one():
    labels = DBSCAN(min_samples=1).fit_predict(np.zeros((10, 1)), sample_weight=np.full(10, 0.1))
    assert labels.tolist() == [0] * 10


def test_negative_weights_are_refused():
    with pytest.raises(ValueError, match=r"cannot be negative, but is -1\.0 in row 1"):
        DBSCAN().fit([[0], [1]], sample_weight=[1, -1])


def test_nan_is_refused_with_its_place():
    with pytest.raises(ValueError, match="row 1, column 'b' is NaN"):
        DBSCAN().fit(pd.DataFrame({"a": [0, 1], "b": [1, None]}))


@pytest.mark.parametrize("columns", [2, 40])
def test_new_rows_join_the_lowest_cluster_in_reach(columns):
    table, new = np.split(blobs(np.random.default_rng(2), 4000, columns), 2)
    eps = oracle.eps_at_ties(oracle.distances(table))[1]
    model = pickle.loads(pickle.dumps(DBSCAN(eps).fit(table)))
    in_reach = cdist(new, model.components_) <= eps
    lowest = np.where(in_reach, model.labels_[model.core_sample_indices_], 9999).min(axis=1)
    assert_array_equal(model.predict(new), np.where(lowest == 9999, -1, lowest))
    assert_array_equal(model.predict(table), model.labels_)


def test_with_no_core_row_every_new_row_is_noise():
    assert DBSCAN(1e-9).fit(TABLE).predict(TABLE[:3]).tolist() == [-1, -1, -1]


def test_unseen_items_and_categories_count_as_differences():
    baskets = DBSCAN(0.4, min_samples=2, metric="jaccard").fit([{"a", "b"}, {"a", "b"}])
    assert baskets.predict([{"a", "b", "x"}, {"a", "b", "x", "y"}]).tolist() == [0, -1]
    categories = DBSCAN(0.5, min_samples=2, metric="matching").fit([["a", "b"], ["a", "b"]])
    assert categories.predict([["x", "b"], ["x", "y"]]).tolist() == [0, -1]


def test_gower_keeps_the_training_ranges():
    model = DBSCAN(0.15, min_samples=2, metric="gower").fit(pd.DataFrame({"x": [0, 1, 10]}))
    assert model.predict(pd.DataFrame({"x": [2, 3, 1000]})).tolist() == [0, -1, -1]


def test_sparse_rows_and_a_sparse_graph():
    table = np.vstack([TABLE, TABLE[:50]])
    expected = oracle.labels(oracle.distances(table), 0.5, 5)
    assert_array_equal(DBSCAN().fit_predict(sparse.csr_array(table)), expected)
    graph = radius_neighbors_graph(table, 0.8, mode="distance")
    model = DBSCAN(metric="precomputed").fit(graph)
    assert_array_equal(model.labels_, expected)
    assert_array_equal(model.predict(graph), expected)


def test_a_one_way_graph_is_refused():
    with pytest.raises(ValueError, match="symmetric"):
        DBSCAN(metric="precomputed").fit(sparse.csr_array([[0, 0.1], [0, 0]]))


def test_in_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), DBSCAN(0.1))
    expected = oracle.labels(oracle.distances(StandardScaler().fit_transform(TABLE)), 0.1, 5)
    assert_array_equal(pipeline.fit_predict(TABLE), expected)
    assert_array_equal(pipeline.predict(TABLE), expected)


@pytest.mark.parametrize("metric", ["euclidean", "gower", "jaccard"])
def test_a_parameter_that_the_metric_lacks_is_refused(metric):
    with pytest.raises(ValueError, match="takes no parameter 'w'"):
        DBSCAN(metric=metric, metric_params={"w": [1, 100]}).fit(np.eye(2))
