"""One setting, and its new rows, give the same on points as on their distances."""

import numpy as np
import oracle
import pytest
from numpy.testing import assert_array_equal
from shapes import blobs

from densweep.engine.labelling import fit_dbscan, predict_dbscan
from densweep.engine.source import coded, joint_source, search_source, take_joint


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_new_rows_get_the_lowest_cluster_in_reach_and_their_role(metric):
    table = blobs(np.random.default_rng(0), 600, 2)
    matrix = oracle.distances(table)
    old, new = (
        (matrix[:400, :400], matrix[400:, :400])
        if metric == "precomputed"
        else np.split(table, [400])
    )
    eps = oracle.eps_at_ties(matrix)[1]
    rows, coding = coded(old, metric, None)
    fitted = fit_dbscan(search_source(rows, coding), eps, 6)
    assert_array_equal(fitted.labels, oracle.labels(matrix[:400, :400], eps, 6))

    is_near = matrix[400:, :400] <= eps
    lowest = np.where(is_near & fitted.is_core, fitted.labels, 999).min(axis=1)
    is_core = (lowest < 999) & (is_near.sum(axis=1) >= 6)
    assert 0 < is_core.sum() < (lowest < 999).sum() < 200
    whole = search_source(*coded(matrix if metric == "precomputed" else table, metric, None))
    for joint in (
        joint_source(coding.apply(new), rows, coding),
        take_joint(whole, np.arange(400, 600), np.arange(400)),
    ):
        predicted = predict_dbscan(joint, fitted, eps, 6)
        assert_array_equal(predicted.labels, np.where(lowest == 999, -1, lowest))
        assert_array_equal(predicted.is_core, is_core)
