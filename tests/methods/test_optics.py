import json

import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import SHAPES, blobs, duplicates, lattice, tenths
from sklearn.cluster import OPTICS, cluster_optics_dbscan, cluster_optics_xi

import densweep
from densweep.errors import InputError
from densweep.lesson.rings import ring_experiment
from densweep.stats.overlap import adjusted_rand

FIELDS = ("ordering", "reachability", "core_distances", "predecessor")


def optics(table, **parameters):
    return densweep.cluster(table, "optics", **parameters)


def assert_same_ordering(one, other):
    for field in FIELDS:
        assert_array_equal(getattr(one, field), getattr(other, field), field)


def assert_matches_matrix(data, matrix, min_pts, **metric):
    """A matrix is ordered by the paper's plain loop, which scikit-learn vouches for."""
    for max_eps in None, oracle.eps_at_ties(matrix)[-1], oracle.eps_at_ties(matrix)[0]:
        setting = {"min_pts": min_pts, "max_eps": max_eps, "xi": 0.5}
        expected = optics(matrix, metric="precomputed", **setting)
        assert_same_ordering(optics(data, **metric, **setting), expected)


@pytest.mark.parametrize("shape", [blobs, lattice, duplicates, tenths])
@pytest.mark.parametrize("is_bounded", [False, True])
def test_the_ordering_is_scikit_learns(shape, is_bounded):
    table = shape(np.random.default_rng(0), 150, 2)
    matrix = oracle.distances(table)
    # scikit-learn rounds to 15 decimals. Given the distances' ranks, it has nothing to round.
    values, ranks = np.unique(matrix, return_inverse=True)
    max_eps = oracle.eps_at_ties(matrix, 3)[-2] if is_bounded else np.inf
    max_rank = np.searchsorted(values, max_eps) if is_bounded else np.inf
    expected = OPTICS(
        min_samples=5, max_eps=max_rank, metric="precomputed", cluster_method="dbscan", eps=0
    ).fit(ranks.reshape(matrix.shape).astype(float))

    def distances(of_ranks):
        return np.append(values, np.inf)[np.minimum(of_ranks, len(values)).round().astype(int)]

    for data, metric in (table, "euclidean"), (matrix, "precomputed"):
        found = optics(data, metric=metric, min_pts=5, max_eps=max_eps)
        assert_array_equal(found.ordering, expected.ordering_)
        assert_array_equal(found.predecessor, expected.predecessor_)
        assert_array_equal(found.reachability, distances(expected.reachability_))
        assert_array_equal(found.core_distances, distances(expected.core_distances_))


def test_points_to_labels_as_in_scikit_learn():
    table = blobs(np.random.default_rng(1), 200, 3)
    expected = OPTICS(min_samples=6, xi=0.1, min_cluster_size=12).fit(table)
    found = optics(table, min_pts=6, xi=0.1, min_cluster_size=12)
    assert found.clusters > 2
    assert_array_equal(found.labels, expected.labels_)
    assert_allclose(found.reachability, expected.reachability_, rtol=1e-12)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("columns", "min_pts"), [(1, 1), (2, 4), (5, 2), (3, 70)])
def test_the_tree_changes_nothing(shape, columns, min_pts):
    table = shape(np.random.default_rng(columns), 300, columns)
    assert_matches_matrix(table, oracle.distances(table), min_pts)


@pytest.mark.parametrize(
    "metric",
    [
        *({"metric": name} for name in ("manhattan", "chebyshev", "cosine", "matching", "jaccard")),
        {"metric": "minkowski", "p": 3},
    ],
    ids=lambda metric: metric["metric"],
)
def test_every_metric(metric):
    table = lattice(np.random.default_rng(2), 300, 5)
    table = {"cosine": table + 1, "jaccard": table > 1}.get(metric["metric"], table)
    assert_matches_matrix(table, oracle.distances(table, **metric), 4, **metric)


def test_mixed_columns_with_gaps():
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(tenths(rng, 200, 2)).assign(kind=rng.choice(list("abc"), 200))
    frame = frame.mask(rng.random(frame.shape) < [0.1, 0, 0.1])
    assert_matches_matrix(frame, oracle.gower(frame), 4, metric="gower")


def test_places_on_the_globe():
    table = blobs(np.random.default_rng(4), 200, 2) * [5, 20]
    found = optics(table, metric="geographic", min_pts=4, max_eps=900)
    matrix = oracle.distances(table, "geographic")
    expected = optics(matrix, metric="precomputed", min_pts=4, max_eps=900)
    assert_array_equal(found.ordering, expected.ordering)
    assert_allclose(found.reachability, expected.reachability, rtol=1e-9)


def test_a_wide_table_on_several_threads():
    table = blobs(np.random.default_rng(5), 1300, 120)
    expected = optics(oracle.distances(table), metric="precomputed", min_pts=5, xi=0.5)
    assert_same_ordering(optics(table, min_pts=5, xi=0.5, threads=3), expected)


