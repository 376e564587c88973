"""Two questions about the rows within one eps: what they weigh, and their lowest cluster."""

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_int
from densweep.engine.distances.screen import screen
from densweep.engine.tree.kd_tree import (
    Tree,
    children,
    distances_to,
    gaps_to,
    is_leaf,
    leaf_at,
    new_stack,
    next_leaf,
    push_children,
    push_surroundings,
    span,
    subtrees,
)
from densweep.engine.workers import Workers


def weighs_enough(
    tree: Tree,
    weights: np.ndarray,
    enough: float,
    beyond: float,
    workers: Workers,
    known: np.ndarray | bool = False,
) -> np.ndarray:
    """By position: whether the rows nearer than `beyond`, the row included, weigh `enough`.

    Positions that are already `known` to do so are skipped.
    """
    totals, padded = lanes.padded(len(weights)), lanes.padded(len(weights))
    padded[:] = weights
    np.copyto(totals, enough, where=known)
    workers.map(
        "Counting neighbours",
        lambda top: _weigh(
            tree, top, padded, enough, beyond, totals, new_stack(tree), workers.cancelled
        ),
        _tasks(tree, workers),
    )
    return totals >= enough


def lowest_label(
    asking: Tree,
    wanted: np.ndarray,
    tree: Tree,
    labels: np.ndarray,
    beyond: float,
    workers: Workers,
) -> np.ndarray:
    """By position in `asking`: the lowest of `labels` among the tree's rows nearer than `beyond`.

    Labels are floats here, with infinity for none. Rows that are not `wanted` are skipped.
    """
    node_lowest = np.empty(len(tree.nodes))
    _lowest_by_node(tree, labels, node_lowest)
    lowest = lanes.padded(len(wanted))
    lowest[:] = np.where(wanted, np.inf, -np.inf)
    workers.map(
        "Placing border rows",
        lambda top: _lower(
            asking,
            top,
            tree,
            labels,
            node_lowest,
            beyond,
            lowest,
            new_stack(tree),
            workers.cancelled,
        ),
        _tasks(asking, workers),
    )
    return lowest


def _tasks(tree: Tree, workers: Workers) -> list[int]:
    return subtrees(tree, workers.share(len(tree.order)) // 4)


@Kernel
def _weigh(
    tree: Tree,
    top: int,
    weights: np.ndarray,
    enough: float,
    beyond: float,
    totals: np.ndarray,
    stack: np.ndarray,
    cancelled: np.ndarray,
) -> None:
    for home in range(top, tree.after[top]):
        if cancelled[0] or not is_leaf(tree, home):
            continue
        queries = leaf_at(tree, home)
        total = lanes.load(totals, queries.start)
        radius = lanes.where(queries.occupied & (total < enough), beyond, 0.0)
        waiting = push_surroundings(tree, as_int(0), home, stack)
        while waiting and lanes.full(0.0) < radius:
            leaf, waiting = next_leaf(tree, queries, radius, stack, waiting)
            unseen = screen(tree, queries, leaf, radius)
            unseen &= lanes.full(0.0) < lanes.load(weights, leaf.start)
            while unseen:
                lane, unseen = lanes.first_lane(unseen), unseen & unseen - 1
                is_near = distances_to(tree, queries, leaf, lane) < beyond
                is_near |= (leaf.start == queries.start) << lane
                total = total + lanes.where(is_near, weights[leaf.start + lane], 0.0)
            radius = lanes.where(total < enough, radius, 0.0)
        for lane in range(queries.size):
            totals[queries.start + lane] = lanes.lane(total, lane)


@Kernel
def _lowest_by_node(tree: Tree, labels: np.ndarray, lowest: np.ndarray) -> None:
    for node in range(len(tree.nodes) - 1, -1, -1):
        if is_leaf(tree, node):
            lowest[node] = np.inf
            for position in range(*span(tree, node)):
                lowest[node] = min(lowest[node], labels[position])
        else:
            left, right = children(tree, node)
            lowest[node] = min(lowest[left], lowest[right])


@Kernel
def _lower(
    asking: Tree,
    top: int,
    tree: Tree,
    labels: np.ndarray,
    node_lowest: np.ndarray,
    beyond: float,
    lowest: np.ndarray,
    stack: np.ndarray,
    cancelled: np.ndarray,
) -> None:
    for home in range(top, asking.after[top]):
        if cancelled[0] or not is_leaf(asking, home):
            continue
        queries = leaf_at(asking, home)
        best = lanes.where(queries.occupied, lanes.load(lowest, queries.start), -np.inf)
        stack[0], waiting = 0, 1
        while waiting:
            waiting -= 1
            node = stack[waiting]
            could_gain = lanes.full(node_lowest[node]) < best
            if not could_gain or not (gaps_to(tree, queries, node) < beyond) & could_gain:
                continue
            if not is_leaf(tree, node):
                waiting = push_children(tree, queries, node, stack, waiting)
                continue
            leaf = leaf_at(tree, node)
            unseen = screen(tree, queries, leaf, lanes.where(could_gain, beyond, 0.0))
            while unseen:
                lane, unseen = lanes.first_lane(unseen), unseen & unseen - 1
                if lanes.full(labels[leaf.start + lane]) < best:
                    is_near = distances_to(tree, queries, leaf, lane) < beyond
                    best = lanes.smaller(
                        best, lanes.where(is_near, labels[leaf.start + lane], np.inf)
                    )
        for lane in range(queries.size):
            lowest[queries.start + lane] = lanes.lane(best, lane)
