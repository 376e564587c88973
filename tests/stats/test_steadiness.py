"""How firmly rows keep their labels across neighbouring settings."""

import numpy as np
import oracle
import pytest
import shapes

from densweep import InputError
from densweep.engine.coding import Coding
from densweep.engine.metrics import Metric
from densweep.engine.search import Search
from densweep.stats.steadiness import neighboring_settings, steadiness


def points(values):
    coding = Coding(Metric())
    return Search(coding.points(coding.fit(values)))


def stays(before, after, row):
    """The definition, one row at a time."""
    if before[row] == -1 or after[row] == -1:
        return before[row] == after[row]
    forward = np.bincount(after[(before == before[row]) & (after >= 0)]).argmax()
    back = np.bincount(before[(after == after[row]) & (before >= 0)]).argmax()
    return (back, forward) == (before[row], after[row])


@pytest.mark.parametrize("min_pts", [1, 5])
def test_it_follows_the_definition(min_pts):
    table = shapes.blobs(np.random.default_rng(0), 200, 2)
    matrix = oracle.distances(table)
    before = oracle.labels(matrix, 0.6, min_pts)
    others = [oracle.labels(matrix, *each) for each in neighboring_settings(0.6, min_pts)]
    expected = [np.mean([stays(before, after, row) for after in others]) for row in range(200)]
    assert min(expected) < max(expected)
    for search in (points(table), Search(matrix)):
        np.testing.assert_allclose(steadiness(search, 0.6, min_pts), expected)


def test_in_a_merger_only_the_larger_cluster_stays():
    found = steadiness(points([0.0] * 20 + [1.05] * 10 + [50.0]), 1.0, 4)
    assert found.tolist() == [1.0] * 20 + [5 / 8] * 10 + [1.0]


def test_a_table_of_noise_is_steady():
    assert steadiness(points([0.0, 9.0]), 1.0, 5).tolist() == [1.0, 1.0]


def test_a_hundred_thousand_clusters():
    assert (steadiness(points(np.arange(100_000.0).repeat(3)), 0.1, 2) == 1).all()


def test_a_bad_setting_is_refused():
    with pytest.raises(InputError, match="eps"):
        steadiness(points([0.0, 1.0]), 0, 5)
