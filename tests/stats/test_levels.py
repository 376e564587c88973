"""Columns whose levels would pass for clusters."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from densweep import sweep
from densweep.engine.metrics import Metric
from densweep.stats.levels import columns_to_drop, stepped_columns
from densweep.stats.setting.recommend import recommend

ROWS = 600
TRUTH = np.arange(ROWS) % 3


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def blobs(rng):
    return np.array([[0, 0], [10, 0], [4, 9]])[TRUTH] + rng.normal(size=(ROWS, 2))


def scaled(*columns):
    table = np.column_stack(columns).astype(float)
    return (table - table.mean(axis=0)) / table.std(axis=0)


def stepped_at(table, eps):
    return stepped_columns(table, eps, sweep(table, eps, 5).labels(eps, 5))


def test_a_year_is_found_only_while_its_step_exceeds_eps(rng):
    year = rng.integers(2007, 2010, ROWS)
    table = scaled(rng.normal(size=(ROWS, 2)), year)
    assert stepped_at(table, 1.0) == [(2, 3, pytest.approx(1 / year.std()))]
    assert stepped_at(table, 1.5) == []


def test_a_column_that_repeats_another_does_not_hide_it(rng):
    year = rng.integers(0, 3, ROWS)
    found = stepped_at(scaled(rng.normal(size=ROWS), year, 2 * year), 0.8)
    assert [each.column for each in found] == [1, 2]


def test_clusters_that_other_columns_separate_do_not_rest_on_a_flag(blobs):
    assert stepped_at(scaled(blobs, TRUTH == 0), 0.5) == []


def test_noise_rests_on_nothing(rng):
    assert stepped_at(scaled(rng.normal(size=(ROWS, 3)), TRUTH), 1e-6) == []


@pytest.mark.parametrize("levels", [[2], [3], [5], [5, 3, 2]])
def test_blobs_are_recovered_from_irrelevant_columns(rng, blobs, levels):
    table = scaled(blobs, rng.integers(0, levels, (ROWS, len(levels))))
    result = columns_to_drop(table)
    dropped = [each.column for each in result]
    assert not {0, 1} & set(dropped)
    best = recommend(np.delete(table, dropped, axis=1))[0]
    assert adjusted_rand_score(TRUTH, best.labels) > 0.95


def test_rounded_measurements_stay(blobs):
    assert columns_to_drop(scaled(blobs.round())) == []


@pytest.mark.parametrize("questions", [2, 6])
def test_real_groups_in_ratings_stay(rng, questions):
    side = np.arange(ROWS) % 2
    ratings = rng.normal(1.5 + 3 * side[:, None], 0.5, (ROWS, questions)).round().clip(1, 5)
    for table in (scaled(ratings), scaled(ratings, rng.normal(size=ROWS))):
        assert columns_to_drop(table) == []
        assert adjusted_rand_score(side, recommend(table)[0].labels) > 0.9


def test_if_every_column_is_stepped_none_goes(rng):
    assert columns_to_drop(scaled(rng.integers(0, 2, (ROWS, 3)))) == []


def test_a_step_is_no_distance_under_cosine(rng, blobs):
    table = scaled(blobs, rng.integers(0, 3, ROWS))
    assert columns_to_drop(table, metric=Metric("cosine")) == []


def test_a_tiny_table_has_no_levels(rng):
    assert columns_to_drop(rng.normal(size=(8, 2))) == []


def dropped(*columns):
    return [each.column for each in columns_to_drop(np.column_stack(columns).astype(float))]


def test_a_code_goes_even_if_it_hides_nothing(rng):
    amounts = rng.lognormal(8, 1, (ROWS, 6))
    region, channel = rng.choice(3, ROWS, p=[0.2, 0.1, 0.7]), amounts[:, 0] > 3000
    assert dropped(amounts, region, channel) == [6, 7]


def test_the_flags_of_one_category_go(rng, blobs):
    assert dropped(blobs, np.eye(4)[rng.integers(0, 4, ROWS)]) == [2, 3, 4, 5]


@pytest.mark.parametrize("top", [1, 3, 9])
def test_a_set_of_scores_stays(rng, top):
    profiles = np.array([[0, 0, 0, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 0, 0, 0]])
    scores = rng.binomial(top, 0.1 + 0.8 * profiles[TRUTH])
    assert dropped(scores, rng.normal(40, 10, ROWS)) == []


def test_a_rating_and_a_count_stay_where_they_do_no_harm(rng):
    measured = 4 * np.eye(6)[TRUTH] + rng.normal(size=(ROWS, 6))
    assert dropped(measured, rng.integers(1, 11, ROWS), rng.poisson(1 + TRUTH)) == []


def test_a_coarse_measurement_never_slices_the_clusters(rng, blobs):
    table = scaled(blobs, rng.normal(2 + TRUTH, 0.7).round().clip(1, 5))
    best = recommend(np.delete(table, dropped(table), axis=1))[0]
    assert adjusted_rand_score(TRUTH, best.labels) > 0.95
