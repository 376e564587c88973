import numpy as np
import pytest

import densweep
from densweep.engine.sampling import shuffle_columns
from densweep.engine.source import coded
from densweep.errors import InputError
from densweep.stats.significance.dependence import MOST_ROWS, DependenceTest, dependence_test


def related(rows=200, columns=4):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rows, columns)) + 2 * rng.normal(size=(rows, 1))


def test_shuffling_keeps_each_column_and_breaks_their_relation():
    table = related()
    shuffled = shuffle_columns(table, np.random.default_rng(0))
    assert np.array_equal(np.sort(shuffled, axis=0), np.sort(table, axis=0))
    assert abs(np.corrcoef(shuffled.T)[0, 1]) < 0.2 < np.corrcoef(table.T)[0, 1]


@pytest.mark.parametrize(
    ("metric", "table"),
    [
        ("euclidean", related()),
        ("cosine", related()),
        ("geographic", related(500, 2)),
        ("matching", np.digitize(related(), [-2, 0, 2])),
        ("jaccard", related(columns=12) > 1),
        ("gower", np.where(np.eye(200, 4), np.nan, related())),
    ],
)
def test_one_correlated_lump_is_dependent(metric, table):
    assert dependence_test(table, metric, replicates=19).p_value == 0.05


def test_p_values_are_even_when_columns_are_independent():
    tables = np.random.default_rng(0).lognormal(size=(40, 80, 2))
    found = [dependence_test(t, replicates=9, seed=s).p_value for s, t in enumerate(tables)]
    assert 0.4 < np.mean(found) < 0.7
    assert found.count(0.1) <= 8


def test_cells_hold_the_sweeps_counts_and_their_bands():
    grid = {"eps": [1.0, 1.5], "min_pts": [3, 6]}
    cells = dependence_test(related(), **grid, replicates=19).cells
    swept = densweep.sweep(related(), **grid).table()[["eps", "min_pts", "noise", "clusters"]]
    found = [[c.eps, c.min_pts, c.noise.observed, c.clusters.observed] for c in cells]
    assert found == swept.to_numpy().tolist()
    assert all(c.noise.observed < c.noise.low <= c.noise.median <= c.noise.high for c in cells)


def test_batches_and_threads_change_nothing():
    def build():
        return DependenceTest(*coded(related(), "euclidean", None), seed=3)

    draws = np.vstack([build().draw(range(4), 1), build().draw(range(4, 9), 2)])
    batched = build().conclude(build().observed(), draws)
    whole = dependence_test(related(), replicates=9, seed=3, threads=3)
    assert (batched.cells, batched.null.tolist()) == (whole.cells, whole.null.tolist())


def test_a_subsample_is_tested_even_if_the_given_eps_leaves_it_all_noise():
    result = dependence_test(related(20_000, 2), eps=1e-4, min_pts=5, replicates=19)
    assert (result.rows_tested, result.p_value) == (MOST_ROWS, 0.05)
    assert result.cells[0].noise.observed == MOST_ROWS


def test_a_subsample_asks_for_the_density_that_a_large_min_pts_means():
    table, grid = related(50_000, 2), {"eps": 0.8, "min_pts": 1500}
    result = dependence_test(table, **grid, replicates=19)
    (cell,) = (each for each in result.cells if (each.eps, each.min_pts) == (0.8, 1500))
    noise_share = np.mean(densweep.sweep(table, **grid).labels(0.8, 1500) == -1)
    assert cell.noise.observed / MOST_ROWS == pytest.approx(noise_share, abs=0.05)
    assert result.p_value == 0.05


@pytest.mark.parametrize(
    ("table", "settings", "reason"),
    [
        (1 - np.eye(30), {"metric": "precomputed"}, "precomputed"),
        (np.c_[np.arange(30), np.ones(30)], {}, "two columns"),
        (np.c_[np.arange(30), np.full(30, np.nan)], {"metric": "gower"}, "two columns"),
        (related(4), {}, "too few"),
        (related(), {"replicates": 0}, "no replicates"),
    ],
)
def test_no_number_without_a_valid_test(table, settings, reason):
    result = dependence_test(table, **settings)
    assert result.p_value is None
    assert reason in result.reason


def test_a_bad_grid_is_named():
    with pytest.raises(InputError, match="eps"):
        dependence_test(related(), eps=[-1])
