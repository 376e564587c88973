"""A wide table is answered by its neighbour graph, where that supports its groups."""

from dataclasses import replace

import numpy as np
import pytest
from known_groups import data_of, three_bells
from sklearn.metrics import adjusted_rand_score as ari

import densweep
from densweep.answer import choice
from densweep.answer.checks import check_answer
from densweep.answer.choice import choose_answer
from densweep.answer.communities import supported_communities
from densweep.answer.result import Answer
from densweep.methods import graph
from densweep.methods.voting.labeller import place
from densweep.pipeline.store import load, save

pytestmark = pytest.mark.filterwarnings("error")

TOPIC = np.arange(480) % 12
_RNG = np.random.default_rng(0)
VECTORS = _RNG.normal(size=(12, 80))[TOPIC] + _RNG.normal(size=(480, 80))
DATA = data_of(VECTORS, "cosine")


@pytest.mark.parametrize("has_clusters", [True, False])
def test_topics_are_the_answer_without_a_vote(has_clusters, monkeypatch):
    monkeypatch.delattr(choice, "Election")
    answer = choose_answer(DATA, None, has_clusters)
    assert (answer.method, answer.is_convenience) == ("graph", not has_clusters)
    assert ari(TOPIC, answer.segments) == 1
    assert 0.5 < answer.parameters["recall"] < 1
    checks = check_answer(DATA, answer)
    assert min(checks.stability.min(), checks.agreement) > 0.9


def test_a_narrow_table_never_meets_the_graph(monkeypatch):
    monkeypatch.delattr(graph, "fit")
    assert choose_answer(data_of(three_bells()[0]), None, True).clusters == 3


@pytest.mark.parametrize(
    ("separation", "persistence", "has_clusters", "is_taken"),
    [
        (0.7, 0.5, True, True),
        (0.4, 0.75, True, True),
        (0.4, 0.5, True, False),
        (0.7, 0.75, False, False),
    ],
)
def test_a_level_needs_more_support_without_clusters(
    separation, persistence, has_clusters, is_taken, monkeypatch
):
    data = data_of(VECTORS)
    found = replace(graph.fit(data), persistence=persistence, separation=separation)
    monkeypatch.setattr(graph, "fit", lambda data: found)
    assert bool(supported_communities(data, has_clusters, None)) == is_taken


def test_cuts_of_one_long_cloud_are_not_taken():
    cloud = np.random.default_rng(0).normal(size=(600, 60)) / np.sqrt(np.arange(1, 61))
    assert choose_answer(data_of(cloud), None, False).method != "graph"


@pytest.mark.parametrize("use", ["best", "graph"])
def test_k_is_met_and_a_stored_answer_repeats_its_labels(use, tmp_path):
    answer = choose_answer(DATA, None, True, k=5, use=use)
    assert (answer.method, answer.clusters) == ("graph", 5)
    assert (np.diff(np.bincount(answer.labels)) <= 0).all()
    save(answer, tmp_path / "answer.npz")
    placed = place(load(Answer, tmp_path / "answer.npz").labeller, DATA.table, DATA.coding)
    np.testing.assert_equal(tuple(placed), (answer.labels, answer.segments, answer.steadiness))


def test_another_level_is_a_rival_that_its_k_gives_back():
    families = 2 * np.random.default_rng(1).normal(size=(3, 80))[TOPIC % 3]
    data = data_of(0.4 * VECTORS + families + np.random.default_rng(2).normal(0, 0.4, (480, 80)))
    answer = choose_answer(data, None, True)
    assert answer.runners_up
    for rival in answer.runners_up:
        again = choose_answer(data, None, True, rival.clusters, rival.method)
        assert (again.clusters, again.score) == (rival.clusters, rival.score)


def test_a_study_predicts_its_own_rows():
    study = densweep.analyze(VECTORS, metric="cosine", replicates=0, methods=["graph"], k=12)
    assert study.summary["answer"]["method"] == "graph"
    assert study.predict(VECTORS)["segment"].equals(study.labels["segment"])
