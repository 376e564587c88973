"""A k-d tree whose leaves fit the lanes, so that a whole leaf searches at once.

From here on, a *position* is a row's place in tree order. A node is a range of positions with a
bounding box. Nodes are numbered parent first: the left child of n is n + 1, the right child is
`after[n + 1]`, and the subtree of n ends before `after[n]`.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_int, helper, read_only
from densweep.engine.compiling.lanes import Lanes
from densweep.engine.distances.formulas import (
    GOWER,
    SQUARES,
    Columns,
    Measure,
    Units,
    across,
    add_term,
    lower_bound,
    reduced_distance,
    unless_apart,
)
from densweep.engine.metrics import Points
from densweep.engine.tree.splitting import AXIS, START, STOP, slabs_of, split_rows
from densweep.engine.workers import Workers


class Tree(NamedTuple):
    measure: Measure
    units: Units
    order: np.ndarray  # position -> row
    values: np.ndarray  # leaf after leaf, and within a leaf column after column
    coordinates: np.ndarray  # laid out like the values, and often the same array
    sketch: np.ndarray  # laid out like the values, or empty
    nodes: np.ndarray
    after: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Leaf(NamedTuple):
    start: int
    size: int
    occupied: int  # the mask of the lanes that hold a row
    values: Columns
    coordinates: Columns
    sketch: Columns


def build_tree(points: Points, workers: Workers) -> Tree:
    coordinates = points.coordinates
    if points.measure.formula == GOWER:  # set missing values apart, so other boxes stay small
        below_all = np.nan_to_num(np.fmin.reduce(coordinates)) - 2
        coordinates = np.where(np.isnan(coordinates), below_all, coordinates)
    order, nodes = split_rows(read_only(coordinates), slabs_of(points), workers)
    leaves = nodes[nodes[:, STOP] - nodes[:, START] <= lanes.WIDTH]

    def by_leaf(table: np.ndarray) -> np.ndarray:
        table, tiles = read_only(table), lanes.padded(table.size, table.dtype.type)
        batches = np.array_split(leaves, len(workers.ranges(len(order)))) if table.size else []
        workers.map("Sorting rows", lambda some: _fill_tiles(table, order, some, tiles), batches)
        return tiles

    coordinates = values = by_leaf(points.stamped(points.values))
    if points.coordinates is not points.values:
        coordinates = by_leaf(points.stamped(points.coordinates))
    sketch = by_leaf(points.sketch)
    low, high = np.empty((2, len(nodes), points.measure.coordinates + points.measure.stamps))
    after = np.empty(len(nodes), np.uint32)
    tree = Tree(
        points.measure, points.units, order, values, coordinates, sketch, nodes, after, low, high
    )
    _fit_boxes(tree)
    return tree


def subtrees(tree: Tree, largest: int) -> list[int]:
    """The topmost nodes with at most `largest` rows. Together they hold every row once."""
    found, node = [], 0
    while node < len(tree.nodes):
        start, stop = span(tree, node)
        if stop - start <= max(largest, lanes.WIDTH):
            found.append(node)
            node = int(tree.after[node])
        else:
            node += 1
    return found


def new_stack(tree: Tree) -> np.ndarray:
    """Room for the nodes that a walk has yet to visit. Only the part in use takes memory."""
    return np.empty(len(tree.nodes) + 1, np.uint32)


@Kernel
def _fill_tiles(table: np.ndarray, order: np.ndarray, leaves: np.ndarray, out: np.ndarray) -> None:
    width = table.shape[1]
    for leaf in range(len(leaves)):
        start, size = leaves[leaf, START], leaves[leaf, STOP] - leaves[leaf, START]
        for lane in range(size):
            for column in range(width):
                out[start * width + column * size + lane] = table[order[start + lane], column]


@Kernel
def _fit_boxes(tree: Tree) -> None:
    for node in range(len(tree.nodes) - 1, -1, -1):
        leaf = leaf_at(tree, node)
        if leaf.size <= lanes.WIDTH:
            tree.after[node] = node + 1
            for column in range(tree.low.shape[1]):
                first = leaf.coordinates.first + column * leaf.size
                low, high = np.inf, -np.inf
                for value in tree.coordinates[first : first + leaf.size]:
                    low, high = min(low, value), max(high, value)
                    if np.isnan(value):  # a missing value is near every other
                        low, high = -np.inf, np.inf
                tree.low[node, column], tree.high[node, column] = low, high
        else:
            left, right = children(tree, node)
            tree.after[node] = tree.after[right]
            for column in range(tree.low.shape[1]):
                tree.low[node, column] = min(tree.low[left, column], tree.low[right, column])
                tree.high[node, column] = max(tree.high[left, column], tree.high[right, column])


@helper
def span(tree: Tree, node: int) -> tuple[int, int]:
    return tree.nodes[node, START], tree.nodes[node, STOP]


@helper
def is_leaf(tree: Tree, node: int) -> bool:
    return tree.after[node] == node + 1


@helper
def children(tree: Tree, node: int) -> tuple[int, int]:
    return node + 1, as_int(tree.after[node + 1])


@helper
def leaf_at(tree: Tree, node: int) -> Leaf:
    start, stop = span(tree, node)
    size = stop - start
    return Leaf(
        start,
        size,
        (1 << min(size, lanes.WIDTH)) - 1,
        Columns(tree.values, start * (tree.measure.values + tree.measure.stamps), size),
        Columns(tree.coordinates, start * (tree.measure.coordinates + tree.measure.stamps), size),
        Columns(tree.sketch, start * tree.measure.sketched, size),
    )


@helper
def distances_to(tree: Tree, queries: Leaf, leaf: Leaf, lane: int) -> Lanes:
    """The reduced distance from each query to one row of `leaf`."""
    other = Columns(leaf.values.array, leaf.values.first + lane, leaf.size)
    return reduced_distance(tree.measure, queries.values, other)


@helper
def gaps_to(tree: Tree, queries: Leaf, node: int) -> Lanes:
    """For each query, a reduced distance that no row of `node` is nearer than."""
    measure = tree.measure
    if measure.norm == SQUARES:
        gaps = lower_bound(measure, _norm_to_box(SQUARES, tree, queries, node))
    else:
        gaps = lower_bound(measure, _norm_to_box(measure.norm, tree, queries, node))
    if not measure.stamps:
        return gaps
    group_gap = _gap_to_box(tree, queries, node, measure.coordinates)
    time_gap = _gap_to_box(tree, queries, node, measure.coordinates + 1)
    return unless_apart(measure, group_gap, time_gap, gaps)


@helper
def _norm_to_box(norm: int, tree: Tree, queries: Leaf, node: int) -> Lanes:
    total = lanes.full(0.0)
    for column in range(tree.measure.coordinates):
        total = add_term(norm, total, _gap_to_box(tree, queries, node, column))
    return total


@helper
def _gap_to_box(tree: Tree, queries: Leaf, node: int, column: int) -> Lanes:
    values = across(queries.coordinates, column)
    nearest = lanes.smaller(lanes.larger(values, tree.low[node, column]), tree.high[node, column])
    return values - nearest


@helper
def push_children(tree: Tree, queries: Leaf, node: int, stack: np.ndarray, waiting: int) -> int:
    """Stack a node's children, the one nearer to the queries on top."""
    left, right = children(tree, node)
    axis = tree.nodes[node, AXIS]
    value = queries.coordinates.array[queries.coordinates.first + axis * queries.size]
    right_is_nearer = value - tree.high[left, axis] > tree.low[right, axis] - value
    stack[waiting + 1 - right_is_nearer], stack[waiting + right_is_nearer] = left, right
    return waiting + 2


@helper
def push_surroundings(tree: Tree, top: int, home: int, stack: np.ndarray) -> int:
    """Stack nodes that cover `top`: `home` last, and before it its ancestors' siblings."""
    waiting, node = 0, top
    while node != home:
        left, right = children(tree, node)
        node, stack[waiting] = (left, right) if home < right else (right, left)
        waiting += 1
    stack[waiting] = home
    return waiting + 1


@helper
def next_leaf(
    tree: Tree, queries: Leaf, radius: Lanes, stack: np.ndarray, waiting: int
) -> tuple[Leaf, int]:
    """Walk on to a leaf that may hold a row within some query's radius. If none, it has no rows."""
    while waiting:
        waiting -= 1
        node = stack[waiting]
        if gaps_to(tree, queries, node) < radius:
            if is_leaf(tree, node):
                return leaf_at(tree, node), waiting
            waiting = push_children(tree, queries, node, stack, waiting)
    return Leaf(0, 0, 0, queries.values, queries.coordinates, queries.sketch), 0
