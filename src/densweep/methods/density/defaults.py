"""The sizes that OPTICS and HDBSCAN use when the caller gives none, and their row limit."""

import math

import numpy as np

from densweep.engine.settings import require_whole
from densweep.methods.shared.budget import affordable_pairs, study_rows
from densweep.methods.shared.method import Data

_LARGEST_CRUMB = 0.1  # of the rows; a larger pile of equal rows is a cluster in its own right
_GAIN_FROM_THE_TREE = {1: 15, 2: 15, 3: 8, 4: 4}  # by width; in more columns it may skip no pair


def min_pts_for(rows: int, min_pts: int | None, min_cluster_size: int | None) -> int:
    """As given, or else enough to smooth out the chance gaps among so many rows."""
    if min_pts is None:
        return int(max(2, min(round(1.5 * math.log(rows)), min_cluster_size or rows)))
    require_whole(min_pts, "min_pts", 1)
    return int(min_pts)


def least_cluster_size(rows: int, min_pts: int, piles: np.ndarray) -> int:
    """`piles` are the sizes of the clusters at eps 0.

    They are infinitely dense, so each value of a rounded table would otherwise be a cluster.
    """
    crumb = int(piles[piles <= _LARGEST_CRUMB * rows].max(initial=1))
    return max(min_pts, round(math.sqrt(rows) / 2), crumb + 1)


def searchable_rows(data: Data, passes: int) -> int:
    """For a study, and a method that at worst measures all pairs so many times."""
    rows = math.sqrt(affordable_pairs(data) / passes) * _GAIN_FROM_THE_TREE.get(data.width, 1)
    return study_rows(data, round(rows, -3))
