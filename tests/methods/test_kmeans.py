import json

import numpy as np
import oracle
import pytest
from shapes import blobs, far_outlier
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from densweep import cluster
from densweep.errors import InputError
from densweep.lesson.rings import ring_experiment
from densweep.lesson.stream import KMEANS_START, stream

pytestmark = pytest.mark.filterwarnings("error")

TABLE = blobs(np.random.default_rng(0), 600, 3)


def test_the_lessons_starts_give_the_lessons_partition():
    seed = 20260218
    rings, draws = ring_experiment(seed), stream(seed + KMEANS_START)
    found = cluster(rings["points"], "kmeans", init=[int(next(draws) * 360) for _ in range(2)])
    published = json.loads((oracle.CASES / "lesson.json").read_text())["rings"]["kmeans"]
    assert sorted(np.bincount(found.labels)) == published["sizes"]
    assert adjusted_rand_score(found.labels, rings["labels"]["kmeans"]) == 1


def test_seeded_starts_are_those_of_scikit_learn():
    found = cluster(TABLE, "kmeans", k=12, seed=4)
    theirs = KMeans(12, n_init=10, random_state=4).fit(TABLE)
    assert found.start_costs.argmin() > 0
    assert found.cost == pytest.approx(theirs.inertia_)
    assert found.centers[found.labels] == pytest.approx(theirs.cluster_centers_[theirs.labels_])


def test_each_start_is_compared_with_the_best():
    found, first = (cluster(TABLE, "kmeans", k=12, seed=4, starts=n) for n in (10, 1))
    assert found.start_costs[0] == first.cost > found.cost == found.start_costs.min()
    agreement = adjusted_rand_score(first.labels, found.labels)
    assert found.start_agreements[0] == pytest.approx(agreement)
    assert found.start_agreements[found.start_costs.argmin()] == 1


def test_rows_and_their_coordinates_are_the_same_start():
    by_rows = cluster(TABLE, "kmeans", init=np.array([5, 50, 500]))
    by_centers = cluster(TABLE, "kmeans", init=TABLE[[5, 50, 500]])
    assert by_rows.parameters == {"k": 3, "starts": 1, "init": [5, 50, 500]}
    assert np.array_equal(by_rows.labels, by_centers.labels)
    assert cluster(TABLE, "kmeans", **by_centers.parameters).cost == by_rows.cost


def test_a_huge_offset_changes_nothing():
    near, far = (cluster(TABLE + offset, "kmeans", k=6) for offset in (0, 1e9))
    assert np.array_equal(near.labels, far.labels)
    assert far.centers - 1e9 == pytest.approx(near.centers, abs=1e-5)


def test_threads_change_no_digit():
    table = blobs(np.random.default_rng(1), 8000, 8)
    one, three = (cluster(table, "kmeans", k=9, starts=3, threads=n) for n in (1, 3))
    assert np.array_equal(one.centers, three.centers)
    assert np.array_equal(one.start_costs, three.start_costs)


@pytest.mark.parametrize(
    ("table", "parameters", "message"),
    [
        (TABLE, {"starts": 0}, "starts must be"),
        (TABLE, {"init": [0, 600]}, "row 600"),
        (TABLE, {"init": [0, -1]}, "row -1"),
        (TABLE, {"init": [0, 1], "k": 3}, "2 centres"),
        (TABLE, {"init": [0, 1], "starts": 2}, "1 start"),
        (TABLE, {"init": [[0, 1], [2, 3]]}, "centres of 3"),
        (TABLE, {"init": [[0, 1, np.nan]]}, "finite"),
        (TABLE, {"init": [[0, 1, 2], [3]]}, "differ in length"),
        (TABLE, {"init": "random"}, "init must list"),
        ([1, 2] * 50, {"k": 3}, "2 distinct rows"),
        (TABLE, {"init": []}, "empty"),
        ([0, 1e-200], {"k": 2}, "too small"),
        ([0, 1e200], {"k": 2}, "too large"),
        (far_outlier(np.random.default_rng(0), 99, 2), {"k": 4}, "can tell only"),
    ],
)
def test_bad_input_is_named(table, parameters, message):
    with pytest.raises(InputError, match=message):
        cluster(table, "kmeans", **parameters)
