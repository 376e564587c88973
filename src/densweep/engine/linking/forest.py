"""A union-find that remembers at which eps each link appears.

At a given eps, follow a row's parents while the link's height is at most eps. Two core rows are in
one cluster exactly when they arrive at the same row. Edges may be linked in any order, so nothing
is ever sorted. This is the triplet merge tree of Smirnov and Morozov (2017).

A parent is always *elder* than its child: it becomes core at an eps no larger.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_position, helper
from densweep.engine.tree.neighbors import Lists
from densweep.engine.workers import Workers


class Forest(NamedTuple):
    core: np.ndarray  # the least eps at which each position is core
    parent: np.ndarray
    height: np.ndarray  # `beyond` for a position with no parent
    beyond: float


def unlinked_forest(core: np.ndarray, beyond: float) -> Forest:
    rows = len(core)
    forest = Forest(lanes.padded(rows), lanes.padded(rows, np.uint32), lanes.padded(rows), beyond)
    forest.core[:], forest.parent[:], forest.height[:] = (
        core,
        np.arange(rows, dtype=np.uint32),
        beyond,
    )
    return forest


def copy_of(forest: Forest) -> Forest:
    copy = unlinked_forest(forest.core, forest.beyond)
    copy.parent[:], copy.height[:] = forest.parent, forest.height
    return copy


def as_lists(forest: Forest) -> Lists:
    """One link for each position. Linking these into another forest connects the same rows."""
    return Lists(0, forest.parent.reshape(-1, 1), forest.height.reshape(-1, 1))


@helper
def is_elder(forest: Forest, one: int, other: int) -> bool:
    if forest.core[one] != forest.core[other]:
        return forest.core[one] < forest.core[other]
    # A scrambled order among equals keeps paths short, however the rows are sorted.
    return (int(one) * 2654435761) & 0xFFFFFFFF < (int(other) * 2654435761) & 0xFFFFFFFF


@helper
def _step_up(forest: Forest, position: int) -> int:
    """The parent. Also skips it for next time, if it merges no later than the position does."""
    parent = forest.parent[position]
    if forest.height[parent] <= forest.height[position]:
        forest.parent[position] = forest.parent[parent]
    return parent


@helper
def eldest(forest: Forest, position: int, eps: float) -> int:
    """The row that stands for the position's cluster at `eps`, which is below `beyond`."""
    while forest.height[position] <= eps:
        position = _step_up(forest, position)
    return position


@helper
def merge_height(forest: Forest, one: int, other: int) -> float:
    """The least eps at which the links so far connect two positions."""
    height = 0.0
    while one != other and height < forest.beyond:
        if forest.height[one] > forest.height[other]:
            one, other = other, one
        height = max(height, forest.height[one])
        one = _step_up(forest, one)
    return height


@helper
def link(forest: Forest, one: int, other: int, height: float) -> None:
    """Connect two positions from `height` up. Both must be core at that height."""
    while height < forest.beyond:
        one, other = eldest(forest, one, height), eldest(forest, other, height)
        if one == other:
            return
        if is_elder(forest, one, other):
            one, other = other, one
        # The new link displaces a higher one, which is linked again further up.
        old_parent, old_height = forest.parent[one], forest.height[one]
        forest.parent[one], forest.height[one] = other, height
        one, height = old_parent, old_height


def link_all(forest: Forest, sources: list[Lists], workers: Workers) -> None:
    """Link every listed pair into a forest that has no links yet."""

    def link_range(bounds: tuple[int, int], inside: bool = True) -> None:
        for lists in sources:
            link_lists(forest, lists, *bounds, inside)

    ranges = workers.ranges(len(forest.core))
    workers.map("Linking rows", link_range, ranges)
    if len(ranges) > 1:
        for bounds in ranges:
            link_range(bounds, inside=False)


@Kernel
def link_lists(forest: Forest, lists: Lists, start: int, stop: int, inside: bool) -> None:
    """Link the positions in a range to their listed neighbours inside it, or else outside it.

    Threads can link inside separate ranges at once, as long as no link has left a range yet.
    """
    for position in range(start, stop):
        core = forest.core[position]
        if core >= forest.beyond:
            continue
        for rank in range(lists.positions.shape[1]):
            other = lists.positions[position, rank]
            if ((start <= other) & (other < stop)) == inside:
                height = max(core, forest.core[other], lists.distances[position, rank])
                link(forest, as_position(position), other, height)
