"""The neighbour index: the one search from which the hierarchy of each smaller MinPts follows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from densweep.engine.distances.formulas import Units
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.linking.bridges import complete_forest
from densweep.engine.linking.condense import condense
from densweep.engine.linking.forest import as_lists, link_all, unlinked_forest
from densweep.engine.tree.kd_tree import Tree
from densweep.engine.tree.neighbors import Lists, find_lists
from densweep.engine.tree.resolution import Resolution
from densweep.engine.tree.weighing import weighted_core_distances
from densweep.engine.workers import Workers


class Index(NamedTuple):
    """Neighbour lists of some depth, and a spanning forest for MinPts = depth + 1.

    A pair within eps that is in neither row's list has two rows that are core even at that
    MinPts, so the forest connects them. Lists and forest thus hold the links of any smaller MinPts.
    The index knows no weights: it serves any under which every row is core by the end of its list.
    """

    order: np.ndarray  # position -> row
    lists: Lists
    spanning: Lists  # one link for each position
    beyond: float
    units: Units


def index_from_tree(tree: Tree, depth: int, resolution: Resolution, workers: Workers) -> Index:
    lists = find_lists(tree, depth, resolution, workers)
    forest = unlinked_forest(lists.core_distances(depth + 1), resolution.beyond)
    complete_forest(tree, forest, lists, resolution, workers)
    return Index(tree.order, lists, as_lists(forest), resolution.beyond, tree.units)


def derive_hierarchy(index: Index, min_pts: int, workers: Workers) -> Hierarchy:
    """For a MinPts of at most the index's depth + 1."""
    is_deepest = min_pts > index.lists.positions.shape[1]
    sources = [index.spanning] if is_deepest else [index.lists, index.spanning]
    return _linked(index, index.lists.core_distances(min_pts), sources, workers)


def derive_hierarchies(
    index: Index, min_pts: Sequence[int], weights: np.ndarray | None, workers: Workers
) -> dict[int, Hierarchy]:
    """For those MinPts that every row reaches within its list. `weights` are by row."""
    if weights is None:
        deepest = min(index.lists.positions.shape[1] + 1, len(index.order))
        return {each: derive_hierarchy(index, each, workers) for each in min_pts if each <= deepest}
    found, weights = {}, weights.take(index.order)
    for each in min_pts:
        core = weighted_core_distances(index.lists, weights, each, index.beyond)
        if not np.isnan(core).any():
            found[each] = _linked(index, core, [index.lists, index.spanning], workers)
    return found


def _linked(index: Index, core: np.ndarray, sources: list[Lists], workers: Workers) -> Hierarchy:
    forest = unlinked_forest(core, index.beyond)
    link_all(forest, sources, workers)
    return condense(forest, index.order, index.lists, index.units, workers)
