"""CHAMELEON on generated shapes, and its cuts and merges against exhaustive searches."""

import sys
from itertools import combinations, product

import numpy as np
import pytest
from scipy.sparse import csr_array
from shapes import lattice
from sklearn.metrics import adjusted_rand_score

import densweep
from densweep.engine import memory
from densweep.engine.metrics import NAMES
from densweep.methods import chameleon as method
from densweep.methods.hierarchical.bisection import lightest_cut_near, partition

pytestmark = pytest.mark.filterwarnings("error")


def chameleon(table, **parameters):
    return densweep.cluster(table, "chameleon", **parameters)


def labelled(*groups):
    return np.vstack(groups), np.repeat(np.arange(len(groups)), list(map(len, groups)))


def ring(rng, rows, inner, outer):
    angle = rng.uniform(0, 2 * np.pi, rows)
    radius = np.sqrt(rng.uniform(inner**2, outer**2, (rows, 1)))
    return radius * np.column_stack([np.cos(angle), np.sin(angle)])


def symmetric(weights):
    return np.triu(weights, 1) + np.triu(weights, 1).T


@pytest.mark.parametrize("seed", range(3))
def test_nested_shapes_of_unequal_density_are_found_in_noise(seed):
    rng = np.random.default_rng(seed)
    table, truth = labelled(
        ring(rng, 400, 0, 2),
        ring(rng, 1100, 3.2, 5),
        rng.uniform([6.2, -5], [8, 5], (500, 2)),
        rng.uniform([9.5, -5], [13, 5], (300, 2)),
        rng.uniform([-6, -6], [14, 6], (150, 2)),
    )
    found = chameleon(table, k=4, seed=seed)
    assert adjusted_rand_score(truth[truth < 4], found.labels[truth < 4]) > 0.95
    assert 100 <= found.parts.max() + 1 == len(set(zip(found.parts, found.labels, strict=True)))


