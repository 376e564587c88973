import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

import densweep
from densweep.engine.source import coded, search_source
from densweep.errors import InputError
from densweep.stats.stability import cluster_stability, holdout, split_holdout

RNG = np.random.default_rng(0)
BLOBS = RNG.normal(10 * RNG.choice(3, (600, 1), p=[0.5, 0.3, 0.2]), 1, (600, 2))
SCATTER = RNG.random((600, 2))


def source_of(table, metric="euclidean"):
    return search_source(*coded(table, metric, None))


def fitted(table, eps, min_pts, metric="euclidean"):
    labels = densweep.sweep(table, eps, min_pts, metric).labels(eps, min_pts)
    return source_of(table, metric), eps, min_pts, labels


def test_real_clusters_are_stable_and_chance_ones_are_not():
    assert cluster_stability(*fitted(BLOBS, 1.0, 5)) == pytest.approx([1, 1, 1], abs=0.03)
    assert cluster_stability(*fitted(SCATTER, 0.04, 5)).mean() < 0.75


def test_the_thinner_density_is_allowed_for():
    clumps = np.repeat(np.arange(20.0), 42)  # each barely above MinPts
    assert cluster_stability(*fitted(clumps, 0.1, 36)).min() > 0.8


def test_no_clusters_give_no_scores():
    setting = fitted(SCATTER, 1e-6, 5)
    assert cluster_stability(*setting).shape == (0,)
    assert split_holdout(*setting).new_noise == 1


def test_very_many_clusters_need_no_table_of_all_pairs():
    scores = cluster_stability(*fitted(np.repeat(np.arange(70_000.0), 4), 0.1, 2))
    assert len(scores) == 70_000
    assert scores.mean() > 0.9


def test_a_matrix_gives_the_results_of_its_points():
    by_points = fitted(SCATTER, 0.05, 5)
    by_matrix = fitted(cdist(SCATTER, SCATTER), 0.05, 5, "precomputed")
    assert np.array_equal(cluster_stability(*by_points), cluster_stability(*by_matrix))
    one, other = split_holdout(*by_points), split_holdout(*by_matrix)
    assert (one.agreement, one.new_shares.tolist()) == (other.agreement, other.new_shares.tolist())


def test_only_the_seed_changes_the_result():
    setting = fitted(SCATTER, 0.02, 5, "gower")
    first = cluster_stability(*setting, seed=1, threads=1)
    assert np.array_equal(first, cluster_stability(*setting, seed=1, threads=2))
    assert not np.array_equal(first, cluster_stability(*setting, seed=2))


def test_holdout_matches_scikit_learn():
    old, new = BLOBS[:400], BLOBS[400:]
    model = densweep.DBSCAN(0.5, min_samples=5).fit(old)
    predicted, afresh = model.predict(new), DBSCAN(0.5, min_samples=3).fit_predict(new)
    result = holdout(source_of(BLOBS), 0.5, 5, np.arange(600) >= 400)
    assert (result.fitted_rows, result.new_rows) == (400, 200)
    assert result.fitted_noise == np.mean(model.labels_ == -1)
    assert result.new_noise == np.mean(predicted == -1)
    assert result.new_shares[0] == np.mean(predicted == 0)
    assert result.agreement == pytest.approx(adjusted_rand_score(predicted, afresh))


def test_a_split_keeps_the_numbers_of_the_clusters():
    *setting, labels = fitted(BLOBS, 1.2, 5)
    for numbered in labels, np.where(labels < 0, -1, 2 - labels):
        result = split_holdout(*setting, numbered)
        shares = np.bincount(numbered[numbered >= 0]) / 600
        assert result.fitted_shares == pytest.approx(shares, abs=0.05)
        assert result.new_shares == pytest.approx(shares, abs=0.05)
        assert result.agreement > 0.9


def test_bad_arguments_are_named():
    source, eps, min_pts, labels = fitted(BLOBS, 1.0, 5)
    with pytest.raises(InputError, match="600 rows"):
        cluster_stability(source, eps, min_pts, labels[1:])
    with pytest.raises(InputError, match="eps"):
        split_holdout(source, 0, min_pts, labels)
    with pytest.raises(InputError, match="is_new"):
        holdout(source, eps, min_pts, np.zeros(600, bool))
