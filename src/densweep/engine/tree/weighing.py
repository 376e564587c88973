"""Neighbour lists under weights. A row is core once it and its nearest rows weigh MinPts.

How deep a list must be then differs from row to row. All `weights` here are by position.
"""

from collections.abc import Callable, Iterator

import numpy as np

from densweep.engine.compiling.jit import Kernel
from densweep.engine.tree.kd_tree import Tree, children, is_leaf, span
from densweep.engine.tree.neighbors import Lists

ENTRIES_AT_ONCE = 1_000_000  # of lists that are not stored, for each thread
_MARGIN = 1.25  # on a depth that is a guess; a wrong one costs time, and changes no label


def enough_for(min_pts: float) -> float:
    """Ten weights of 0.1 must count as 1, in whichever order they are added."""
    return min_pts * (1 - 1e-13)


def safe_depth(weights: np.ndarray, min_pts: int) -> int:
    """A depth at which every list is likely, or even certain, to weigh enough."""
    likely = np.ceil(_run_lengths(weights, min_pts).max() * _MARGIN) + 1
    with np.errstate(divide="ignore", over="ignore"):
        certain = np.ceil(min_pts / abs(weights.min())) - 1
    return int(min(likely, certain, len(weights)))


def usual_depth(weights: np.ndarray, min_pts: int) -> int:
    """A first try, for lists that can grow."""
    return int(np.ceil(np.median(_run_lengths(weights, min_pts)[weights > 0]) * _MARGIN))


def _run_lengths(weights: np.ndarray, min_pts: int) -> np.ndarray:
    """How many positions in a row weigh enough. They lie close together, as neighbours do."""
    totals = np.append(0.0, np.minimum(weights, min_pts).cumsum())
    ends = np.searchsorted(totals, totals[:-1] + min_pts)
    return ends - np.arange(len(weights))


def weighted_core_distances(
    lists: Lists, weights: np.ndarray, min_pts: int, beyond: float
) -> np.ndarray:
    """From lists that are in order. NaN for a row whose list is full, but weighs too little."""
    core = np.empty(len(lists.positions))
    _add_up(lists, weights, enough_for(min_pts), beyond, core)
    return core


@Kernel
def _add_up(
    lists: Lists, weights: np.ndarray, enough: float, beyond: float, core: np.ndarray
) -> None:
    for line in range(len(core)):
        total, distance = weights[lists.start + line], 0.0
        for rank in range(lists.positions.shape[1]):
            if total >= enough or distance >= beyond:
                break
            total += weights[lists.positions[line, rank]]
            distance = lists.distances[line, rank]
        core[line] = distance if total >= enough or distance >= beyond else np.nan


def growing_lists(
    tree: Tree,
    top: int,
    depth: int,
    select: Callable[[int, int], Lists],
    is_deep_enough: Callable[[Lists], bool],
) -> Iterator[Lists]:
    """Piece by piece, `select(node, depth)` for the rows under `top`, as deep as each needs."""
    pending = [(top, depth)]
    while pending:
        node, depth = pending.pop()
        start, stop = span(tree, node)
        if (stop - start) * depth > ENTRIES_AT_ONCE and not is_leaf(tree, node):
            pending += [(int(child), depth) for child in reversed(children(tree, node))]
        elif is_deep_enough(lists := select(node, depth)):
            yield lists
        else:
            pending.append((node, 2 * depth))


def in_order(lists: Lists, beyond: float) -> Lists:
    """Sort selected lists, in which all entries after the first unused one are unwritten."""
    is_unused = np.logical_or.accumulate(lists.distances >= beyond, axis=1)
    lists.distances[is_unused], lists.positions[is_unused] = beyond, lists.start
    ranks = lists.distances.argsort(axis=1)
    positions = np.take_along_axis(lists.positions, ranks, axis=1)
    return Lists(lists.start, positions, np.take_along_axis(lists.distances, ranks, axis=1))
