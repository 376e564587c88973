import json

import numpy as np
import oracle
import pytest
from shapes import SHAPES, blobs

from densweep import cluster

FROM_R = json.loads((oracle.CASES / "methods" / "pam.json").read_text())


@pytest.mark.parametrize("case", FROM_R.values(), ids=FROM_R)
def test_medoids_labels_and_cost_are_those_of_r(case):
    found = cluster(case["table"], "pam", k=case["k"], metric=case["metric"])
    assert found.medoids.tolist() == case["medoids"]
    assert found.labels.tolist() == case["labels"]
    assert found.cost == pytest.approx(case["cost"], rel=1e-12)


def test_an_outlier_does_not_pull_the_medoid():
    values = np.array([1, 3, 5, 7, 1009])
    assert values[cluster(values, "pam", k=1).medoids].tolist() == [5]


@pytest.mark.parametrize("shape", SHAPES)
def test_no_swap_lowers_the_cost(shape):
    table = shape(np.random.default_rng(0), 530, 3)
    found, matrix = cluster(table, "pam", k=5), oracle.distances(table)
    for slot in range(5):
        without = matrix[np.delete(found.medoids, slot)].min(axis=0)
        assert np.minimum(matrix, without).mean(axis=1).min() >= found.cost * (1 - 1e-11)


def test_a_wide_table_whose_distances_are_stored_gives_the_same_medoids():
    table = blobs(np.random.default_rng(1), 150, 3)
    wide = np.pad(table, [(0, 0), (0, 100)])
    assert np.array_equal(cluster(wide, "pam", k=8).medoids, cluster(table, "pam", k=8).medoids)
