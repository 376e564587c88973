"""Hierarchies for a MinPts so large that the neighbour lists are never all stored."""

from collections.abc import Sequence

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.linking.bridges import complete_forest
from densweep.engine.linking.condense import Claims, Condenser
from densweep.engine.linking.forest import unlinked_forest
from densweep.engine.tree.kd_tree import Tree, span, subtrees
from densweep.engine.tree.neighbors import find_lists
from densweep.engine.tree.resolution import Resolution
from densweep.engine.tree.selection import selected_lists
from densweep.engine.tree.within import weighs_enough
from densweep.engine.workers import Workers

_SEED_DEPTH = 8
_MOST_COUNTED_CELLS = 36  # with more, one search for the distances beats a count for each cell
_ENTRIES_AT_ONCE = 1_000_000  # for each thread


def deep_hierarchies(
    tree: Tree, min_pts: Sequence[int], resolution: Resolution, workers: Workers
) -> dict[int, Hierarchy]:
    rows, depth = len(tree.order), max(min_pts) - 1
    tops = subtrees(tree, min(_ENTRIES_AT_ONCE // depth, workers.share(rows)))
    reach = lanes.padded(rows)
    if 0 < len(resolution.steps) * len(min_pts) <= _MOST_COUNTED_CELLS:
        core = np.array([_core_by_counting(tree, each, resolution, workers) for each in min_pts])
    else:
        core, reach[:] = np.empty((len(min_pts), rows)), resolution.beyond

        def measure(top: int) -> None:
            lists = selected_lists(tree, top, min_pts, reach, resolution, workers.cancelled)
            core[:, slice(*span(tree, top))] = [lists.core_distances(each) for each in min_pts]

        workers.map("Finding core distances", measure, tops)
    reach[:] = core.max(axis=0)  # a border row's neighbours are nearer than its core distance

    seeds = find_lists(tree, _SEED_DEPTH, resolution, workers)
    condensers = []
    for distances in core:
        forest = unlinked_forest(distances, resolution.beyond)
        complete_forest(tree, forest, seeds, resolution, workers)
        condensers.append(Condenser(forest, tree.order))

    def place(top: int) -> list[Claims]:
        lists = selected_lists(tree, top, min_pts, reach, resolution, workers.cancelled)
        return [condenser.place(lists) for condenser in condensers]

    placed = workers.map("Placing border rows", place, tops)
    return {
        each: condensers[at].finish([claims[at] for claims in placed], tree.units)
        for at, each in enumerate(min_pts)
    }


def _core_by_counting(
    tree: Tree, min_pts: int, resolution: Resolution, workers: Workers
) -> np.ndarray:
    """Core distances rounded down: the last eps step below which a row has too few neighbours."""
    core, ones = np.zeros(len(tree.order)), np.ones(len(tree.order))
    is_core = np.zeros(len(core), np.bool_)
    for step in resolution.steps.tolist():
        is_core = weighs_enough(tree, ones, float(min_pts), step, workers, known=is_core)
        core[~is_core] = step
    return core
