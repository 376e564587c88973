import numpy as np
import pytest
from shapes import blobs

from densweep import cluster
from densweep.errors import InputError

TABLE = blobs(np.random.default_rng(0), 1500, 3)


def test_a_sample_of_every_row_is_pam():
    found = cluster(TABLE, "clara", k=6, sample_rows=10**6)
    assert np.array_equal(found.medoids, cluster(TABLE, "pam", k=6).medoids)
    assert found.parameters == {"k": 6, "samples": 1, "sample_rows": 1500}


def test_the_default_samples_come_near_to_pam():
    assert cluster(TABLE, "clara", k=6).cost < 1.05 * cluster(TABLE, "pam", k=6).cost


def test_more_samples_lower_the_cost_and_never_raise_it():
    costs = [cluster(TABLE, "clara", k=6, samples=n, sample_rows=20).cost for n in (1, 2, 5, 20)]
    assert costs == sorted(costs, reverse=True)
    assert costs[-1] < costs[0]


def test_each_sample_holds_the_best_medoids_so_far():
    once, often = (cluster(TABLE, "clara", k=6, samples=n, sample_rows=6) for n in (1, 30))
    assert np.array_equal(once.medoids, often.medoids)


@pytest.mark.parametrize("bad", [{"samples": 0}, {"samples": True}, {"sample_rows": 5}])
def test_bad_parameters_are_named(bad):
    with pytest.raises(InputError, match=f"{next(iter(bad))} must be"):
        cluster(TABLE, "clara", k=6, **bad)
