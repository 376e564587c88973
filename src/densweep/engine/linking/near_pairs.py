"""The same index as the tree gives, from a list of all the pairs within the largest eps."""

from typing import Any

import numpy as np

from densweep.engine.compiling.jit import Kernel, as_position, helper
from densweep.engine.distances.formulas import Units
from densweep.engine.linking.forest import Forest, as_lists, link, unlinked_forest
from densweep.engine.linking.index import Index
from densweep.engine.tree.neighbors import Lists


def index_from_pairs(graph: Any, depth: int) -> Index:
    """`graph` is a sparse matrix of distances that holds each pair once."""
    rows, pairs = graph.shape[0], graph.tocoo()
    ends = pairs.row.astype(np.uint32), pairs.col.astype(np.uint32)
    lists = Lists(0, np.zeros((rows, depth), np.uint32), np.full((rows, depth), np.inf))
    _list_pairs(lists, *ends, pairs.data)
    forest = unlinked_forest(lists.core_distances(depth + 1), np.inf)
    _link_pairs(forest, *ends, pairs.data)
    return Index(np.arange(rows, dtype=np.uint32), lists, as_lists(forest), np.inf, Units())


@Kernel
def _list_pairs(lists: Lists, ones: np.ndarray, others: np.ndarray, distances: np.ndarray) -> None:
    for at in range(len(distances)):
        _insert(lists, ones[at], others[at], distances[at])
        _insert(lists, others[at], ones[at], distances[at])


@helper
def _insert(lists: Lists, row: int, other: int, distance: float) -> None:
    rank = lists.distances.shape[1] - 1
    if distance < lists.distances[row, rank]:
        while rank and distance < lists.distances[row, rank - 1]:
            lists.positions[row, rank] = lists.positions[row, rank - 1]
            lists.distances[row, rank] = lists.distances[row, rank - 1]
            rank -= 1
        lists.positions[row, rank], lists.distances[row, rank] = other, distance


@Kernel
def _link_pairs(
    forest: Forest, ones: np.ndarray, others: np.ndarray, distances: np.ndarray
) -> None:
    for at in range(len(distances)):
        one, other = as_position(ones[at]), as_position(others[at])
        link(forest, one, other, max(forest.core[one], forest.core[other], distances[at]))
