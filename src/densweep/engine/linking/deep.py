"""Hierarchies for a MinPts so large that the neighbour lists are never all stored."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.linking.bridges import complete_forest
from densweep.engine.linking.condense import Claims, Condenser
from densweep.engine.linking.forest import unlinked_forest
from densweep.engine.tree.kd_tree import Tree, subtrees
from densweep.engine.tree.neighbors import Lists, find_lists
from densweep.engine.tree.resolution import Resolution
from densweep.engine.tree.selection import selected_lists
from densweep.engine.tree.weighing import (
    ENTRIES_AT_ONCE,
    enough_for,
    growing_lists,
    in_order,
    usual_depth,
    weighted_core_distances,
)
from densweep.engine.tree.within import weighs_enough
from densweep.engine.workers import Workers

_SEED_DEPTH = 8
_MOST_COUNTED_CELLS = 36  # with more, one search for the distances beats a count for each cell


def deep_hierarchies(
    tree: Tree,
    min_pts: Sequence[int],
    resolution: Resolution,
    workers: Workers,
    weights: np.ndarray | None = None,
) -> dict[int, Hierarchy]:
    """`weights` are by position."""
    rows, most = len(tree.order), max(min_pts)
    depth = most - 1 if weights is None else usual_depth(weights, most)
    tops = subtrees(tree, min(ENTRIES_AT_ONCE // depth, workers.share(rows)))
    reach, floor, beyond = lanes.padded(rows), lanes.padded(rows), resolution.beyond

    def select(node: int, depth: int) -> Lists:
        lists = selected_lists(tree, node, [depth + 1], reach, resolution, workers.cancelled, floor)
        return in_order(lists, beyond)

    def lists_under(top: int, is_deep_enough: Callable[[Lists], bool]) -> Iterable[Lists]:
        if weights is None:
            return [selected_lists(tree, top, min_pts, reach, resolution, workers.cancelled)]
        return growing_lists(tree, top, depth, select, is_deep_enough)

    def core_distances(lists: Lists, min_pts: int) -> np.ndarray:
        if weights is None:
            return lists.core_distances(min_pts)
        return weighted_core_distances(lists, weights, min_pts, beyond)

    def weigh_enough(lists: Lists) -> bool:
        return not np.isnan(core_distances(lists, most)).any()

    def have_room(lists: Lists) -> bool:
        return bool((lists.distances[:, -1] >= beyond).all())

    counted = np.ones(rows) if weights is None else weights
    if 0 < len(resolution.steps) * len(min_pts) <= _MOST_COUNTED_CELLS:
        core = np.array(
            [_core_by_counting(tree, counted, each, resolution, workers) for each in min_pts]
        )
    else:
        core, reach[:], floor[counted == 0] = np.empty((len(min_pts), rows)), beyond, beyond

        def measure(top: int) -> None:
            for lists in lists_under(top, weigh_enough):
                listed = slice(lists.start, lists.start + len(lists.positions))
                core[:, listed] = [core_distances(lists, each) for each in min_pts]

        workers.map("Finding core distances", measure, tops)
    # A row can be claimed until it is core itself, and only by a row that is core already.
    reach[:], floor[:] = core.max(axis=0), core.min(axis=0)

    seeds = find_lists(tree, _SEED_DEPTH, resolution, workers)
    condensers = []
    for distances in core:
        forest = unlinked_forest(distances, beyond)
        complete_forest(tree, forest, seeds, resolution, workers)
        condensers.append(Condenser(forest, tree.order))

    def place(top: int) -> list[list[Claims]]:
        pieces = lists_under(top, have_room)
        return [[each.place(lists) for each in condensers] for lists in pieces]

    placed = [claims for part in workers.map("Placing border rows", place, tops) for claims in part]
    return {
        each: condensers[at].finish([claims[at] for claims in placed], tree.units)
        for at, each in enumerate(min_pts)
    }


def _core_by_counting(
    tree: Tree, weights: np.ndarray, min_pts: int, resolution: Resolution, workers: Workers
) -> np.ndarray:
    """Core distances rounded down: the last eps step below which a row has too few neighbours."""
    core, enough = np.zeros(len(tree.order)), enough_for(min_pts)
    is_core = np.zeros(len(core), np.bool_)
    for step in resolution.steps.tolist():
        is_core = weighs_enough(tree, weights, enough, step, workers, known=is_core)
        core[~is_core] = step
    return core
