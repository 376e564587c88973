import numpy as np
import pandas as pd
import pytest

from densweep.engine.source import coded
from densweep.errors import InputError
from densweep.stats.significance.nulls import Lump, one_peaked
from densweep.stats.significance.preparation import prepare
from densweep.stats.significance.separation import SeparationTest, separation_test

ROWS = 300


def lump(rng, columns=3, rows=ROWS):
    return rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))


def groups(rng, columns=2, rows=ROWS):
    table = rng.normal(size=(rows, columns))
    table[::2, :2] += 6
    return table


def ring(rng, radius=1.0, width=0.05, rows=ROWS):
    points = np.exp(2j * np.pi * rng.random(rows)) * rng.normal(radius, width, rows)
    return np.column_stack([points.real, points.imag])


def per_person(rng):
    usage, household = rng.lognormal(3, 0.4, ROWS), rng.integers(1, 7, ROWS)
    return np.column_stack([usage / 8, household / 2, usage / household / 7])


def filled_with_means(rng):
    table = (1.4 * lump(rng, rows=1500) + 0.3).round()
    return np.where(rng.random(table.shape) < 0.05, table.mean(axis=0), table)


def mixed(rng, numbers):
    frame = pd.DataFrame(numbers).assign(colour=rng.choice(list("rgb"), ROWS))
    return frame.mask(rng.random(frame.shape) < 0.05)


def on_date_line(table):
    return np.column_stack([table[:, 0], table[:, 1] % 360 - 180]).round(1)


def classes(rng):
    noise = rng.integers(0, 4, (ROWS, 10))
    return np.where(rng.random(noise.shape) < 0.25, noise, rng.integers(0, 3, (ROWS, 1)))


def themes(rng):
    on_theme = rng.integers(0, 3, (ROWS, 1)) == np.arange(36) % 3
    return rng.random(on_theme.shape) < np.where(on_theme, 0.5, 0.03)


def addresses(rng):
    places = rng.normal([48, 11], 0.05, (105, 2)).round(5)
    return np.r_[places[:5].repeat(150, axis=0), places[5:]]


def minor_axis(rng):
    """Size dominates all five columns, and the two kinds differ only in shape."""
    shape = np.outer(np.arange(ROWS) % 2, [0.4, -0.4, 0.3, 0, -0.3])
    return 3 * rng.normal(size=(ROWS, 1)) + shape + rng.normal(0, 0.1, (ROWS, 5))


def diffuse_minorities(rng):
    side = np.repeat([0, -1, 1], [150, 30, 30])[:, None]
    return np.exp(0.2 * (side * [6, -4, 5, 3, -6] + (1 + np.abs(side)) * lump(rng, 5, 210)))


