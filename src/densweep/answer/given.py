"""Answers from labels that a method gave: DBSCAN's for all rows, or another's for a sample."""

import numpy as np

from densweep.answer.result import Answer, DbscanResult
from densweep.engine.hierarchy import NOISE
from densweep.engine.sampling import SEED, some_rows
from densweep.engine.search import neighbor_index
from densweep.errors import InputError
from densweep.methods.density.peak_tree import JURY, Neighbors
from densweep.methods.shared.method import Clustering, Data
from densweep.methods.shared.registry import method_named
from densweep.methods.voting.ballot import Candidate
from densweep.methods.voting.embedding import MOST_ROWS, Embedding
from densweep.methods.voting.labeller import Exemplars, Placement, place


def dbscan_answer(data: Data, dbscan: DbscanResult, why: str) -> Answer:
    rows = np.random.default_rng(SEED).permutation(data.rows)
    labeller = _nearest_cluster(data, rows, dbscan.labels[rows])
    segments = _segments(labeller, data, np.arange(data.rows), dbscan.labels)
    parameters = {"eps": dbscan.eps, "min_pts": dbscan.min_pts}
    return Answer("dbscan", dict(parameters), why, dbscan.labels, segments, None, labeller)


def dbscan_candidate(embedding: Embedding, dbscan: DbscanResult) -> Candidate | None:
    """None if the sample holds fewer than two of its clusters."""
    data, rows, labels = embedding.data, embedding.rows, dbscan.labels[embedding.rows]
    labeller = _nearest_cluster(data, rows, labels)
    groups = np.unique(_segments(labeller, data, rows, labels), return_inverse=True)[1]
    return Candidate("dbscan", {}, groups, 1.0, lambda: labeller) if groups.any() else None


def fit_method(data: Data, name: str, **parameters: object) -> tuple[Clustering, Exemplars]:
    """Fit any method to as many rows as it and a labeller can afford."""
    method = method_named(name)
    if refusal := method.needs.refusal(data.metric):
        raise InputError(f"{name} {refusal}")
    rows = some_rows(data.rows, min(method.most_rows(data), MOST_ROWS))
    sample = data.take(rows)
    found = method.fit(sample, **parameters)
    segments = _segments(_nearest_cluster(data, rows, found.labels), data, rows, found.labels)
    with sample.workers(sample.table.size) as workers:
        neighbors = Neighbors.of(
            neighbor_index(sample.source, max(min(JURY, len(rows) - 1), 1), workers)
        )
    placed = Placement(found.labels, segments, neighbors.agreement(segments))
    order = np.random.default_rng(SEED).permutation(len(rows))
    return found, Exemplars.of(data, rows[order], Placement(*(each[order] for each in placed)))


def _nearest_cluster(data: Data, rows: np.ndarray, labels: np.ndarray) -> Exemplars:
    """A labeller made of the clustered ones among `rows`. If none is, all are one segment."""
    kept = np.flatnonzero(labels != NOISE) if labels.max() > NOISE else np.zeros(1, np.intp)
    segments = np.maximum(labels[kept], 0)
    return Exemplars.of(data, rows[kept], Placement(segments, segments, np.ones(len(kept))))


def _segments(labeller: Exemplars, data: Data, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    segments, is_noise = labels.astype(np.int32), labels == NOISE
    noise = data.table[rows[is_noise]]
    segments[is_noise] = place(labeller, noise, data.coding, data.threads).segments
    return segments
