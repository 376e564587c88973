"""Deep neighbour lists. Keeping thousands of entries sorted is slow, so they are only selected."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_int, helper
from densweep.engine.distances.screen import screen
from densweep.engine.tree.kd_tree import (
    Tree,
    distances_to,
    is_leaf,
    leaf_at,
    new_stack,
    next_leaf,
    push_surroundings,
    span,
)
from densweep.engine.tree.neighbors import Lists, empty_lists
from densweep.engine.tree.resolution import Resolution, round_down

_NO_FLOOR = np.empty(0)


class _Found(NamedTuple):
    """For each row of a leaf: room for twice its list, and how much of that is taken."""

    distances: np.ndarray
    positions: np.ndarray
    taken: np.ndarray
    radius: np.ndarray


def selected_lists(
    tree: Tree,
    top: int,
    min_pts: Sequence[int],
    reach: np.ndarray,
    resolution: Resolution,
    cancelled: np.ndarray,
    floor: np.ndarray = _NO_FLOOR,
) -> Lists:
    """For the rows under `top`, the neighbours nearer than their `reach`, which is padded.

    The lists are in order only so far that each MinPts finds its core distance at its rank, and
    every nearer entry before the first that is not nearer. The rest may be left unwritten.
    A position is listed no nearer than its `floor`, which is padded too.
    """
    ranks = np.array(sorted(min_pts, reverse=True)) - 2
    lists, shape = empty_lists(*span(tree, top), ranks[0] + 1), (lanes.WIDTH, 2 * ranks[0] + 2)
    found = _Found(
        np.empty(shape),
        np.empty(shape, np.uint32),
        np.empty(lanes.WIDTH, np.int64),
        np.empty(lanes.WIDTH),
    )
    _collect(tree, top, ranks, reach, floor, resolution, lists, found, new_stack(tree), cancelled)
    return lists


@Kernel
def _collect(
    tree: Tree,
    top: int,
    ranks: np.ndarray,
    reach: np.ndarray,
    floor: np.ndarray,
    resolution: Resolution,
    lists: Lists,
    found: _Found,
    stack: np.ndarray,
    cancelled: np.ndarray,
) -> None:
    for home in range(top, tree.after[top]):
        if not is_leaf(tree, home):
            continue
        queries = leaf_at(tree, home)
        found.taken[:] = 0
        radius = lanes.where(queries.occupied, lanes.load(reach, queries.start), 0.0)
        waiting = 0 if cancelled[0] else push_surroundings(tree, as_int(0), home, stack)
        while waiting:
            leaf, waiting = next_leaf(tree, queries, radius, stack, waiting)
            unseen = screen(tree, queries, leaf, radius)
            if len(floor):
                unseen &= lanes.load(floor, leaf.start) < resolution.beyond
            while unseen:
                lane, unseen = lanes.first_lane(unseen), unseen & unseen - 1
                distances = round_down(resolution, distances_to(tree, queries, leaf, lane))
                if len(floor):
                    distances = lanes.larger(distances, floor[leaf.start + lane])
                nearer = (distances < radius) & ~((leaf.start == queries.start) << lane)
                if nearer:
                    lanes.store(found.radius, 0, radius)
                    if _append(found, nearer, distances, leaf.start + lane, ranks[0]):
                        radius = lanes.load(found.radius, 0)
        for query in range(queries.size):
            _write(found, query, ranks, resolution.beyond, lists, queries.start + query)


@helper
def _append(found: _Found, nearer: int, distances: lanes.Lanes, position: int, last: int) -> bool:
    """A full row drops its further half. Return whether that has narrowed a radius."""
    has_narrowed = False
    while nearer:
        query, nearer = lanes.first_lane(nearer), nearer & nearer - 1
        count = found.taken[query]
        found.distances[query, count] = lanes.lane(distances, query)
        found.positions[query, count] = position
        found.taken[query] = count + 1
        if count == 2 * last + 1:
            _select(found.distances[query], found.positions[query], count + 1, last)
            found.taken[query], found.radius[query] = last + 1, found.distances[query, last]
            has_narrowed = True
    return has_narrowed


@helper
def _write(
    found: _Found, query: int, ranks: np.ndarray, beyond: float, lists: Lists, position: int
) -> None:
    distances, positions, count = found.distances[query], found.positions[query], found.taken[query]
    line, kept = position - lists.start, min(count, ranks[0] + 1)
    for rank in ranks:
        if rank < count:
            count = _select(distances, positions, count, rank)
        elif rank >= kept:
            lists.distances[line, rank] = beyond
    for rank in range(kept):
        lists.distances[line, rank], lists.positions[line, rank] = distances[rank], positions[rank]
    if kept <= ranks[0]:
        lists.distances[line, kept] = beyond


@helper
def _select(distances: np.ndarray, positions: np.ndarray, stop: int, rank: int) -> int:
    """Quickselect: the nearer entries, then those equal to the one at `rank`, then the rest.

    Return how many are nearer.
    """
    start = 0
    while True:
        pivot = distances[(start + stop) // 2]
        nearer = _move_forward(distances, positions, start, stop, pivot, False)
        if rank < nearer:
            stop = nearer
            continue
        start = _move_forward(distances, positions, nearer, stop, pivot, True)
        if rank < start:
            return nearer


@helper
def _move_forward(
    distances: np.ndarray,
    positions: np.ndarray,
    start: int,
    stop: int,
    pivot: float,
    or_equal: bool,
) -> int:
    """Move the entries below the pivot to the front, without branching. Return where they end."""
    for at in range(start, stop):
        distance = distances[at]
        distances[at], distances[start] = distances[start], distance
        positions[at], positions[start] = positions[start], positions[at]
        start += (distance < pivot) | (or_equal & (distance == pivot))
    return start
