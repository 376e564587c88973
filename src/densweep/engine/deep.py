"""Hierarchies for a MinPts so large that the neighbour lists are searched twice, not stored."""

from collections.abc import Sequence

import numpy as np

from densweep.engine.bridges import complete_forest
from densweep.engine.condense import Claims, Condenser
from densweep.engine.forest import unlinked_forest
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.neighbors import find_lists, lists_under
from densweep.engine.resolution import Resolution
from densweep.engine.tree import Tree, span, subtrees
from densweep.engine.workers import Workers

_SEED_DEPTH = 8
_ENTRIES_AT_ONCE = 1_000_000  # for each thread


def deep_hierarchies(
    tree: Tree, min_pts: Sequence[int], resolution: Resolution, workers: Workers
) -> dict[int, Hierarchy]:
    rows, depth = len(tree.order), max(min_pts) - 1
    parts = subtrees(tree, min(_ENTRIES_AT_ONCE // depth, workers.share(rows)))
    core = np.empty((len(min_pts), rows))

    def measure(top: int) -> None:
        lists = lists_under(tree, top, resolution, depth, workers.cancelled)
        core[:, slice(*span(tree, top))] = [lists.core_distances(each) for each in min_pts]

    workers.map("Finding core distances", measure, parts)

    seeds = find_lists(tree, _SEED_DEPTH, resolution, workers)
    condensers = []
    for distances in core:
        forest = unlinked_forest(distances, resolution.beyond)
        complete_forest(tree, forest, seeds, resolution, workers)
        condensers.append(Condenser(forest, tree.order))

    def place(top: int) -> list[Claims]:
        lists = lists_under(tree, top, resolution, depth, workers.cancelled)
        return [condenser.place(lists) for condenser in condensers]

    placed = workers.map("Placing border rows", place, parts)
    return {
        each: condensers[at].finish([claims[at] for claims in placed], tree.units)
        for at, each in enumerate(min_pts)
    }
