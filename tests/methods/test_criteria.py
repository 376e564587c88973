import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles
from sklearn.metrics import silhouette_score

from densweep.methods.shared.criteria import dbcv, distances_to_means, longest_link, silhouette


@pytest.fixture(params=range(3))
def partition(request):
    rng = np.random.default_rng(request.param)
    points, labels = rng.normal(size=(80, 3)), rng.choice([-1, 0, 1, 3], 80)
    points[1], labels[2] = points[0], 7  # a copy, and a cluster of one row
    return points, cdist(points, points), labels


def on_a_line(*places):
    return np.abs(np.subtract.outer(places, places)).astype(float)


def test_the_silhouette_is_scikit_learns_without_the_noise(partition):
    points, matrix, labels = partition
    expected = silhouette_score(points[labels >= 0], labels[labels >= 0])
    assert silhouette(matrix, labels) == pytest.approx(expected)


def test_the_longest_link_is_the_last_merge_of_single_linkage(partition):
    points, matrix, labels = partition
    expected = max(linkage(points[labels == label])[-1, 2] for label in (0, 1, 3))
    assert longest_link(matrix, labels) == pytest.approx(expected)


def test_distances_to_means_leave_the_noise_out():
    table = np.array([[0.0, 0], [6, 8], [100, 100], [7, 7]])
    assert distances_to_means(table, np.array([0, 0, -1, 1])).tolist() == [5, 5, 0]


def test_dbcv_on_a_case_worked_by_hand():
    # In one dimension the core distances of 0, 1, 2 are 4/3, 1, 4/3. The tree is a path with links
    # of 4/3, and only the middle rows are inner: they are 10 apart. One row in seven is noise.
    matrix, labels = on_a_line(0, 1, 2, 10, 11, 12, 50), np.array([0, 0, 0, 1, 1, 1, -1])
    assert dbcv(matrix, labels, 1) == pytest.approx(6 / 7 * (10 - 4 / 3) / 10)


def test_the_criteria_disagree_on_rings():
    points, ring = make_circles(300, noise=0.03, factor=0.3, random_state=0)
    matrix, half = cdist(points, points), (points[:, 0] > 0).astype(int)
    assert dbcv(matrix, ring, 2) > 0.4 > 0 > dbcv(matrix, half, 2)
    assert silhouette(matrix, half) > silhouette(matrix, ring)


@pytest.mark.filterwarnings("error")
def test_dbcv_survives_copies_and_many_dimensions():
    matrix, labels = on_a_line(0, 0, 0, 1e-3, 2e-3, 4e-3) * 1e-3, np.array([0, 0, 0, 1, 1, 1])
    assert -1 <= dbcv(matrix, labels, 400) <= 1


@pytest.mark.parametrize("labels", [[-1, -1, -1], [0, 0, -1]])
def test_under_two_clusters_have_no_relative_score(labels):
    matrix = on_a_line(0, 1, 5)
    assert silhouette(matrix, np.array(labels)) is None
    assert dbcv(matrix, np.array(labels), 1) is None
