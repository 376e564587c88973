"""A graph's communities at a ladder of resolutions, and how well the graph supports each level."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform
from scipy.special import entr

from densweep.engine.sampling import generator
from densweep.engine.workers import Workers
from densweep.methods.communities.modularity import communities, membership
from densweep.methods.communities.neighbors import Neighbors
from densweep.stats.overlap import adjusted_rand

_LOWEST_RESOLUTION, _RUNG = 1 / 32, 2**0.5
_NODES_PER_RESOLUTION = 100  # at the top rung, where a community has 10 to 20 nodes
_LEAST_TOP_RESOLUTION = 8
_FEWEST_STEPS, _MOST_STEPS = 16, 256
_PROBES = 128
_SCORED_NODES = 2000
# Arbitrary tiles of one smooth mass reach a separation of about 1 / dimension. A level must have
# twice that, or else be clearly apart.
_TILING, _CLEAR = 2.0, 0.85
_SHARPNESS = 4  # a level with 84% of another's merit has half its vote


class Level(NamedTuple):
    resolution: float
    groups: np.ndarray  # by node
    separation: float  # the mean silhouette, by where random walks from the nodes end
    persistence: float  # the mean adjusted Rand index with the rungs above and below
    votes: float  # its share of them
    score: float  # the mean adjusted Rand index with the levels that vote; the best has the highest

    @property
    def k(self) -> int:
        return int(self.groups.max()) + 1


def ladder(neighbors: Neighbors, graph: csr_array, seed: int, workers: Workers) -> list[Level]:
    """From coarse to fine. The nodes must be in random order, as only the first are scored."""
    top = max(graph.shape[0] / _NODES_PER_RESOLUTION, _LEAST_TOP_RESOLUTION)
    rungs = range(round(np.log(top / _LOWEST_RESOLUTION) / np.log(_RUNG)) + 1)
    resolutions = [_LOWEST_RESOLUTION * _RUNG**rung for rung in rungs]
    found = workers.map(
        "Finding communities",
        lambda rung: communities(graph, resolutions[rung], generator(seed, "communities", rung)),
        rungs,
    )
    ends = _walk_ends(graph, _steps_to_cross(neighbors), generator(seed, "walks"), workers)
    separations = np.array([_silhouette(ends, groups) for groups in found])
    agreements = _agreements(found)
    beside = np.abs(np.subtract.outer(rungs, rungs)) == 1
    persistences = agreements.mean(axis=1, where=beside)
    # A level's merit is what a label tells, as far as the groups are apart and outlast a rung.
    # Without the entropy, a few families of topics would always beat the topics themselves.
    entropies = np.array([entr(np.bincount(groups) / len(groups)).sum() for groups in found])
    is_apart = separations > min(_TILING / neighbors.dimension(), _CLEAR)
    merits = entropies * separations * persistences**2 * is_apart
    # Merits are noisy, so the levels vote for the one that agrees best with the good ones.
    votes = merits**_SHARPNESS / ((merits**_SHARPNESS).sum() or 1)
    scores = (agreements * votes).sum(axis=1) * is_apart
    figures = (each.tolist() for each in (separations, persistences, votes, scores))
    return list(map(Level, resolutions, found, *figures))


def _agreements(found: list[np.ndarray]) -> np.ndarray:
    pairs = combinations([groups[:_SCORED_NODES] for groups in found], 2)
    return squareform([adjusted_rand(*pair) for pair in pairs]) + np.eye(len(found))


def _steps_to_cross(neighbors: Neighbors) -> int:
    """A walk covers the root of its steps. In few dimensions, a group is many neighbours wide."""
    nodes, count = neighbors.positions.shape
    width = (nodes / count) ** (1 / max(neighbors.dimension(), 1))
    return int(np.clip(width**2, _FEWEST_STEPS, _MOST_STEPS))


def _walk_ends(
    graph: csr_array, steps: int, rng: np.random.Generator, workers: Workers
) -> np.ndarray:
    """A unit vector for each node. Two are alike if random walks from both end in the same places.

    These are the angles of a diffusion map (Coifman and Lafon, 2006), by a random projection.
    """
    strengths = graph.sum(axis=1)[:, None]
    step = csr_array(graph / strengths, dtype=np.float32)

    def walk(probes: np.ndarray) -> np.ndarray:
        for _ in range(steps):
            probes = step @ probes
        return probes

    probes = (rng.normal(size=(len(strengths), _PROBES)) / np.sqrt(strengths)).astype(np.float32)
    ends = np.hstack(workers.map("Walking the graph", walk, np.hsplit(probes, 4))).astype(float)
    return ends / np.linalg.norm(ends, axis=1, keepdims=True)


def _silhouette(ends: np.ndarray, groups: np.ndarray) -> float:
    """Under the cosine distance, the mean distance to a group follows from the group's mean."""
    if not groups.any():
        return 0.0
    means = membership(groups).T @ ends / np.bincount(groups)[:, None]
    distances = np.maximum(1 - ends[:_SCORED_NODES] @ means.T, 1e-9)
    own = np.arange(len(distances)), groups[:_SCORED_NODES]
    within = distances[own]
    distances[own] = np.inf
    between = distances.min(axis=1)
    return max(float(np.mean((between - within) / np.maximum(within, between))), 0.0)
