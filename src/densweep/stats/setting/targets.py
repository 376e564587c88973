"""Groupings that the density supports, for a DBSCAN setting to reproduce.

Unlike one setting, a target may take each of its groups at a different eps.
"""

import math
from typing import NamedTuple

import numpy as np

from densweep.density.scales import Scale
from densweep.engine.compiling.jit import Kernel
from densweep.engine.hierarchy import NOISE
from densweep.stats.overlap import cluster_sizes

_STRENGTHS = 2.0 ** np.arange(6, -2, -1)  # multiples of the chance level, for coarse to fine groups
_BACKGROUND_SHARE = 0.04  # a Gaussian's tail holds fewer rows this thin:
_BACKGROUND_DENSITY = 1 / 9  # relative to the usual density of their group
_EDGE_DENSITY = 1 / 4  # where a group ends, if there is a background


class Target(NamedTuple):
    rows: np.ndarray  # of the table: first those in no group, then group after group
    ends: np.ndarray  # where each of those runs ends
    credibility: float = 1.0  # below 1 if chance could explain some of its groups

    @staticmethod
    def of(labels: np.ndarray, rows: np.ndarray, credibility: float = 1.0) -> "Target":
        ends = np.cumsum(np.bincount(labels - NOISE))
        return Target(rows[np.argsort(labels, kind="stable")], ends, credibility)

    @property
    def groups(self) -> int:
        return len(self.ends) - 1

    @property
    def worth(self) -> float:
        """How much it tells: k - 1 for k credible groups of one size."""
        sizes = np.diff(self.ends)
        shares = sizes[sizes > 0] / sizes.sum()
        return math.expm1(-shares @ np.log(shares)) * self.credibility

    def agreement(self, labels: np.ndarray, clusters: int) -> float:
        """From 0 to 1: the groups' mean Jaccard overlap with their best clusters.

        A group weighs the root of its size, so that small ones count. Rows in other clusters cost.
        """
        return _agreement(self.rows, self.ends, labels, *np.zeros((3, clusters + 1), np.int64))


@Kernel
def _agreement(
    rows: np.ndarray,
    ends: np.ndarray,
    labels: np.ndarray,
    sizes: np.ndarray,
    shared: np.ndarray,
    unmatched: np.ndarray,
) -> float:
    """The last three are zeros, one for each cluster and a last one for noise."""
    for row in rows:
        sizes[labels[row]] += 1
        unmatched[labels[row]] += 1
    total = weights = 0.0
    for group in range(1, len(ends)):
        members = rows[ends[group - 1] : ends[group]]
        for row in members:
            shared[labels[row]] += 1
        best, match = 0.0, NOISE
        for row in members:
            cluster = labels[row]
            if shared[cluster] and cluster != NOISE:
                overlap = shared[cluster] / (len(members) + sizes[cluster] - shared[cluster])
                best, match = (overlap, cluster) if overlap > best else (best, match)
            shared[cluster] = 0
        unmatched[match] = 0
        total += best * math.sqrt(len(members))
        weights += math.sqrt(len(members))
    strays = 0
    for cluster in range(len(unmatched) - 1):
        strays += unmatched[cluster]
    return total / weights * (1 - strays / len(rows))


def targets_of(
    scale: Scale, rows: np.ndarray, more_than: int = 0, least: float = 0
) -> list[Target]:
    """A scale's groupings of `more_than` so many groups, down to the `least` strength.

    `rows` says where the scale's rows are in the table.
    """
    found = []
    for strength in _STRENGTHS:
        if least <= strength <= scale.strength:
            labels, strengths = scale.grouping(strength)
            if len(strengths) > more_than:
                more_than = len(strengths)
                labels[_background(labels, scale)] = NOISE
                found.append(Target.of(labels, rows, float(np.minimum(strengths, 1).mean())))
    return found


def _background(labels: np.ndarray, scale: Scale) -> np.ndarray:
    """The rows outside every group. None, unless more rows are thin than tails would explain."""
    core, entry = scale.hierarchy.core, scale.hierarchy.entry
    by_group = np.lexsort([core, labels])[np.count_nonzero(labels == NOISE) :]
    sizes = cluster_sizes(labels)
    usual = core[by_group[np.cumsum(sizes) - 1 - sizes // 2]][labels]
    # Past two dimensions, a Gaussian's radii vary about as much but its densities far more.
    power = -1 / min(scale.dimension, 2)
    has_background = np.mean(entry > usual * _BACKGROUND_DENSITY**power) > _BACKGROUND_SHARE
    return has_background & (entry > usual * _EDGE_DENSITY**power)