@pytest.mark.filterwarnings("ignore:divide by zero:RuntimeWarning:sklearn")
@pytest.mark.parametrize("shape", [blobs, lattice, duplicates, tenths])
@pytest.mark.parametrize(("min_pts", "max_eps"), [(2, None), (4, 1.5), (9, None)])
def test_both_cuts_are_scikit_learns(shape, min_pts, max_eps):
    found = optics(shape(np.random.default_rng(min_pts), 500, 2), min_pts=min_pts, max_eps=max_eps)
    plot = {"reachability": found.reachability, "ordering": found.ordering}
    for eps in 0.3, 1.0, 1.5:
        expected = cluster_optics_dbscan(**plot, core_distances=found.core_distances, eps=eps)
        assert_array_equal(found.cut(eps=eps).labels, expected)
    for xi, size in (0.01, 2), (0.05, 5), (0.05, 40), (0.3, 10):
        expected, _ = cluster_optics_xi(
            **plot, predecessor=found.predecessor, min_samples=min_pts, min_cluster_size=size, xi=xi
        )
        assert_array_equal(found.cut(xi=xi, min_cluster_size=size).labels, expected)


def test_a_cut_by_eps_gives_dbscans_clusters_of_core_rows():
    table = blobs(np.random.default_rng(6), 400, 2)
    found = optics(table, min_pts=5, eps=0.5)
    expected = oracle.fit(oracle.distances(table), 0.5, 5)
    core = expected.core_sample_indices_
    assert_array_equal(np.flatnonzero(found.core_distances <= 0.5), core)
    assert adjusted_rand(found.labels[core], expected.labels_[core]) == 1


def test_a_cut_by_eps_can_leave_out_small_clusters():
    found = optics([[0], [1], [10], [11], [12]], min_pts=2, eps=1)
    assert found.labels.tolist() == [0, 0, 1, 1, 1]
    assert found.cut(eps=1, min_cluster_size=3).labels.tolist() == [-1, -1, 0, 0, 0]


def test_the_parameters_repeat_the_result():
    table = blobs(np.random.default_rng(7), 400, 2)
    found = optics(table)
    again = optics(table, **json.loads(json.dumps(found.parameters, allow_nan=False)))
    assert again.parameters == found.parameters
    assert_array_equal(again.labels, found.labels)


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_too_few_rows_are_noise(metric):
    found = optics([[0.0, 1.0], [1.0, 0.0]], metric=metric, min_pts=3)
    assert found.labels.tolist() == found.predecessor.tolist() == [-1, -1]
    assert np.isinf(found.core_distances).all()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"min_pts": 0}, "min_pts must be a whole number"),
        ({"min_pts": True}, "min_pts must be a whole number"),
        ({"max_eps": np.nan}, "max_eps must be"),
        ({"max_eps": "3"}, "max_eps must be"),
        ({"eps": 0}, "eps must be"),
        ({"eps": 2, "max_eps": 1}, "only to max_eps"),
        ({"xi": 1}, "xi must be"),
        ({"xi": 0.1, "eps": 1}, "only one"),
        ({"min_cluster_size": 0.1}, "min_cluster_size must be a whole number"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises(InputError, match=message):
        optics(np.eye(3), **parameters)


def test_a_later_cut_cannot_pass_max_eps():
    with pytest.raises(InputError, match="only to max_eps"):
        optics(np.eye(3), max_eps=1).cut(eps=2)


@pytest.mark.parametrize("method", ["optics", "hdbscan"])
def test_the_defaults_find_whole_clusters(method):
    rng = np.random.default_rng(8)
    truth = np.repeat(np.arange(6), [600, 300, 200, 100, 60, 40])
    table = rng.standard_normal((len(truth), 3)) + 12 * np.vstack([np.eye(3), -np.eye(3)])[truth]
    table[0] = 1e6
    assert adjusted_rand(densweep.cluster(table, method).labels, truth) > 0.98


def test_one_mass_without_a_split_is_one_cluster():
    assert not optics(np.ones((30, 2))).labels.any()
    assert not optics(np.arange(100.0)[:, None], min_pts=2).labels.any()


def test_the_default_cut_leaves_the_lessons_rings_whole():
    rings = ring_experiment(20260218)
    assert adjusted_rand(np.array(rings["ring"]), optics(np.array(rings["points"])).labels) == 1


def test_the_default_cut_stops_at_piles_of_equal_rows_only_if_they_hold_most_rows():
    assert optics(np.repeat([0.0, 1, 3], 30)).clusters == 3
    rng, truth = np.random.default_rng(0), np.arange(300) % 3
    table = np.where(rng.random((300, 6)) < 0.8, truth[:, None], rng.integers(0, 3, (300, 6)))
    assert adjusted_rand(optics(table, metric="matching").labels, truth) > 0.9
