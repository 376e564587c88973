"""The branches of a merge tree that are denser than chance would make them."""

from typing import NamedTuple

import numpy as np

from densweep.engine.hierarchy import Hierarchy

_LARGEST_LOG_CONTRAST = 30.0  # keeps the evidence for a pile of equal rows finite


class Branch(NamedTuple):
    rows: np.ndarray  # those that it holds just before it meets another prominent branch,
    height: float  # which happens at this eps
    evidence: float


def prominent_branches(
    hierarchy: Hierarchy, min_pts: int, dimension: float, needed: float
) -> list[Branch]:
    """The finest branches that have the `needed` evidence; either none, or at least two."""
    by_group = np.argsort(hierarchy.group, kind="stable")
    sizes = np.bincount(hierarchy.group, minlength=len(hierarchy.parent))
    members = [[rows] for rows in np.split(by_group, np.cumsum(sizes)[:-1])]
    has_forked = np.zeros(len(sizes), np.bool_)
    fewest = max(round(np.log(len(by_group))), 3)
    found: list[Branch] = []

    def branch(group: int, height: float) -> Branch:
        members[group] = [rows := np.concatenate(members[group])]
        rows = rows[hierarchy.core[rows] < height]
        return Branch(
            rows, height, _evidence(hierarchy.core[rows] / height, min_pts, dimension, fewest)
        )

    for child in np.argsort(hierarchy.height, kind="stable").tolist():
        parent, height = int(hierarchy.parent[child]), float(hierarchy.height[child])
        if height == np.inf:
            break
        leaves = []
        # The smaller side comes first: it nearly always fails, and is the cheaper to weigh.
        for side in sorted((child, parent), key=sizes.__getitem__):
            if not has_forked[side]:
                if sizes[side] < fewest or (leaf := branch(side, height)).evidence < needed:
                    break
                leaves.append(leaf)
        else:
            found += leaves
            has_forked[parent] = True
        has_forked[parent] |= has_forked[child]
        members[parent] += members[child]
        sizes[parent] += sizes[child]
    return found


def _evidence(radii: np.ndarray, min_pts: int, dimension: float, fewest: int) -> float:
    """The log likelihood ratio of two Poisson densities against one.

    The saddle has `min_pts` rows in a ball of radius 1, and each of the branch's rows has as many
    within its own radius. The branch's k densest rows are set against the saddle, for the best k.
    """
    if len(radii) < fewest:
        return 0.0
    rows = np.arange(1, len(radii) + 1)
    volume = np.cumsum(np.maximum(np.sort(radii) ** dimension, np.exp(-_LARGEST_LOG_CONTRAST)))
    both = rows + min_pts
    ratios = rows * np.log(rows / volume) - both * np.log(both / (volume + min_pts))
    return float(ratios[fewest - 1 :].max())
