"""The evidence for a valley wherever two clusters merge, and the peaks that have enough of it.

Two clusters merge at the eps at which MinPts rows fill a ball in the valley between them. A row
that is core from radius r on sits in a density (eps / r) ** dimension times as high. The
*evidence* for a side is the log likelihood ratio of two Poisson densities, one for its rows and
one for the valley, against a single density for both.
"""

import math
from typing import NamedTuple

import numpy as np

from densweep.engine.compiling.jit import Kernel
from densweep.engine.hierarchy import NOISE, Hierarchy, roots

_LARGE_SIDE = 0.15  # of the rows


class Valleys(NamedTuple):
    """A hierarchy's merges, by ascending eps."""

    sides: np.ndarray  # for each merge, the group that ends and the group that takes it in
    heights: np.ndarray
    evidence: np.ndarray  # for each of the two sides

    @property
    def clearest(self) -> float:
        """A valley is as sure as the weaker of its sides."""
        return float(self.evidence.min(axis=1).max(initial=0))


class Peaks(NamedTuple):
    labels: np.ndarray  # the peak of each row that is core above that peak's valley, or -1
    evidence: np.ndarray  # by peak


def find_valleys(
    hierarchy: Hierarchy,
    min_pts: float,
    dimension: float,
    counted: np.ndarray | None = None,
    least_radius: float = 0.0,
) -> Valleys:
    """Only the `counted` rows are evidence, and none is denser than `least_radius` allows."""
    merging = np.argsort(hierarchy.height, kind="stable")[: np.isfinite(hierarchy.height).sum()]
    sides = np.column_stack([merging, hierarchy.parent[merging]]).astype(np.intp)
    heights = hierarchy.height[merging]
    core, group = hierarchy.core, hierarchy.group
    if counted is not None:
        core, group = core[counted], group[counted]
    # Equal rows are infinitely dense. The floor keeps their evidence finite.
    floor = max(least_radius, 1e-12 * heights.max(initial=0), np.finfo(float).tiny)
    order = np.argsort(core)
    radii, levels = np.log(np.maximum(core[order], floor)), np.log(np.maximum(heights, floor))
    totals, owner = np.zeros((2, len(hierarchy.parent))), np.arange(len(hierarchy.parent))
    rows, logs = at_merges = np.empty((2, *sides.shape))
    _add_up(sides, levels, group[order], radii, owner, totals, at_merges)
    depths = dimension * np.maximum(rows * levels[:, None] - logs, 0)
    evidence = _log_likelihood_ratio(rows, depths, min_pts)
    # Chance seldom parts two large clusters. There a sparse one may borrow from a dense one,
    # up to twice its own z-score.
    together = _log_likelihood_ratio(rows.sum(axis=1), depths.sum(axis=1), min_pts)
    together *= np.minimum(rows.min(axis=1) / (_LARGE_SIDE * len(core)), 1) ** 2
    evidence = together[:, None].clip(evidence, 4 * evidence)
    # Somewhere in n rows, chance puts up to about log(n) of them close together.
    evidence[rows < max(round(math.log(len(core))), 3)] = 0.0
    return Valleys(sides, heights, evidence)


def _log_likelihood_ratio(rows: np.ndarray, depths: np.ndarray, min_pts: float) -> np.ndarray:
    """`depths` sums, over the `rows`, the log of their density over the valley's."""
    volume = rows * np.exp(-depths / np.maximum(rows, 1)) + min_pts
    return np.maximum(depths + (rows + min_pts) * np.log(volume / (rows + min_pts)), 0)


@Kernel
def _add_up(
    sides: np.ndarray,
    levels: np.ndarray,
    groups: np.ndarray,
    radii: np.ndarray,
    owner: np.ndarray,
    totals: np.ndarray,
    at_merges: np.ndarray,
) -> None:
    """Raise eps merge by merge, and note each side's core rows and the sum of their log radii."""
    row = 0
    for merge in range(len(sides)):
        while row < len(radii) and radii[row] < levels[merge]:
            group = groups[row]
            while owner[group] != group:
                group = owner[group]
            totals[0, group] += 1
            totals[1, group] += radii[row]
            row += 1
        ending, lasting = sides[merge, 0], sides[merge, 1]
        owner[ending] = lasting
        for kind in range(2):
            at_merges[kind, merge, 0] = totals[kind, ending]
            at_merges[kind, merge, 1] = totals[kind, lasting]
            totals[kind, lasting] += totals[kind, ending]


def find_peaks(hierarchy: Hierarchy, valleys: Valleys, needed: float) -> Peaks:
    """The finest clusters that have the `needed` evidence; either none, or at least two."""
    groups = len(hierarchy.parent)
    has_forked = np.zeros(groups, np.bool_)
    peak, evidence = np.full(groups, NOISE), []
    ends: list[float] = []
    is_fork = valleys.evidence.min(axis=1) >= needed
    owner = np.arange(groups)
    for merge, (ending, lasting) in enumerate(valleys.sides.tolist()):
        if is_fork[merge] or (has_forked[ending] and has_forked[lasting]):
            for side, group in enumerate((ending, lasting)):
                if not has_forked[group]:
                    peak[group] = len(ends)
                    ends.append(valleys.heights[merge])
                    evidence.append(valleys.evidence[merge, side])
            has_forked[lasting] = True
        elif has_forked[ending]:  # a slight peak takes in a fork, and stands for it from now on
            has_forked[lasting] = True
        elif not has_forked[lasting]:
            owner[ending] = lasting
    labels = peak[roots(owner)][hierarchy.group]
    labels[hierarchy.core >= np.append(ends, 0.0)[labels]] = NOISE
    return Peaks(labels, np.array(evidence))
