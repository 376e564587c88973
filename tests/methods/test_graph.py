import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import densweep
from densweep.engine.source import coded
from densweep.methods import graph
from densweep.methods.communities.modularity import communities
from densweep.methods.communities.neighbors import smallest
from densweep.methods.shared.method import Data
from densweep.methods.voting.labeller import from_arrays, place, to_arrays

pytestmark = pytest.mark.filterwarnings("error")


def topics(rows, count, columns=96):
    rng = np.random.default_rng(count)
    topic = np.arange(rows) % count
    latent = rng.normal(size=(count, 24))[topic] + rng.normal(0, 0.4, (rows, 24))
    vectors = latent @ rng.normal(size=(24, columns)) + rng.normal(size=(rows, columns))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype("f4"), topic


def is_within(fine, coarse):
    return len(set(zip(fine, coarse, strict=True))) == len(set(fine))


def test_the_smallest_values_are_those_of_a_stable_sort():
    lines = np.random.default_rng(0).integers(0, 40, (50, 203)).astype(float)
    found = smallest(lines, 7)
    assert np.array_equal(found.positions, np.argsort(lines, kind="stable")[:, :7])
    assert np.array_equal(found.distances, np.sort(lines)[:, :7])


@pytest.mark.parametrize("resolution", [0.5, 1, 2])
def test_communities_have_the_best_modularity_of_all_partitions(resolution):
    rng = np.random.default_rng(3)
    weights = np.triu(rng.random((7, 7)) ** 4, 1)
    weights += weights.T
    gains = weights - resolution * np.outer(weights.sum(0), weights.sum(0)) / weights.sum()
    every = np.indices(range(1, 8)).reshape(7, -1).T
    best = ((every[:, :, None] == every[:, None]) * gains).sum(axis=(1, 2)).max()
    found = communities(csr_array(weights), resolution, rng)
    assert gains[found[:, None] == found].sum() == pytest.approx(best)


@pytest.mark.parametrize("count", [2, 10, 50])
def test_the_number_of_topics_is_found_between_nested_levels(count):
    vectors, topic = topics(1000, count)
    found = densweep.cluster(vectors, "graph")
    assert found.clusters == count
    assert adjusted_rand_score(topic, found.labels) > 0.99
    assert found.coarser.max() < found.labels.max() < found.finer.max()
    assert is_within(found.finer, found.labels)
    assert is_within(found.labels, found.coarser)


@pytest.mark.parametrize("columns", [2, 4, 10])
def test_smooth_masses_are_not_tiled(columns):
    side = np.arange(600) % 2
    table = np.random.default_rng(0).normal(size=(600, columns)) + 10 * side[:, None]
    assert np.array_equal(densweep.cluster(table, "graph").labels, side)


@pytest.mark.parametrize("k", [1, 3, 7, 40, 120])
def test_k_is_met(k):
    assert densweep.cluster(topics(120, 6)[0], "graph", k=k).clusters == k


def test_islands_are_joined_to_the_nearest():
    island = np.arange(160) % 4
    table = (
        np.random.default_rng(0).normal(size=(160, 3)) + np.array([[0], [500], [30], [530]])[island]
    )
    assert np.array_equal(densweep.cluster(table, "graph", k=2).labels, island % 2)


def test_too_large_a_k_is_refused():
    with pytest.raises(densweep.InputError, match="only 5 distinct rows"):
        densweep.cluster(np.tile(topics(5, 5)[0], (3, 1)), "graph", k=6)
    with pytest.raises(densweep.InputError, match="at most 1,000"):
        densweep.cluster(np.zeros((2000, 2)), "graph", k=1001)


@pytest.mark.parametrize("metric", ["cosine", "manhattan", "jaccard", "gower", "precomputed"])
def test_a_stored_labeller_repeats_the_labels_and_places_new_rows(metric, monkeypatch, tmp_path):
    monkeypatch.setattr(graph, "MOST_LANDMARKS", 300)
    vectors, topic = topics(700, 5)
    if metric in ("jaccard", "precomputed"):
        vectors = vectors > 0 if metric == "jaccard" else cdist(vectors, vectors[:600])
    found, coding = (
        densweep.cluster(vectors[:600], "graph", metric=metric),
        coded(vectors[:600], metric, None)[1],
    )
    np.savez(tmp_path / "model.npz", **to_arrays(found.labeller))
    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        assert len(arrays["points"]) == 300
        placed = place(from_arrays(arrays), coding.apply(vectors), coding)
    assert np.array_equal(placed.labels[:600], found.labels)
    assert np.array_equal(placed.certainty[:600], found.certainty)
    assert adjusted_rand_score(topic, placed.labels) > 0.99


def test_threads_and_precision_change_nothing():
    vectors = np.random.default_rng(0).standard_normal((2000, 80), np.float32)
    table, coding = coded(vectors, "cosine", None)
    single = graph.fit(Data(vectors, coding, range(80), threads=1), k=5)
    double = graph.fit(Data(table, coding, range(80), threads=3), k=5)
    np.testing.assert_equal(vars(single), vars(double))


def test_a_wild_row_hides_no_topic():
    vectors, topic = topics(400, 8)
    vectors[0, 0] = 1e30
    found = densweep.cluster(vectors, "graph")
    assert adjusted_rand_score(topic[1:], found.labels[1:]) == 1


def test_recall_falls_when_the_axes_leave_much_out():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(400, 300))
    assert densweep.cluster(noise[:, :20] @ noise[:20], "graph").recall > 0.99
    assert 0.2 < densweep.cluster(noise, "graph").recall < 0.7


def test_only_rows_of_unit_length_default_to_cosine():
    vectors = topics(20, 2)[0]
    for unit in (vectors, vectors.astype("f2"), vectors.tolist(), csr_array(vectors)):
        assert graph.METHOD.metric(unit)[1] == "cosine"
    for other in (2 * vectors, np.ones((5, 1)), [["a", "b"]], np.full((3, 2), 1e300)):
        assert graph.METHOD.metric(other)[1] == "euclidean"