WITHOUT_CLUSTERS = {
    "gaussian": ("euclidean", lump),
    "lognormal": ("euclidean", lambda rng: np.exp(lump(rng))),
    "cube": ("manhattan", lambda rng: rng.random((ROWS, 3))),
    "scaled integers": ("euclidean", lambda rng: lump(rng, 2).round() * 0.37 + 0.1),
    "logged counts": ("euclidean", lambda rng: np.log1p(rng.poisson(4, (ROWS, 2)))),
    "a flag": ("euclidean", lambda rng: np.c_[lump(rng, 2), 9 * rng.integers(0, 2, ROWS)]),
    "zero-inflated": ("euclidean", lambda rng: (lump(rng, 2) + 9) * (rng.random((ROWS, 2)) > 0.3)),
    "rows of zeros": ("euclidean", lambda rng: np.exp(lump(rng)) * (rng.random((ROWS, 1)) > 0.3)),
    "copies": ("euclidean", lambda rng: lump(rng, rows=100).repeat(3, axis=0)),
    "per person": ("euclidean", per_person),
    "filled with means": ("euclidean", filled_with_means),
    "ring": ("euclidean", ring),
    "lattice": ("euclidean", lambda rng: np.indices((17, 17)).reshape(2, -1).T @ [[3, 1], [-1, 3]]),
    "categories": ("matching", lambda rng: np.digitize(lump(rng, 6), [-1, 1])),
    "baskets": ("jaccard", lambda rng: rng.random((ROWS, 20)) < 0.2),
    "many baskets": ("jaccard", lambda rng: rng.random((2000, 30)) < 0.6 / np.arange(1, 31)),
    "mixed": ("gower", lambda rng: mixed(rng, lump(rng))),
    "one direction": ("cosine", lambda rng: (lump(rng) + 6) * rng.lognormal(size=(ROWS, 1))),
    "one place": ("geographic", lambda rng: on_date_line(lump(rng, 2))),
}
WITH_CLUSTERS = {
    "blob grid": ("euclidean", lambda rng: rng.normal(6 * rng.integers(0, 2, (ROWS, 2)))),
    "two rings": ("euclidean", lambda rng: np.r_[ring(rng, 1, 0.15, 100), ring(rng, 3.2, 0.15)]),
    "small cluster": ("euclidean", lambda rng: np.r_[lump(rng, 2), rng.normal(9, 0.3, (9, 2))]),
    "irrelevant columns": ("euclidean", lambda rng: (t := groups(rng, 10)) / t.std(axis=0)),
    "one column": ("euclidean", lambda rng: 2 * groups(rng).sum(axis=1)),
    "wide": ("euclidean", lambda rng: rng.normal(rng.integers(0, 2, (80, 1)), 0.5, (80, 150))),
    "rounded": ("euclidean", lambda rng: (2 * groups(rng)).round()),
    "huge values": ("euclidean", lambda rng: groups(rng) * 1e200),
    "categories": ("matching", classes),
    "baskets": ("jaccard", themes),
    "mixed": ("gower", lambda rng: mixed(rng, groups(rng))),
    "directions": ("cosine", lambda rng: groups(rng, 3) + np.array([0, 0, 8])),
    "places": ("geographic", lambda rng: on_date_line(groups(rng))),
    "addresses": ("geographic", addresses),
    "a minor axis": ("euclidean", minor_axis),
    "diffuse minorities": ("euclidean", diffuse_minorities),
    "skewed amounts": ("euclidean", lambda rng: np.exp(1.5 * groups(rng, 4))),
    "places in radians": ("haversine", lambda rng: np.radians(on_date_line(groups(rng)))),
}


def verdict(table, metric):
    """Below the chance level no replicate could change it, so none is drawn."""
    test = SeparationTest(*coded(table, metric, None), seed=0)
    observed = test.observed()
    if max(look.score for look in observed) < 1:
        return "no clusters"
    return test.conclude(observed, test.draw(range(19), 1)).verdict


def verdicts(family, repeats):
    metric, make = family
    return [verdict(make(np.random.default_rng(seed)), metric) for seed in range(repeats)]


def test_false_alarms_stay_within_the_level():
    found = {name: verdicts(family, 6) for name, family in WITHOUT_CLUSTERS.items()}
    alarms = {name: 6 - each.count("no clusters") for name, each in found.items()}
    assert max(alarms.values()) <= 1, alarms
    assert sum(alarms.values()) <= 0.05 * 6 * len(alarms), alarms


@pytest.mark.parametrize("name", WITH_CLUSTERS)
def test_clusters_are_found(name):
    assert verdicts(WITH_CLUSTERS[name], 2) == ["clusters"] * 2


@pytest.mark.parametrize("name", ["irrelevant columns", "rounded", "categories", "mixed"])
def test_batches_and_threads_change_nothing(name):
    metric, make = WITH_CLUSTERS[name]
    table = make(np.random.default_rng(0))

    def build():
        return SeparationTest(*coded(table, metric, None), seed=3)

    draws = np.vstack([build().draw(range(4), 1), build().draw(range(4, 9), 2)])
    batched = build().conclude(build().observed(), draws)
    whole = separation_test(table, metric, replicates=9, seed=3, threads=3)
    assert batched.statistic == whole.statistic
    assert batched.null.tolist() == whole.null.tolist()
    assert whole.p_value == (1 + np.sum(whole.null >= whole.statistic)) / 10
    assert np.array_equal(draws, build().draw(range(9), 3))
    assert len(np.unique(draws, axis=0)) == 9
    assert (batched.groups, batched.view) == (whole.groups, whole.view)


