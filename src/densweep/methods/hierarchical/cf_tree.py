"""BIRCH's tree of clustering features."""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_int, helper
from densweep.engine.compiling.lanes import WIDTH
from densweep.engine.memory import require_memory
from densweep.methods.hierarchical.features import (
    COUNT,
    LINK,
    MEAN,
    SCATTER,
    absorb,
    blank_features,
    copy,
    least,
    squares_at,
)

_NO_CHILD = 0  # node 0 is the root, and so nobody's child
_NODES, _SUBCLUSTERS = range(2)


class FeatureTree(NamedTuple):
    nodes: np.ndarray  # a table of features for each, with room for one too many
    filled: np.ndarray  # by node: how many entries it has
    tally: np.ndarray  # how many nodes and subclusters there are
    path: np.ndarray  # the nodes and entries that the latest descent passed
    spare: np.ndarray  # room for a copy of a node
    threshold: float  # the largest radius of a subcluster
    most_subclusters: int


def empty_tree(width: int, threshold: float, branching: int, most_subclusters: int) -> FeatureTree:
    """Its memory is fixed: enough for nodes that are an eighth full."""
    shape = MEAN + width, min(branching, most_subclusters) + 1
    nodes = 16 + 8 * most_subclusters // (shape[1] - 1)
    require_memory(8 * nodes * shape[0] * shape[1], f"a tree of {most_subclusters:,} subclusters")
    filled, path = np.zeros(nodes, np.int64), np.zeros((nodes, 2), np.int64)
    tables, spare = blank_features(nodes, *shape), blank_features(*shape)
    return FeatureTree(tables, filled, np.array([1, 0]), path, spare, threshold, most_subclusters)


def subclusters_of(tree: FeatureTree) -> np.ndarray:
    nodes = tree.nodes[: tree.tally[_NODES]]
    is_filled = np.arange(nodes.shape[2]) < tree.filled[: len(nodes), None]
    return nodes.transpose(1, 0, 2)[:, is_filled & (nodes[:, LINK] == _NO_CHILD)]


@Kernel
def insert(tree: FeatureTree, features: np.ndarray) -> int:
    """Insert features until the tree is full, and return how many went in."""
    for which in range(features.shape[1]):
        depth, is_absorbed = _descend(tree, features, which)
        if not is_absorbed:
            has_room = tree.tally[_NODES] + depth + 2 <= len(tree.nodes)
            if not has_room or tree.tally[_SUBCLUSTERS] == tree.most_subclusters:
                return which
            _append(tree, tree.path[depth, 0], features, which)
            tree.tally[_SUBCLUSTERS] += 1
        for level in range(depth + is_absorbed):
            absorb(tree.nodes[tree.path[level, 0]], tree.path[level, 1], features, which)
        while depth >= 0 and tree.filled[tree.path[depth, 0]] == tree.spare.shape[1]:
            _split(tree, depth)
            depth -= 1
    return features.shape[1]


@helper
def _descend(tree: FeatureTree, features: np.ndarray, which: int) -> tuple[int, bool]:
    """Follow the nearest entries. Returns the leaf's depth, and whether its entry has room."""
    node = depth = as_int(0)
    while tree.filled[node]:
        table, at, squares = tree.nodes[node], as_int(0), np.inf
        for start in range(0, tree.filled[node], WIDTH):
            offers = squares_at(table, start, features, which)
            at, squares = least(offers, start, tree.filled[node], at, squares)
        tree.path[depth, 0], tree.path[depth, 1] = node, at
        if table[LINK, at] == _NO_CHILD:
            count = table[COUNT, at] + features[COUNT, which]
            added = squares * table[COUNT, at] * features[COUNT, which] / count
            scatter = table[SCATTER, at] + features[SCATTER, which] + added
            return depth, scatter <= count * tree.threshold**2
        node, depth = as_int(table[LINK, at]), depth + 1
    return depth, False


@helper
def _append(tree: FeatureTree, node: int, source: np.ndarray, which: int) -> None:
    copy(tree.nodes[node], tree.filled[node], source, which)
    tree.filled[node] += 1


@helper
def _split(tree: FeatureTree, depth: int) -> None:
    """Deal the entries of an overfull node to the two of them that are farthest apart."""
    node, entries = tree.path[depth, 0], tree.spare
    for at in range(entries.shape[1]):
        copy(entries, at, tree.nodes[node], at)
    tree.filled[node] = 0
    if depth:
        parent, place = tree.path[depth - 1, 0], tree.path[depth - 1, 1]
    else:  # The root hands its entries down to two new nodes.
        parent, place, node = node, as_int(0), _new_node(tree)
        tree.filled[parent] = 1
    sibling = _new_node(tree)
    one, other = _farthest_pair(entries)
    for at in range(entries.shape[1]):
        stays = at == one or _squares(entries, at, one) < _squares(entries, at, other)
        _append(tree, node if stays else sibling, entries, at)
    for child, at in ((node, place), (sibling, tree.filled[parent])):
        copy(tree.nodes[parent], at, tree.nodes[child], as_int(0))
        for entry in range(1, tree.filled[child]):
            absorb(tree.nodes[parent], at, tree.nodes[child], entry)
        tree.nodes[parent, LINK, at] = child
    tree.filled[parent] += 1


@helper
def _new_node(tree: FeatureTree) -> int:
    tree.tally[_NODES] += 1
    return tree.tally[_NODES] - 1


@helper
def _farthest_pair(table: np.ndarray) -> tuple[int, int]:
    one, other, longest = as_int(0), as_int(1), 0.0
    for first in range(table.shape[1]):
        for second in range(first + 1, table.shape[1]):
            squares = _squares(table, first, second)
            if squares > longest:
                one, other, longest = first, second, squares
    return one, other


@helper
def _squares(table: np.ndarray, one: int, other: int) -> float:
    return lanes.lane(squares_at(table, one, table, other), 0)
