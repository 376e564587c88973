"""`recommend` and `choose`, on generated tables whose groups are known."""

from dataclasses import FrozenInstanceError
from itertools import combinations

import numpy as np
import oracle
import pandas as pd
import pytest
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from densweep import InputError, sweep
from densweep.engine.search import Search
from densweep.stats.setting.fraying import is_frayed
from densweep.stats.setting.recommend import choose, recommend
from densweep.stats.setting.scoring import Setting
from densweep.stats.setting.targets import Target


def blobs(sizes, centers, spreads=1.0, seed=0):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    table = np.array(centers, float)[truth]
    offsets = np.random.default_rng(seed).standard_normal(table.shape)
    return table + offsets * np.broadcast_to(spreads, len(sizes))[truth, None], truth


def changed(data, change):
    return change(data[0]), data[1]


def ring(rng, rows):
    angle = rng.uniform(0, 2 * np.pi, rows)
    return np.column_stack([np.cos(angle), np.sin(angle)]) + rng.normal(0, 0.03, (rows, 2))


def settings(found):
    return [(each.eps, each.min_pts) for each in found]


TRIANGLE = [[0, 0], [10, 0], [4, 9]]
THREE = blobs([100] * 3, TRIANGLE)
NESTED = blobs([60] * 6, [[x + dx, y] for x, y in ([0, 0], [60, 0], [30, 50]) for dx in (0, 9)])
GROUPED = {
    "three blobs": THREE,
    "one column": blobs([150, 150], [[0], [10]]),
    "twenty columns": blobs([80] * 4, 9 * np.eye(4, 20)),
    "a 3% cluster": blobs([970, 30], [[0, 0, 0], [8, 0, 0]], [1, 0.5]),
    "unequal densities": blobs([300] * 3, [[0, 0], [6, 0], [8, 18]], [0.3, 1, 2.5]),
    "fifty clusters": blobs([40] * 50, 10 * np.indices((5, 10)).reshape(2, -1).T),
    "moons": make_moons(400, noise=0.06, random_state=0),
    "rings": make_circles(600, noise=0.04, factor=0.5, random_state=0),
    "whole numbers": changed(blobs([400] * 3, TRIANGLE), np.round),
    "one rounded column": changed(THREE, lambda t: np.column_stack([t[:, 0].round(), t[:, 1]])),
    "repeated rows": tuple(each.repeat(10, axis=0) for each in THREE),
    "piles of equal rows": blobs([50] * 3, TRIANGLE, 0.0),
    "far from the origin": changed(THREE, lambda table: table + 1e9),
    "ten rows": blobs([5, 5], [[0, 0], [100, 100]]),
}
ONE_MASS = {
    "Gaussian": lambda rng: rng.normal(size=(1000, 2)),
    "wide Gaussian": lambda rng: rng.normal(size=(300, 20)),
    "uniform": lambda rng: rng.random((1000, 2)),
    "uniform column": lambda rng: rng.random(1000),
    "lognormal": lambda rng: rng.lognormal(size=(500, 3)),
    "heavy tails": lambda rng: rng.standard_t(2, (500, 2)),
    "ring": lambda rng: ring(rng, 600),
    "lattice": lambda rng: np.indices((20, 20)).reshape(2, -1).T,
    "rounded": lambda rng: rng.normal(0, 2, (1000, 2)).round(),
    "repeated rows": lambda rng: rng.normal(size=(100, 2)).repeat(8, axis=0),
    "repeated values": lambda rng: rng.normal(size=100).repeat(8),
    "equal rows": lambda rng: np.ones((50, 3)),
}


@pytest.mark.parametrize("name", GROUPED)
def test_the_first_choice_finds_the_groups(name):
    table, truth = GROUPED[name]
    best = recommend(table)[0]
    assert best.clusters == len(set(truth))
    assert adjusted_rand_score(truth, best.labels) > 0.95


@pytest.mark.parametrize("name", ONE_MASS)
def test_one_mass_gets_no_recommendation(name):
    found = recommend(ONE_MASS[name](np.random.default_rng(1)))
    assert found == []
    assert found.settings_tried > 0


def test_a_background_is_left_as_noise():
    table, truth = blobs([300] * 3, TRIANGLE, 0.5)
    background = np.random.default_rng(1).uniform(-8, 18, (250, 2))
    best = recommend(np.vstack([table, background]))[0]
    assert adjusted_rand_score(truth, best.labels[:900]) > 0.95
    assert np.mean(best.labels[900:] == -1) > 0.8


def test_each_recommendation_is_dbscan_at_a_short_decimal():
    found = recommend(NESTED[0])
    for each in found:
        expected = oracle.labels(oracle.distances(NESTED[0]), each.eps, each.min_pts)
        np.testing.assert_array_equal(each.labels, expected)
        assert each.eps == float(f"{each.eps:.3g}")
        assert (each.clusters, each.noise) == (expected.max() + 1, np.sum(expected == -1))
        assert each.settings_tried == found.settings_tried
    with pytest.raises(FrozenInstanceError):
        found[0].eps = 1.0


def test_nested_groups_are_offered_at_both_scales():
    found = recommend(NESTED[0])
    assert len(found) <= 3
    assert (found[0].kind, found[0].clusters) == ("best", 6)
    assert ("coarser", 3) in [(each.kind, each.clusters) for each in found]
    for one, other in combinations(found, 2):
        assert adjusted_rand_score(one.labels, other.labels) < 0.9


@pytest.mark.parametrize("unit", [1e-7, 3.7, 1e12])
def test_units_do_not_matter(unit):
    plain, scaled = recommend(THREE[0])[0], recommend(THREE[0] * unit)[0]
    assert adjusted_rand_score(plain.labels, scaled.labels) > 0.99
    assert scaled.eps / unit == pytest.approx(plain.eps, rel=0.4)


