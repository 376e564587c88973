"""From the ladder to one grouping, with a coarser one above it and a finer one below."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from densweep.methods.communities.levels import Level
from densweep.methods.communities.modularity import communities, contracted, membership
from densweep.methods.hierarchical.dendrogram import cut

Distances = Callable[[np.ndarray], np.ndarray]  # from some nodes to the matrix between them

_OTHER_LEVEL = 1.5  # times as many groups, or as few
_FAINT = 1e-6  # of the tie that chance would give two groups


class OtherLevel(NamedTuple):
    """The best of the coarser levels, or of the finer ones. Its `k` asks for it."""

    k: int
    score: float
    votes: float  # the share of all the levels on its side


def best_level(levels: Iterable[Level]) -> Level | None:
    return max(levels, key=lambda level: level.score, default=None)


def other_levels(k: int, levels: list[Level]) -> tuple[OtherLevel, ...]:
    return tuple(
        OtherLevel(best.k, best.score, sum(each.votes for each in side))
        for side in (_coarser(k, levels), _finer(k, levels))
        if (best := best_level(side)) and best.score > 0
    )


def exactly(
    k: int, levels: list[Level], graph: csr_array, distances: Distances, rng: np.random.Generator
) -> tuple[Level, np.ndarray]:
    """`k` groups, and the level that they come from. There must be at least `k` nodes."""
    if level := best_level(each for each in levels if each.k == k):
        return level, level.groups
    level = next((each for each in levels if each.k > k), levels[-1])
    groups = level.groups if level.k > k else _at_least(k, graph, level.resolution, rng)
    return level, _merged(groups, k, graph, distances)


def coarser_than(
    groups: np.ndarray, levels: list[Level], graph: csr_array, distances: Distances
) -> np.ndarray:
    """Whole groups, joined as in the best coarser level. Without one, they are halved in number."""
    k = groups.max() + 1
    if level := best_level(_coarser(k, levels)):
        shared = membership(groups).T @ membership(level.groups)
        return shared.argmax(axis=1)[groups]
    return _merged(groups, (k + 1) // 2, graph, distances)


def finer_than(
    groups: np.ndarray, levels: list[Level], graph: csr_array, rng: np.random.Generator
) -> np.ndarray:
    """The communities within each group, at the resolution of the best finer level."""
    k = groups.max() + 1
    level = best_level(_finer(k, levels)) or levels[-1]
    return _at_least(min(k + 1, len(groups)), graph, level.resolution, rng, within=groups)


def near_resolution(
    k: int, resolution: float, graph: csr_array, distances: Distances, rng: np.random.Generator
) -> np.ndarray:
    """`k` groups, without a ladder. There must be at least `k` nodes."""
    return _merged(_at_least(k, graph, resolution, rng), k, graph, distances)


def _coarser(k: int, levels: list[Level]) -> list[Level]:
    return [each for each in levels if 1 < each.k <= k / _OTHER_LEVEL]


def _finer(k: int, levels: list[Level]) -> list[Level]:
    return [each for each in levels if each.k >= k * _OTHER_LEVEL]


def _at_least(
    k: int,
    graph: csr_array,
    resolution: float,
    rng: np.random.Generator,
    within: np.ndarray | None = None,
) -> np.ndarray:
    """Communities at this resolution, or at one high enough to give `k`."""
    while (groups := communities(graph, resolution, rng, within)).max() + 1 < k:
        resolution *= _OTHER_LEVEL
    return groups


def _merged(groups: np.ndarray, k: int, graph: csr_array, distances: Distances) -> np.ndarray:
    """By average linkage on the weight between groups, over what chance would put there."""
    if groups.max() + 1 == k:
        return groups
    weights = contracted(graph, groups).toarray()
    volumes = weights.sum(axis=1)
    ties = weights * volumes.sum() / np.outer(volumes, volumes)
    # Groups that no edge joins are told apart by the distance between their best-linked nodes.
    by_strength = np.argsort(-graph.sum(axis=1), kind="stable")
    gaps = distances(by_strength[np.unique(groups[by_strength], return_index=True)[1]])
    apart = ties.max() - ties + _FAINT * gaps / (gaps.max() or 1)
    return cut(linkage(squareform(apart, checks=False), "average"), k)[groups]
