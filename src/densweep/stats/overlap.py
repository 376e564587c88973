"""How two labellings of the same rows overlap, in memory that grows only with the rows."""

from typing import NamedTuple

import numpy as np

from densweep.engine.hierarchy import NOISE


class Overlaps(NamedTuple):
    """An entry for each pair of clusters that share rows."""

    first: np.ndarray
    second: np.ndarray
    rows: np.ndarray

    @staticmethod
    def between(first: np.ndarray, second: np.ndarray) -> "Overlaps":
        in_both = (first != NOISE) & (second != NOISE)
        width = int(second.max()) + 2
        pairs = first[in_both].astype(np.int64) * width + second[in_both]
        pairs, rows = np.unique(pairs, return_counts=True)
        return Overlaps(pairs // width, pairs % width, rows)


def is_largest(clusters: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Marks the entry with the highest score for each cluster; the first, if several tie."""
    best = np.zeros(clusters.max(initial=0) + 1, scores.dtype)
    np.maximum.at(best, clusters, scores)
    tied = np.flatnonzero(scores == best[clusters])
    first = np.full(len(best), len(scores))
    np.minimum.at(first, clusters[tied], tied)
    return first[clusters] == np.arange(len(scores))


def cluster_sizes(labels: np.ndarray, clusters: int = 0) -> np.ndarray:
    return np.bincount(labels - NOISE, minlength=clusters + 1)[1:]


def adjusted_rand(one: np.ndarray, other: np.ndarray) -> float:
    """Hubert and Arabie's index: 1 for equal partitions, 0 for chance. Noise is one more group."""
    one, other = one - NOISE, other - NOISE
    counts = Overlaps.between(one, other).rows, np.bincount(one), np.bincount(other)
    both, first, second = (float(each @ (each - 1)) for each in counts)
    chance = first * second / max(len(one) * (len(one) - 1), 1)
    most = (first + second) / 2
    return 1.0 if both == most else (both - chance) / (most - chance)


def best_overlaps(labels: np.ndarray, again: np.ndarray, clusters: int) -> np.ndarray:
    """For each cluster of `labels`: its best Jaccard overlap with a cluster of `again`."""
    one, other, shared = Overlaps.between(labels, again)
    best = np.zeros(clusters)
    np.maximum.at(
        best, one, shared / (cluster_sizes(labels)[one] + cluster_sizes(again)[other] - shared)
    )
    return best
