"""The graph that joins each row to its nearest neighbours, and the gaps between its islands."""

from bisect import bisect_left

import numpy as np
from scipy.sparse import csr_array

from densweep.engine.linking.index import Index
from densweep.methods.hierarchical.bisection import components
from densweep.methods.shared.checks import require_moderate

_STEEPNESS = 4  # gentler weights let a trail of noise hold two clusters together
_WIDEST_RATIO = 1e30  # of an edge's length to the usual one, so that weights and sums stay finite


def neighbor_graph(index: Index, copies: np.ndarray) -> csr_array:
    """A symmetric graph of similarities, for rows that each stand for so many `copies`.

    An edge's length is the mean of its distance and of both rows' mean distances to their
    neighbours, so that two rows that are close by chance do not outweigh all others. An edge
    counts twice if each row lists the other, and once for each pair of copies.
    """
    distances = index.units.true_distance(index.lists.distances)
    require_moderate(distances.max())
    spacing = distances.mean(axis=1) / 3
    lengths = (distances / 3 + spacing[:, None] + spacing[index.lists.positions]).ravel()
    with np.errstate(over="ignore"):
        lengths /= np.median(lengths[lengths > 0]) if lengths.any() else 1.0
    weights = np.clip(lengths, 1 / _WIDEST_RATIO, _WIDEST_RATIO) ** -_STEEPNESS
    starts = np.repeat(index.order, distances.shape[1])
    ends = index.order[index.lists.positions.ravel()]
    weights *= copies[starts] * copies[ends]
    listed = csr_array((weights, (starts, ends)), (len(copies), len(copies)))
    return listed + listed.T


def join_islands(islands: np.ndarray, index: Index, k: int) -> np.ndarray:
    """Each row's group, after the narrowest gaps between `k` or more islands have been closed."""
    count, heights = islands.max() + 1, index.spanning.distances.ravel()
    starts, ends = islands[index.order], islands[index.order[index.spanning.positions.ravel()]]
    levels = [*np.unique(heights[starts != ends]), np.inf]

    def groups_below(level: float) -> np.ndarray:
        closed = heights < level
        bridges = csr_array((np.ones(closed.sum()), (starts[closed], ends[closed])), (count, count))
        return components(bridges + bridges.T)

    too_wide = bisect_left(levels, True, key=lambda level: groups_below(level).max() + 1 < k)
    groups = groups_below(levels[too_wide - 1])
    wider = groups_below(levels[too_wide]) if too_wide < len(levels) else np.zeros_like(groups)
    # The next gaps are equally wide, and closing them all would leave too few groups.
    leaders = groups[np.unique(wider, return_index=True)[1]][wider]
    closing = np.unique(groups[groups != leaders])[: groups.max() + 1 - k]
    return np.where(np.isin(groups, closing), leaders, groups)[islands]
