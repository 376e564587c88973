import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from densweep.engine.source import coded
from densweep.stats.describing.exemplars import typical_rows
from densweep.stats.describing.words import Word, distinctive_words

pytestmark = pytest.mark.filterwarnings("error")


def words_of(texts, labels):
    return [[each.word for each in words] for words in distinctive_words(texts, np.array(labels))]


def test_a_topic_word_beats_a_common_word_that_is_only_more_frequent():
    own = ["The card, the CARD!"] * 60 + ["the thing"] * 140
    others = ["the thing"] * 400 + ["a thing"] * 400
    found = distinctive_words(own + others, np.repeat([0, -1], [200, 800]))
    assert found == [[Word("card", 0.3, 0.0), Word("the", 1.0, 0.5)]]


@pytest.mark.parametrize(
    ("written", "word"),
    [("«Ёлка»", "ёлка"), ("किताब।", "किताब"), ("cafe\u0301", "café"), ("'don't'", "don't")],
)
def test_words_of_any_script_stay_whole(written, word):
    texts = [f"and {written}"] * 20 + ["and other"] * 20
    assert words_of(texts, [0] * 20 + [1] * 20) == [[word], ["other"]]


def test_clusters_that_ignore_the_texts_get_no_words():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in rng.zipf(1.3, 12)) for _ in range(2000)]
    assert words_of(texts, rng.integers(0, 10, 2000)) == [[]] * 10


def test_missing_texts_are_left_out_of_the_shares():
    texts = pd.Series(["red"] * 20 + [None, np.nan, ""] + ["blue"] * 20, dtype="category")
    found = distinctive_words(texts, np.repeat([0, 1], [23, 20]))
    assert found == [[Word("red", 1.0, 0.0)], [Word("blue", 1.0, 0.0)]]


def test_nothing_to_compare_gives_no_words():
    assert words_of([None, ""], [0, 1]) == [[], []]
    assert words_of(["same"] * 30, [0] * 30) == [[]]
    assert words_of(["noise"], [-1]) == []


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_typical_rows_have_the_least_mean_distance(metric):
    rng = np.random.default_rng(0)
    points, labels = rng.normal(size=(150, 5)), rng.integers(-1, 3, 150)
    distances = cdist(points, points, "euclidean" if metric == "precomputed" else metric)
    found = typical_rows(
        *coded(distances if metric == "precomputed" else points, metric, None), labels
    )
    assert len(found) == 3
    for cluster, typical in enumerate(found):
        rows = np.flatnonzero(labels == cluster)
        assert np.array_equal(
            typical, rows[distances[np.ix_(rows, rows)].sum(axis=0).argsort()[:3]]
        )


def test_copies_are_shown_once_and_a_large_cluster_gives_central_rows():
    points = np.random.default_rng(0).standard_normal((5004, 2), np.float32)
    points[:3] = 9
    labels = np.repeat([0, 1, 2], [3, 1, 5000])
    copies, alone, large = typical_rows(points, coded(points, "euclidean", None)[1], labels)
    assert (copies.tolist(), alone.tolist()) == ([0], [3])
    assert np.linalg.norm(points[large], axis=1).max() < 0.4