@pytest.mark.parametrize("alpha", [0, 2, 6])
def test_each_merge_has_the_best_score_from_true_bisections(alpha):
    def inner_cut(nodes):
        splits = [
            weights[np.ix_(half, np.setdiff1d(nodes, half))]
            for half in combinations(nodes, len(nodes) // 2)
        ]
        cut = min(splits, key=np.sum)
        return cut.sum(), cut[cut > 0].mean()

    def score(pair):
        border = weights[np.ix_(*pair)]
        totals, means = zip(*map(inner_cut, pair), strict=True)
        closeness = border[border > 0].mean() / np.average(means, weights=list(map(len, pair)))
        return border.sum() / np.mean(totals) * closeness**alpha

    # Five ladders of unequal strength, each lightest across its middle, and faint edges between.
    rng, parts = np.random.default_rng(3), np.repeat(np.arange(5), 4)
    ladder = np.array([[0, 9, 1, 0], [9, 0, 0, 2], [1, 0, 0, 9], [0, 2, 9, 0]])
    faint = rng.uniform(0.001, 0.02, (20, 20)) * (rng.random((20, 20)) < 0.4)
    inside = np.kron(np.diag(rng.uniform(1, 3, 5)), ladder)
    weights = symmetric(np.where(parts[:, None] == parts, inside, faint))
    clusters = [tuple(np.flatnonzero(parts == part)) for part in range(5)]
    for k in 4, 3, 2:
        one, other = max(combinations(clusters, 2), key=score)
        clusters = [each for each in clusters if each not in (one, other)] + [one + other]
        settings = method._Settings(k, neighbors=3, part_size=4, min_size=1, alpha=alpha)
        labels = method._merge(csr_array(weights), parts, np.full(5, 4.0), settings, 0)[parts]
        found = {frozenset(np.flatnonzero(labels == label)) for label in labels}
        assert found == set(map(frozenset, clusters))


@pytest.mark.parametrize("seed", range(5))
def test_a_cut_moves_to_the_minimum_that_keeps_the_far_half_of_each_side(seed):
    steps = np.abs(np.subtract.outer(np.arange(16), np.arange(16)))
    weights = symmetric(np.random.default_rng(seed).lognormal(size=(16, 16)) * (steps <= 2))
    allowed = [np.array([0] * 4 + [*free] + [1] * 4, bool) for free in product([0, 1], repeat=8)]
    best = min(allowed, key=lambda side: weights[side][:, ~side].sum())
    assert np.array_equal(lightest_cut_near(csr_array(weights), np.arange(16) >= 8), best)


def test_a_small_part_does_not_span_a_gap():
    group = np.repeat([0, 1], [6, 24])
    weights = symmetric(np.where(group[:, None] == group, 1.0, 0.01))
    assert np.array_equal(partition(csr_array(weights), 30, seed=0), group)


def test_islands_join_across_their_narrowest_gaps():
    rng = np.random.default_rng(0)
    table, island = labelled(
        *[rng.random((30, 2)) + np.array([x, 0]) for x in (0, 10, 40, 100, 120)]
    )
    for k, groups in (5, [0, 1, 2, 3, 4]), (3, [0, 0, 1, 2, 2]), (2, [0, 0, 0, 1, 1]):
        assert np.array_equal(chameleon(table, k=k).labels, np.array(groups)[island])


@pytest.mark.parametrize("k", range(2, 8))
def test_equal_gaps_still_leave_k_clusters(k):
    table = (np.arange(12) + 100 * np.arange(7)[:, None]).ravel()
    labels = chameleon(table, k=k, neighbors=3).labels.reshape(7, 12)
    assert (labels == labels[:, :1]).all()
    assert labels.max() + 1 == k


def test_a_small_group_is_a_cluster_if_it_is_an_island_or_min_size_allows_it():
    rng = np.random.default_rng(0)
    table, truth = labelled(
        rng.uniform([0, 0], [1, 1], (500, 2)),
        rng.uniform([1.1, 0], [2.1, 1], (500, 2)),
        rng.uniform([50, 0], [50.1, 0.1], (12, 2)),
        rng.uniform([-3, 0], [-2.99, 0.01], (8, 2)),
    )
    assert adjusted_rand_score(truth % 3, chameleon(table, k=3).labels) > 0.98
    assert sorted(np.bincount(chameleon(table, k=3, min_size=1).labels)) == [8, 12, 1000]


def test_a_sparse_fringe_does_not_take_the_place_of_a_cluster():
    rng = np.random.default_rng(5)
    table, truth = labelled(rng.normal(0, 2, (1500, 2)), rng.normal([9, 0], 2, (1500, 2)))
    assert adjusted_rand_score(truth, chameleon(table, k=2).labels) > 0.75


def test_copies_stay_together_and_count_as_density():
    grid = np.array(list(product(range(30), range(8))))
    is_valley = np.isin(grid[:, 0], [8, 9, 10])
    table = np.repeat(grid, np.where(is_valley, 1, 15), axis=0)
    labels = chameleon(table, k=2).labels
    assert len(np.unique(np.column_stack([table, labels]), axis=0)) == len(grid)
    assert set(labels[table[:, 0] < 8]) == {0}
    assert set(labels[table[:, 0] > 10]) == {1}


@pytest.mark.parametrize("rows", [2, 3, 5, 9])
def test_a_tiny_table_gives_any_k(rows):
    table = np.repeat(np.random.default_rng(rows).random((rows, 2)), 2, axis=0)
    for k, neighbors in product(range(1, rows + 1), (None, 50)):
        assert chameleon(table, k=k, neighbors=neighbors).clusters == k


@pytest.mark.parametrize("metric", sorted(set(NAMES) - {"precomputed"}))
def test_every_metric_parts_two_groups(metric):
    rng, truth = np.random.default_rng(0), np.arange(120) % 2
    if metric in ("jaccard", "matching"):
        table = (np.arange(30) % 2 == truth[:, None]) ^ (rng.random((120, 30)) < 0.15)
    else:
        table = np.eye(2)[truth] + rng.normal(0, 0.1, (120, 2))
    found = chameleon(
        table, k=2, neighbors=65, metric=metric, p=3 if metric == "minkowski" else None
    )
    assert np.array_equal(found.labels, truth)


def test_a_missing_pymetis_costs_this_method_alone(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymetis", None)
    for name in "chameleon", "hierarchical.bisection":
        monkeypatch.delitem(sys.modules, f"densweep.methods.{name}")
    table = np.random.default_rng(0).random((50, 2))
    with pytest.raises(densweep.InputError, match="CHAMELEON needs the package pymetis"):
        chameleon(table, k=2)
    assert densweep.cluster(table, "agnes", k=2).clusters == 2


def test_the_unit_of_length_changes_nothing():
    table = np.random.default_rng(0).random((300, 2))
    labels = [chameleon(table * 2.0**power, k=4).labels.tolist() for power in (0, -300, 300)]
    assert labels == [labels[0]] * 3


def test_tied_neighbours_do_not_depend_on_the_threads():
    table = lattice(np.random.default_rng(0), 3400, 3)
    one, three = (chameleon(table, k=5, part_size=200, threads=threads) for threads in (1, 3))
    assert np.array_equal(one.labels, three.labels)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        *[({"alpha": alpha}, "alpha must") for alpha in (-1, np.nan, np.inf, True, "2")],
        *[({name: 0}, f"{name} must") for name in ("neighbors", "part_size", "min_size")],
        ({"k": 3}, "only 2 distinct rows"),
    ],
)
def test_bad_parameters_are_named(parameters, cause):
    with pytest.raises(densweep.InputError, match=cause):
        chameleon([0, 0, 1, 1], **parameters)


def test_distances_that_overflow_are_refused():
    with pytest.raises(densweep.InputError, match="too large"):
        chameleon([-1e300, 0, 1e300], k=2)


def test_a_graph_that_cannot_fit_in_memory_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 2**28)
    with pytest.raises(densweep.InputError, match="3,000 rows with 2,000 neighbours"):
        chameleon(np.arange(3000), k=2, neighbors=2000)