def test_threads_do_not_matter():
    table, _ = blobs([700] * 3, TRIANGLE)
    assert settings(recommend(table, threads=1)) == settings(recommend(table, threads=2))


def data_for(metric, rng, truth):
    table = THREE[0]
    if metric == "matching":
        codes = rng.integers(0, 4, (3, 14))[truth]
        return np.where(rng.random(codes.shape) < 0.1, rng.integers(0, 4, codes.shape), codes)
    if metric == "jaccard":
        return (rng.random((3, 40)) < 0.3)[truth] ^ (rng.random((len(truth), 40)) < 0.04)
    if metric == "gower":
        return pd.DataFrame(table).assign(kind=np.array(["a", "a", "b"])[truth])
    if metric == "geographic":  # the first blob straddles the date line
        return np.column_stack([table[:, 1], table[:, 0] % 360 - 180])
    return oracle.distances(table) if metric == "precomputed" else table


@pytest.mark.parametrize(
    "metric", ["manhattan", "matching", "jaccard", "gower", "geographic", "precomputed"]
)
def test_other_metrics(metric):
    data = data_for(metric, np.random.default_rng(2), THREE[1])
    best = recommend(data, metric)[0]
    assert adjusted_rand_score(THREE[1], best.labels) > 0.9
    expected = sweep(data, best.eps, best.min_pts, metric).labels(best.eps, best.min_pts)
    np.testing.assert_array_equal(best.labels, expected)


def test_random_categories_are_one_mass():
    assert recommend(np.random.default_rng(3).integers(0, 3, (500, 10)), "matching") == []


@pytest.mark.parametrize("rows", range(1, 11))
def test_a_handful_of_rows_still_gets_a_grid(rows):
    table = np.random.default_rng(rows).normal(size=(rows, 2))
    assert recommend(table) == []
    choice = choose(Search(oracle.distances(table)))
    assert min(choice.eps) > 0
    assert min(choice.min_pts) >= 2


def test_a_large_table_is_judged_on_a_sample_but_labelled_in_full():
    table, truth = blobs([30_000, 20_000, 1000], TRIANGLE)
    best = recommend(table)[0]
    assert best.min_pts >= 16
    assert adjusted_rand_score(truth, best.labels) > 0.99
    expected = sweep(table, best.eps, best.min_pts).labels(best.eps, best.min_pts)
    np.testing.assert_array_equal(best.labels, expected)


def test_touching_blobs_do_not_fray_in_a_large_table():
    table, _ = blobs([20_000] * 3, [[0, 0], [4, 0], [2, 12**0.5]])
    best = recommend(table)[0]
    assert best.clusters == 3
    expected = sweep(table, best.eps, best.min_pts).labels(best.eps, best.min_pts)
    np.testing.assert_array_equal(best.labels, expected)


def test_one_cluster_and_a_crumb_do_not_stand_for_two_groups():
    groups = np.repeat([0, 1], [900, 100])
    target = Target.of(groups, np.arange(1000))
    assert is_frayed(Setting(1.0, 16, np.repeat([0, 1], [995, 5]), target))
    assert not is_frayed(Setting(1.0, 16, groups, target))


def test_a_group_too_small_for_the_sample_is_recommended():
    table, truth = blobs([100_000, 40], [[0, 0], [17, 0]])
    assert adjusted_rand_score(truth, recommend(table)[0].labels) > 0.95


def test_repeated_addresses_are_clusters_among_strays():
    places = np.random.default_rng(0).normal([48, 11], 0.05, (105, 2)).round(5)
    best = recommend(np.r_[places[:5].repeat(150, axis=0), places[5:]], "geographic")[0]
    assert best.labels[:750].tolist() == np.arange(5).repeat(150).tolist()
    assert best.clusters == 5


def test_the_grid_holds_the_recommendations_and_spans_noise_to_one_cluster():
    choice = choose(Search(oracle.distances(NESTED[0])))
    assert 5 <= len(choice.eps) <= 8
    assert 3 <= len(choice.min_pts) <= 4
    assert choice.fallback is choice.recommendations[0]
    grid = sweep(NESTED[0], choice.eps, choice.min_pts)
    for each in choice.recommendations:
        np.testing.assert_array_equal(grid.labels(each.eps, each.min_pts), each.labels)
    assert np.mean(grid.labels(choice.eps[0], choice.fallback.min_pts) == -1) > 0.5
    assert grid.labels(choice.eps[-1], choice.fallback.min_pts).max() == 0


def test_given_lists_are_the_only_candidates():
    matrix = oracle.distances(THREE[0])
    choice = choose(Search(matrix), [0.1, 1.23456, 50], [5, 7])
    assert (choice.eps, choice.min_pts, choice.settings_tried) == ((0.1, 1.23456, 50), (5, 7), 6)
    assert choice.recommendations[0].eps == 1.23456
    assert choose(Search(matrix), min_pts=[7]).recommendations[0].min_pts == 7
    assert choose(Search(matrix), eps=[1.5]).recommendations[0].eps == 1.5


def test_one_mass_has_a_fallback_if_any_setting_splits_it():
    matrix = oracle.distances(np.random.default_rng(4).random((300, 2)))
    choice = choose(Search(matrix))
    assert choice.recommendations == []
    assert choice.fallback.clusters >= 2
    assert choice.fallback.eps in choice.eps
    assert choice.fallback.min_pts in choice.min_pts
    assert choose(Search(matrix), eps=[5.0]).fallback is None


@pytest.mark.parametrize("options", [{"metric": "nope"}, {"p": 3}, {"threads": 0}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        recommend(THREE[0], **options)
