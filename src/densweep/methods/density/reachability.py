"""OPTICS's order of the rows, with the distance at which each is reached.

The reachability distance from a visited row to another is max(its core distance, their distance).
The row with the least is visited next. Ties go to the lowest row, and to its earliest predecessor.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.distances.matrix import row_blocks
from densweep.engine.distances.sketch import with_sketch
from densweep.engine.memory import require_memory, search_bytes
from densweep.engine.metrics import Points
from densweep.engine.search import LARGEST_LISTED_MIN_PTS
from densweep.engine.source import Source
from densweep.engine.tree.kd_tree import Tree, build_tree, subtrees
from densweep.engine.tree.neighbors import find_lists
from densweep.engine.tree.resolution import EVERY_EPS, Resolution
from densweep.engine.tree.selection import selected_lists
from densweep.engine.workers import Workers
from densweep.methods.density.seed_list import NOBODY, visit_rows

_ENTRIES_AT_ONCE = 1_000_000  # of deep neighbour lists, for each thread


class Reachability(NamedTuple):
    ordering: np.ndarray  # the rows as they were visited; the rest are by row
    reachability: np.ndarray  # infinite if no earlier row reaches it within max_eps
    core_distances: np.ndarray  # infinite if above max_eps
    predecessor: np.ndarray  # the row that it was reached from, or -1


def order_rows(source: Source, min_pts: int, max_eps: float, workers: Workers) -> Reachability:
    if isinstance(source, np.ndarray):
        return _from_matrix(source, min_pts, max_eps)
    return _from_points(source, min_pts, max_eps, workers)


def _from_matrix(matrix: np.ndarray, min_pts: int, max_eps: float) -> Reachability:
    rows = len(matrix)
    core, reach = np.full((2, rows), np.inf)
    for block in row_blocks(rows, rows) if min_pts <= rows else ():
        distances = matrix[block].astype(np.float64)
        np.fill_diagonal(distances[:, block], 0.0)
        core[block] = np.partition(distances, min_pts - 1)[:, min_pts - 1]
    core[core > max_eps] = np.inf

    ordering, predecessor = np.empty(rows, np.intp), np.full(rows, NOBODY)
    waiting = np.arange(rows)
    for step in range(rows):
        at = reach[waiting].argmin()
        ordering[step] = row = waiting[at]
        waiting = np.delete(waiting, at)
        from_row = np.maximum(matrix[row].take(waiting), core[row])
        taken = np.flatnonzero((from_row < reach[waiting]) & (from_row <= max_eps))
        reach[waiting[taken]], predecessor[waiting[taken]] = from_row[taken], row
    return Reachability(ordering, reach, core, predecessor)


def _from_points(points: Points, min_pts: int, max_eps: float, workers: Workers) -> Reachability:
    rows, width = points.values.shape
    require_memory(
        search_bytes(rows, width, min(min_pts, LARGEST_LISTED_MIN_PTS), 2),
        f"OPTICS on {rows:,} rows",
    )
    tree = build_tree(with_sketch(points, workers), workers)
    beyond = Resolution.for_eps([max_eps], tree.units).beyond if max_eps < np.inf else np.inf
    core = _core_distances(tree, min_pts, EVERY_EPS._replace(beyond=beyond), workers)
    visits = visit_rows(tree, core, max_eps, workers)
    position = np.argsort(tree.order)

    def by_row(reduced: np.ndarray) -> np.ndarray:
        return tree.units.true_distance(np.where(reduced < beyond, reduced, np.inf))[position]

    return Reachability(
        visits.ordering, by_row(visits.reach), by_row(core), visits.predecessor[position]
    )


def _core_distances(
    tree: Tree, min_pts: int, resolution: Resolution, workers: Workers
) -> np.ndarray:
    """Reduced, and by position."""
    rows = len(tree.order)
    if min_pts == 1 or min_pts > rows:
        return np.full(rows, 0.0 if min_pts == 1 else resolution.beyond)
    if min_pts <= LARGEST_LISTED_MIN_PTS:
        return find_lists(tree, min_pts - 1, resolution, workers).core_distances(min_pts).copy()
    radius = lanes.padded(rows)
    radius[:] = resolution.beyond

    def measure(top: int) -> np.ndarray:
        lists = selected_lists(tree, top, [min_pts], radius, resolution, workers.cancelled)
        return lists.core_distances(min_pts).copy()

    tops = subtrees(tree, min(_ENTRIES_AT_ONCE // min_pts, workers.share(rows)))
    return np.concatenate(workers.map("Finding core distances", measure, tops))
