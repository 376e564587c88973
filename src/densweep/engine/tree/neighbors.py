"""Each row's nearest other rows."""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_int, helper
from densweep.engine.compiling.lanes import WIDTH, Lanes
from densweep.engine.distances.screen import screen
from densweep.engine.tree.kd_tree import (
    Leaf,
    Tree,
    distances_to,
    gaps_to,
    is_leaf,
    leaf_at,
    new_stack,
    push_children,
    push_surroundings,
    subtrees,
)
from densweep.engine.tree.resolution import Resolution, round_down
from densweep.engine.tree.splitting import PACKED_ROWS
from densweep.engine.workers import Workers

_BRANCHLESS_RANKS = 8


class Lists(NamedTuple):
    """Neighbours, nearest first, of the positions from `start` on.

    A list holds every row nearer than its last entry. Unused entries are at distance `beyond`.
    """

    start: int
    positions: np.ndarray
    distances: np.ndarray

    def between(self, start: int, stop: int) -> "Lists":
        lines = slice(start - self.start, stop - self.start)
        return Lists(start, self.positions[lines], self.distances[lines])

    def core_distances(self, min_pts: int) -> np.ndarray:
        """MinPts counts the row itself."""
        return self.distances[:, min_pts - 2] if min_pts > 1 else np.zeros(len(self.distances))


def find_lists(tree: Tree, depth: int, resolution: Resolution, workers: Workers) -> Lists:
    rows = len(tree.order)
    lists = empty_lists(0, rows, depth)
    workers.map(
        "Finding neighbours",
        lambda top: _fill_lists(tree, top, resolution, lists, workers.cancelled),
        subtrees(tree, workers.share(rows) // 8),
    )
    return lists


def empty_lists(start: int, stop: int, depth: int) -> Lists:
    shape = (stop - start, depth)
    return Lists(int(start), np.empty(shape, np.uint32), np.empty(shape))


def _fill_lists(
    tree: Tree, top: int, resolution: Resolution, lists: Lists, cancelled: np.ndarray
) -> None:
    # A wide table does not fit the cache, so several leaves share each visit to a node.
    batch_rows = PACKED_ROWS if tree.measure.sketched else WIDTH
    nodes = 2 * batch_rows // WIDTH - 1  # packed subtrees have full leaves
    distances, positions = np.empty((2, nodes, lists.positions.shape[1] * WIDTH))
    found = _Ranking(distances, positions, np.empty((nodes, WIDTH)))
    _search(tree, top, batch_rows, resolution, lists, found, new_stack(tree), cancelled)


class _Ranking(NamedTuple):
    """The lists of a leaf while they grow: for each rank, one lane for each row."""

    distances: np.ndarray
    positions: np.ndarray
    radius: np.ndarray  # only a row nearer than this can still change a list


@Kernel
def _search(
    tree: Tree,
    top: int,
    batch_rows: int,
    resolution: Resolution,
    lists: Lists,
    rankings: _Ranking,
    stack: np.ndarray,
    cancelled: np.ndarray,
) -> None:
    """Take the subtrees of at most `batch_rows` rows in turn, and walk the tree once for each."""
    subtree = top
    while subtree < tree.after[top] and not cancelled[0]:
        if leaf_at(tree, subtree).size > batch_rows:
            subtree += 1
            continue
        members = range(subtree, tree.after[subtree])
        for home in members:
            _reset(_ranking(rankings, home - subtree), leaf_at(tree, home), resolution.beyond)
        seen, waiting = 0, push_surroundings(tree, as_int(0), subtree, stack)
        while waiting:
            waiting -= 1
            node = stack[waiting]
            for home in members:
                queries, found = leaf_at(tree, home), _ranking(rankings, home - subtree)
                radius = lanes.load(found.radius, 0)
                if not is_leaf(tree, home) or not gaps_to(tree, queries, node) < radius:
                    continue
                if not is_leaf(tree, node):
                    waiting = push_children(tree, queries, node, stack, waiting)
                    break
                radius = _scan(tree, queries, leaf_at(tree, node), radius, found, seen)
                lanes.store(found.radius, 0, round_down(resolution, radius))
            seen += leaf_at(tree, node).size if is_leaf(tree, node) else 0
        for home in members:
            if is_leaf(tree, home):
                _write(_ranking(rankings, home - subtree), leaf_at(tree, home), resolution, lists)
        subtree = as_int(tree.after[subtree])


@helper
def _ranking(rankings: _Ranking, at: int) -> _Ranking:
    return _Ranking(rankings.distances[at], rankings.positions[at], rankings.radius[at])


@helper
def _reset(found: _Ranking, queries: Leaf, beyond: float) -> None:
    for at in range(0, len(found.distances), WIDTH):
        lanes.store(found.distances, at, beyond)
        lanes.store(found.positions, at, queries.start)
    lanes.store(found.radius, 0, lanes.where(queries.occupied, beyond, 0.0))


@helper
def _scan(
    tree: Tree, queries: Leaf, leaf: Leaf, radius: Lanes, found: _Ranking, seen: int
) -> Lanes:
    """Measure a leaf's rows from the queries, which have `seen` at most so many before."""
    last = len(found.distances) // WIDTH - 1
    unseen = screen(tree, queries, leaf, radius)
    while unseen:
        lane, unseen = lanes.first_lane(unseen), unseen & unseen - 1
        distances = distances_to(tree, queries, leaf, lane)
        nearer = (distances < radius) & ~((leaf.start == queries.start) << lane)
        if nearer:
            distances = lanes.where(nearer, distances, np.inf)
            _insert(found, min(seen + lane, last), distances, leaf.start + lane)
            radius = lanes.smaller(radius, lanes.load(found.distances, last * WIDTH))
    return radius


@helper
def _insert(found: _Ranking, last: int, distances: Lanes, position: int) -> None:
    """One step of insertion sort in every lane. Ranks after `last` are still unused."""
    at = last * WIDTH
    here, here_position = lanes.load(found.distances, at), lanes.load(found.positions, at)
    displaces = distances < here
    for rank in range(last, 0, -1):
        at = rank * WIDTH
        before = lanes.load(found.distances, at - WIDTH)
        before_position = lanes.load(found.positions, at - WIDTH)
        shifts = distances < before
        lanes.store(found.distances, at, lanes.larger(before, lanes.smaller(distances, here)))
        here_position = lanes.where(displaces, position, here_position)
        lanes.store(found.positions, at, lanes.where(shifts, before_position, here_position))
        if rank > _BRANCHLESS_RANKS and not shifts:
            return
        here, here_position, displaces = before, before_position, shifts
    lanes.store(found.distances, 0, lanes.smaller(distances, here))
    lanes.store(found.positions, 0, lanes.where(displaces, position, here_position))


@helper
def _write(found: _Ranking, queries: Leaf, resolution: Resolution, lists: Lists) -> None:
    depth = lists.positions.shape[1]
    for at in range(0, depth * WIDTH, WIDTH):
        lanes.store(found.distances, at, round_down(resolution, lanes.load(found.distances, at)))
    for lane in range(queries.size):
        line = queries.start - lists.start + lane
        for rank in range(depth):
            lists.distances[line, rank] = found.distances[rank * WIDTH + lane]
            lists.positions[line, rank] = found.positions[rank * WIDTH + lane]
