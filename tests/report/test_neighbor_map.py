import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from densweep.engine.source import coded
from densweep.methods.shared.method import Data
from densweep.report.neighbor_map import neighbor_map

pytestmark = pytest.mark.filterwarnings("error")

TOPIC = np.arange(600) % 30
_RNG = np.random.default_rng(0)
VECTORS = _RNG.normal(size=(30, 80))[TOPIC] + _RNG.normal(0, 0.8, (600, 80))


def data(table, metric="euclidean", threads=None):
    return Data(*coded(table, metric, None), columns=[], threads=threads)


def share_beside_own_topic(points):
    nearest = NearestNeighbors(n_neighbors=5).fit(points).kneighbors()[1]
    return np.mean(TOPIC[nearest] == TOPIC[:, None])


@pytest.mark.parametrize("metric", ["cosine", "manhattan", "precomputed"])
def test_topics_that_two_principal_axes_mix_lie_apart(metric):
    table = cdist(VECTORS, VECTORS) if metric == "precomputed" else VECTORS
    assert share_beside_own_topic(PCA(2).fit_transform(VECTORS)) < 0.7
    assert share_beside_own_topic(neighbor_map(data(table, metric)).points) > 0.95


def test_a_sample_is_mapped_alike_on_any_number_of_threads():
    one, two = (neighbor_map(data(VECTORS, threads=threads), 400) for threads in (1, 2))
    assert one.points.shape == (len(set(one.rows)), 2) == (400, 2)
    np.testing.assert_equal(one, two)


@pytest.mark.parametrize("distinct", [1, 2, 3, 40])
def test_equal_rows_share_a_point(distinct):
    first, second = np.split(neighbor_map(data(np.tile(VECTORS[:distinct], (2, 1)))).points, 2)
    assert np.isfinite(first).all()
    assert np.array_equal(first, second)
    assert len(np.unique(first, axis=0)) == distinct
