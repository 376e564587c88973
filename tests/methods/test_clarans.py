import numpy as np
import pytest
from shapes import blobs

from densweep import cluster
from densweep.errors import InputError

UNIFORM = np.random.default_rng(0).random((1000, 2))


def test_the_cost_is_near_to_that_of_pam_even_if_rows_are_sorted():
    table = blobs(np.random.default_rng(0), 3000, 3)
    table = table[table[:, 0].argsort()]
    assert cluster(table, "clarans", k=6).cost < 1.005 * cluster(table, "pam", k=6).cost


def test_more_starts_lower_the_cost_and_never_raise_it():
    costs = [cluster(UNIFORM, "clarans", k=15, starts=n, patience=1).cost for n in (1, 2, 12)]
    assert costs == sorted(costs, reverse=True)
    assert costs[-1] < costs[0]


def test_more_patience_lowers_the_cost():
    hasty, patient = (cluster(UNIFORM, "clarans", k=15, patience=n) for n in (1, 1000))
    assert patient.cost < hasty.cost


def test_the_seed_steers_the_search():
    assert len({cluster(UNIFORM, "clarans", k=15, seed=seed).cost for seed in range(3)}) == 3


@pytest.mark.parametrize("bad", [{"starts": 0}, {"patience": 2.5}, {"patience": "many"}])
def test_bad_parameters_are_named(bad):
    with pytest.raises(InputError, match=f"{next(iter(bad))} must be"):
        cluster(UNIFORM, "clarans", k=3, **bad)
