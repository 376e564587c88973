"""The steps of `labelling` on points, through the k-d tree."""

import numpy as np

from densweep.engine.distances.formulas import Units
from densweep.engine.distances.sketch import with_sketch
from densweep.engine.hierarchy import NOISE
from densweep.engine.linking.bridges import complete_forest
from densweep.engine.linking.condense import condense
from densweep.engine.linking.forest import unlinked_forest
from densweep.engine.memory import require_memory, search_bytes
from densweep.engine.metrics import Points
from densweep.engine.tree.kd_tree import Tree, build_tree
from densweep.engine.tree.neighbors import Lists
from densweep.engine.tree.resolution import Resolution
from densweep.engine.tree.weighing import enough_for
from densweep.engine.tree.within import lowest_label, weighs_enough
from densweep.engine.workers import Workers


def cluster_once(
    points: Points, eps: float, enough: float, weights: np.ndarray, threads: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's label, and whether it is core: whether its neighbourhood weighs `enough`.

    Counting stops there and keeps no lists, so neither eps nor MinPts costs memory.
    """
    rows, width = points.values.shape
    require_memory(search_bytes(rows, width, 0, 1), f"DBSCAN on {rows:,} rows")
    resolution = Resolution.for_eps([eps], points.units)
    beyond = resolution.beyond
    no_lists = Lists(0, np.empty((rows, 0), np.uint32), np.empty((rows, 0)))
    with Workers(threads, points.values.size) as workers:
        tree = build_tree(with_sketch(points, workers), workers)
        is_core = weighs_enough(tree, weights.take(tree.order), enough, beyond, workers)
        forest = unlinked_forest(np.where(is_core, 0.0, beyond), beyond)
        complete_forest(tree, forest, no_lists, resolution, workers)
        labels = condense(forest, tree.order, no_lists, Units(), workers).labels(0.0)
        core_rows = labels != NOISE
        _label_by_reach(tree, ~is_core, labels, tree, labels, beyond, workers)
    return labels, core_rows


def label_new_rows(
    points: Points, core_labels: np.ndarray, eps: float, threads: int | None
) -> np.ndarray:
    """`points` holds new rows, then core rows. Each new one joins the lowest cluster in reach."""
    new = len(points.values) - len(core_labels)
    labels = np.full(new, NOISE, np.int32)
    if len(core_labels):
        beyond = Resolution.for_eps([eps], points.units).beyond
        with Workers(threads, points.values.size) as workers:
            points = with_sketch(points, workers)
            asking = build_tree(points.take(slice(new)), workers)
            tree = build_tree(points.take(slice(new, None)), workers)
            _label_by_reach(
                asking, np.ones(new, np.bool_), labels, tree, core_labels, beyond, workers
            )
    return labels


def have_enough_neighbors(
    points: Points, new: int, eps: float, min_pts: int, threads: int | None
) -> np.ndarray:
    """For each of the first `new` rows, whether the remaining rows within eps weigh `min_pts`."""
    with Workers(threads, points.values.size) as workers:
        tree = build_tree(with_sketch(points, workers), workers)
        weights = (tree.order >= new).astype(np.float64)
        if points.weights is not None:
            weights *= points.weights.take(tree.order)
        beyond = Resolution.for_eps([eps], points.units).beyond
        has_enough = np.empty(len(weights), np.bool_)
        has_enough[tree.order] = weighs_enough(tree, weights, enough_for(min_pts), beyond, workers)
    return has_enough[:new]


def _label_by_reach(
    asking: Tree,
    wanted: np.ndarray,
    labels: np.ndarray,
    tree: Tree,
    core_labels: np.ndarray,
    beyond: float,
    workers: Workers,
) -> None:
    """Give the `wanted` positions, in `labels`, the lowest core label in reach."""
    by_position = core_labels.take(tree.order).astype(np.float64)
    by_position[by_position == NOISE] = np.inf
    lowest = lowest_label(asking, wanted, tree, by_position, beyond, workers)
    reached = np.flatnonzero(np.isfinite(lowest))
    labels[asking.order[reached]] = lowest[reached]