@pytest.mark.parametrize(
    ("table", "settings", "reason"),
    [
        (1 - np.eye(30), {"metric": "precomputed"}, "precomputed"),
        (np.ones((50, 2)), {}, "no column varies"),
        (np.arange(20.0).reshape(10, 2), {}, "24 rows"),
        (np.arange(100.0), {"replicates": 0}, "no replicates"),
    ],
)
def test_no_number_without_a_valid_test(table, settings, reason):
    result = separation_test(table, **settings)
    assert (result.p_value, result.verdict, result.statistic) == (None, None, None)
    assert reason in result.reason


def test_too_few_replicates_give_no_verdict():
    result = separation_test(groups(np.random.default_rng(0)), replicates=18)
    assert (result.p_value, result.verdict) == (1 / 19, None)
    assert "at least 19" in result.reason


@pytest.mark.parametrize("rows", [2000, 30_000])
def test_touching_blobs_are_counted(rows):
    rng = np.random.default_rng(0)
    table = rng.normal(np.array([[0, 0], [4, 0], [2, 12**0.5]])[rng.integers(0, 3, rows)])
    result = separation_test(table, replicates=19)
    assert result.groups == pytest.approx([1 / 3] * 3, abs=0.05)
    assert not result.has_one_main_mass


@pytest.mark.parametrize("decimals", [2, 12])
def test_a_group_too_small_for_the_sample_is_found_among_all_rows(decimals):
    table = np.random.default_rng(0).normal(size=(100_000, 2))
    table[:40, 0] += 17
    result = separation_test(table.round(decimals), replicates=19)
    assert (result.verdict, result.rows_tested) == ("clusters", 100_000)
    assert result.groups[1:] == pytest.approx([40 / 100_000])
    assert result.has_one_main_mass


@pytest.mark.parametrize(
    "record", [np.round, lambda table: table[:4000].repeat(8, axis=0), lambda table: table > 0]
)
def test_recording_makes_no_clusters_among_all_rows(record):
    table = record(2 * np.random.default_rng(0).normal(size=(30_000, 2)))
    assert separation_test(table, replicates=19).verdict == "no clusters"


def test_the_view_names_the_columns_of_the_gap():
    table = np.c_[np.ones(ROWS), minor_axis(np.random.default_rng(0))]
    view = separation_test(table, replicates=19).view
    assert view.kind == "direction"
    assert set(view.columns) <= {1, 2, 3, 5}
    assert view.describe("-abcde").startswith("along a combination of ")


def test_one_mass_has_no_groups_and_no_view():
    result = separation_test(lump(np.random.default_rng(0)), replicates=19)
    assert (result.groups, result.view, result.has_one_main_mass) == ((), None, False)


@pytest.mark.parametrize(
    "setting", [{"replicates": -1}, {"replicates": 9.5}, {"seed": -1}, {"threads": 0}, {"p": 3}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=f"^{next(iter(setting))} "):
        separation_test(np.arange(50.0), **setting)


def test_the_null_fills_a_valley_and_keeps_the_range():
    values = np.sort(groups(np.random.default_rng(0), rows=2000)[:, 0])
    filled = one_peaked(values)
    assert filled[[0, -1]] == pytest.approx(values[[0, -1]])
    assert np.mean(np.abs(values - 3) < 1) < 0.03 < 0.15 < np.mean(np.abs(filled - 3) < 1)


def test_the_null_keeps_the_correlations_of_items():
    rng = np.random.default_rng(0)
    data = prepare(*coded(lump(rng, 4, 2000) > 1, "jaccard", None), rng)
    drawn = Lump(*data[:3], rng).draw(rng).flags
    assert drawn.mean(axis=0) == pytest.approx(data.parts.flags.mean(axis=0), abs=0.04)
    assert np.corrcoef(drawn.T) == pytest.approx(np.corrcoef(data.parts.flags.T), abs=0.09)


def test_the_null_tells_whether_an_amount_is_zero_from_how_large_it_is():
    rng = np.random.default_rng(0)
    amounts = np.exp(rng.normal(size=(2000, 1)) + rng.normal(0, 0.3, (2000, 2)))
    data = prepare(*coded(amounts * (rng.random((2000, 2)) > 0.4), "euclidean", None), rng)
    drawn = Lump(*data[:3], rng).draw(rng).numbers
    is_zero = drawn < np.quantile(drawn, 0.4, axis=0)
    assert abs(np.corrcoef(is_zero.T)[0, 1]) < 0.1
    assert np.corrcoef(drawn[~is_zero.any(axis=1)].T)[0, 1] > 0.7
