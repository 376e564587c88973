"""What PAM, CLARA and CLARANS have in common."""

import numpy as np
import oracle
import pytest
from shapes import blobs

from densweep import cluster
from densweep.errors import InputError

pytestmark = pytest.mark.parametrize("method", ["pam", "clara", "clarans"])


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "jaccard", "minkowski", "precomputed"])
def test_each_row_joins_its_nearest_medoid(method, metric):
    table, p = blobs(np.random.default_rng(0), 300, 7), 3 if metric == "minkowski" else None
    if metric == "precomputed":
        table = matrix = oracle.distances(table)
    else:
        table = table > 0 if metric == "jaccard" else table
        matrix = oracle.distances(table, metric, p)
    found = cluster(table, method, k=4, metric=metric, p=p)
    nearest = matrix[found.medoids].min(axis=0)
    assert found.labels[found.medoids].tolist() == [0, 1, 2, 3]
    assert matrix[found.medoids[found.labels], np.arange(300)] == pytest.approx(nearest, abs=1e-12)
    assert found.cost == pytest.approx(nearest.mean())


def test_the_parameters_as_used_repeat_the_result_on_any_threads(method):
    table = np.random.default_rng(1).random((2100, 2))
    found = cluster(table, method, seed=3, threads=1)
    again = cluster(table, method, seed=3, threads=3, **found.parameters)
    assert np.array_equal(found.medoids, again.medoids)


def test_rare_distinct_rows_are_found_among_copies(method):
    table = np.zeros(2000)
    table[[700, 1500]] = 1, 2
    found = cluster(table, method, k=3)
    assert (table[found.medoids].tolist(), found.cost) == ([0, 1, 2], 0)
    with pytest.raises(InputError, match="k is 4, but the table has only 3 distinct rows"):
        cluster(table, method, k=4)


@pytest.mark.parametrize("rows", [1, 2, 17])
def test_every_row_can_be_a_medoid(method, rows):
    assert cluster(np.arange(rows), method, k=rows).labels.tolist() == list(range(rows))


def test_distances_that_overflow_are_refused(method):
    with pytest.raises(InputError, match="too large"):
        cluster([0, 1e200, -1e200], method, k=2)
