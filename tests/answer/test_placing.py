"""Every metric gets an answer, a labeller that repeats it, and checks."""

import numpy as np
import pandas as pd
import pytest
from known_groups import amounts, bells, data_of, standardised, three_bells, two_rings
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score as ari

from densweep.answer.checks import check_answer
from densweep.answer.choice import choose_answer
from densweep.methods.voting.labeller import from_arrays, place, to_arrays
from densweep.methods.voting.nearest import nearest_among

pytestmark = pytest.mark.filterwarnings("error")

TABLE, TRUTH = three_bells()
IS_STRAY = np.random.default_rng(0).random((len(TRUTH), 12)) < 0.15
CODES = np.where(IS_STRAY, np.random.default_rng(1).integers(0, 4, IS_STRAY.shape), TRUTH[:, None])
BY_METRIC = {
    "euclidean": TABLE,
    "manhattan": TABLE,
    "cosine": TABLE - TABLE.mean(axis=0),
    "geographic": TABLE[:, :2] / 100 + [48, 179.95],
    "precomputed": cdist(TABLE, TABLE),
    "matching": CODES,
    "jaccard": [{f"{at}:{code}" for at, code in enumerate(row)} for row in CODES],
    "gower": pd.DataFrame(TABLE).assign(kind=TRUTH.astype(str)),
}


def saved_and_loaded(labeller, folder):
    np.savez(folder / "labeller.npz", **to_arrays(labeller))
    with np.load(folder / "labeller.npz", allow_pickle=False) as saved:
        return from_arrays(saved)


def assert_repeats(answer, data, folder):
    placed = place(saved_and_loaded(answer.labeller, folder), data.table, data.coding)
    np.testing.assert_equal(tuple(placed), (answer.labels, answer.segments, answer.steadiness))


@pytest.mark.parametrize("metric", BY_METRIC)
def test_groups_are_found_repeated_and_stable_under_any_metric(metric, tmp_path):
    data = data_of(BY_METRIC[metric], metric)
    answer = choose_answer(data, None, True)
    assert ari(TRUTH, answer.segments) > 0.95
    assert_repeats(answer, data, tmp_path)
    checks = check_answer(data, answer)
    assert checks.stability.min() > 0.9
    assert checks.agreement > 0.9


@pytest.mark.parametrize("metric", ["euclidean", "matching"])
def test_convenient_segments_are_repeated(metric, tmp_path):
    data = data_of(standardised(amounts()) if metric == "euclidean" else IS_STRAY, metric)
    answer = choose_answer(data, None, False)
    assert_repeats(answer, data, tmp_path)
    assert check_answer(data, answer).stability.shape == (answer.clusters,)


@pytest.mark.parametrize("use", ["peaks", "ellipsoids", "clara"])
def test_rows_beyond_the_sample_are_labelled_by_a_bounded_labeller(use, tmp_path):
    table, truth = three_bells(rows=4000)
    data = data_of(table)
    answer = choose_answer(data, None, True, use=use)
    assert ari(truth, answer.segments) > 0.99
    assert max(map(len, to_arrays(answer.labeller).values())) <= 10_000
    assert_repeats(answer, data, tmp_path)


def test_new_rows_join_the_ring_that_they_lie_on():
    table, truth = two_rings()
    data = data_of(table)
    answer = choose_answer(data, None, True, use="peaks")
    placed = place(answer.labeller, np.array([[0, 1.0], [2.0, 0]]), data.coding)
    assert placed.labels.tolist() == [answer.segments[truth == ring][0] for ring in (0, 1)]


def test_the_nearest_row_is_that_of_scipy():
    few, many = np.split(np.random.default_rng(0).normal(size=(150, 3)), [37])
    nearest = nearest_among(few, many, data_of(few, "manhattan").coding)
    assert np.array_equal(nearest, cdist(many, few, "cityblock").argmin(axis=1))


def test_an_arbitrary_cut_of_a_round_mass_is_unstable():
    data = data_of(bells([[0] * 6], rows=300)[0])
    checks = check_answer(data, choose_answer(data, None, False))
    assert checks.stability.mean() < 0.75
    assert checks.agreement < 0.5
