import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import cophenet, single
from scipy.spatial.distance import squareform
from shapes import SHAPES, blobs, duplicates, lattice, tenths
from sklearn.cluster import HDBSCAN

import densweep
from densweep.errors import InputError
from densweep.methods.shared.method import by_first_row
from densweep.stats.overlap import adjusted_rand


def hdbscan(table, min_pts=None, size=None, **options):
    return densweep.cluster(table, "hdbscan", min_pts=min_pts, min_cluster_size=size, **options)


def scikit_learn(table, min_pts, size):
    return HDBSCAN(size, min_samples=min_pts, copy=True).fit(table)


def from_the_paper(matrix, min_pts, size):
    """Top down: remove all of a cluster's longest links at once, and see what is left."""
    core = np.sort(matrix, axis=1)[:, min_pts - 1]
    links = np.maximum(matrix, np.maximum.outer(core, core))
    connected_at = squareform(cophenet(single(squareform(links, checks=False))))

    def best(members, born, is_root=False):
        """The greatest mass of disjoint clusters among these rows, and those clusters."""
        mass, parts = 0.0, [members]
        while len(parts) == 1:
            rows = parts[0]
            eps = connected_at[rows[0], rows].max()
            if eps == 0:
                return np.inf, [] if is_root else [members]
            part = (connected_at[np.ix_(rows, rows)] < eps).argmax(axis=1)
            parts = [rows[part == each] for each in np.flatnonzero(np.bincount(part) >= size)]
            leaving = len(rows) - (len(parts[0]) if len(parts) == 1 else 0)
            mass += leaving * (1 / eps - born)
        children = [best(rows, 1 / eps) for rows in parts]
        within = sum(each for each, _ in children)
        if is_root or within > mass * (1 + 1e-10):
            return within, [rows for _, clusters in children for rows in clusters]
        return mass, [members]

    labels = np.full(len(matrix), -1)
    for cluster, rows in enumerate(best(np.arange(len(matrix)), 0.0, is_root=True)[1]):
        labels[rows] = cluster
    return by_first_row(labels)


@pytest.mark.parametrize("min_pts", [1, 2])
@pytest.mark.parametrize(("columns", "size"), [(1, 2), (2, 5), (3, 40), (8, 10)])
def test_without_ties_the_result_is_scikit_learns(min_pts, columns, size):
    """Up to MinPts 2, every link is as long as its own pair's distance, so none are equal."""
    table = blobs(np.random.default_rng(columns), 600, columns)
    found, expected = hdbscan(table, min_pts, size), scikit_learn(table, min_pts, size)
    assert found.clusters > 1
    assert_array_equal(found.labels, by_first_row(expected.labels_))
    assert_allclose(found.strengths, expected.probabilities_, rtol=1e-9)


def test_with_ties_only_a_few_rows_differ_from_scikit_learn():
    table = blobs(np.random.default_rng(0), 1500, 2)
    assert adjusted_rand(hdbscan(table, 10, 30).labels, scikit_learn(table, 10, 30).labels_) > 0.99


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("columns", "min_pts", "size"), [(1, 1, 2), (2, 3, 4), (3, 8, 3), (2, 4, 15)]
)
def test_tied_links_are_removed_together(shape, columns, min_pts, size):
    table = shape(np.random.default_rng(min_pts), 200, columns)
    matrix = oracle.distances(table)
    expected = from_the_paper(matrix, min_pts, size)
    assert_array_equal(hdbscan(table, min_pts, size).labels, expected)
    assert_array_equal(hdbscan(matrix, min_pts, size, metric="precomputed").labels, expected)


def test_a_min_pts_too_large_for_neighbour_lists():
    table = blobs(np.random.default_rng(3), 500, 2)
    found = hdbscan(table, 66, 10)
    assert found.clusters > 1
    assert_array_equal(found.labels, from_the_paper(oracle.distances(table), 66, 10))


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "cosine", "matching", "jaccard"])
def test_other_metrics(metric):
    table = blobs(np.random.default_rng(1), 200, 12)
    table = table > 0 if metric in ("matching", "jaccard") else table
    found = hdbscan(table, 4, 8, metric=metric)
    assert found.clusters > 1
    assert_array_equal(found.labels, from_the_paper(oracle.distances(table, metric), 4, 8))


def test_mixed_columns():
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(tenths(rng, 200, 2)).assign(kind=rng.choice(list("abc"), 200))
    expected = from_the_paper(oracle.gower(frame), 4, 8)
    assert_array_equal(hdbscan(frame, 4, 8, metric="gower").labels, expected)


@pytest.mark.parametrize("shape", [blobs, lattice, duplicates, tenths])
def test_neither_row_order_nor_threads_matter(shape):
    rng = np.random.default_rng(4)
    table, shuffle = shape(rng, 6000, 2), rng.permutation(6000)
    found, shuffled = hdbscan(table, 5, 8, threads=1), hdbscan(table[shuffle], 5, 8, threads=3)
    assert found.clusters > 1
    assert_array_equal(shuffled.labels, by_first_row(found.labels[shuffle]))
    assert_array_equal(shuffled.strengths, found.strengths[shuffle])


def test_a_row_that_bridges_two_clusters_belongs_to_neither():
    table = np.array([0, 1, 2, 3, 10, 17, 18, 19, 20])[:, None]
    assert hdbscan(table, 3, 3).labels.tolist() == [0, 0, 0, 0, -1, 1, 1, 1, 1]


def test_piles_of_equal_rows_are_clusters():
    found = hdbscan(np.repeat([[0.0], [1.0], [50.0]], 5, axis=0), 3, 5)
    assert found.labels.tolist() == [0] * 5 + [1] * 5 + [2] * 5
    assert (found.strengths == 1).all()


@pytest.mark.parametrize(
    ("table", "min_pts", "size"),
    [([[1.0]], None, None), (np.ones((30, 2)), 3, 3), (np.eye(4), 9, 2), (np.eye(4), 2, 10**30)],
)
def test_a_table_that_never_splits_is_noise(table, min_pts, size):
    found = hdbscan(table, min_pts, size)
    assert found.noise == len(table)
    assert not found.strengths.any()


@pytest.mark.parametrize(
    ("min_pts", "size", "name"),
    [(0, 5, "min_pts"), ("5", None, "min_pts"), (5, 1, "min_cluster_size"), (None, 2.5, "min_cl")],
)
def test_bad_parameters_are_named(min_pts, size, name):
    with pytest.raises(InputError, match=f"{name}.* must be a whole number"):
        hdbscan(np.eye(3), min_pts, size)


def test_by_default_the_values_of_a_rounded_table_are_not_clusters():
    truth = np.arange(2000) % 2
    table = np.random.default_rng(5).normal(15 * truth[:, None], 1.0, (2000, 2)).round()
    found = hdbscan(table)
    assert_array_equal(found.labels, truth)
    assert_array_equal(densweep.cluster(table, "hdbscan", **found.parameters).labels, truth)
