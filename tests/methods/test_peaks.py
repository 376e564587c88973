import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from densweep import cluster

pytestmark = pytest.mark.filterwarnings("error")


def test_each_peak_is_cut_at_its_own_level():
    rng, truth = np.random.default_rng(0), np.arange(600) % 3
    centers, spreads = np.array([[0, 0], [0.7, 0], [15, 0]]), np.array([[0.1], [0.1], [2]])
    found = cluster(centers[truth] + spreads[truth] * rng.normal(size=(600, 2)), "peaks")
    assert adjusted_rand_score(truth, found.segments) > 0.98


@pytest.mark.parametrize("draw", ["normal", "uniform", "lognormal"])
def test_one_mass_is_one_cluster(draw):
    assert cluster(getattr(np.random.default_rng(0), draw)(size=(800, 2)), "peaks").clusters == 1


def test_a_stray_row_is_noise_with_a_segment():
    table = np.random.default_rng(0).random((201, 2)) + 3 * (np.arange(201) % 2)[:, None]
    table[0] = -2
    found = cluster(table, "peaks")
    assert np.flatnonzero(found.labels == -1).tolist() == [0]
    assert found.segments[0] == found.labels[2]
