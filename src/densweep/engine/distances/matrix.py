"""The matrix path: the same index as the tree gives, from a full table of distances."""

import numpy as np

from densweep.engine.distances.formulas import Columns, Units, reduced_distance
from densweep.engine.linking.index import Index
from densweep.engine.metrics import Points
from densweep.engine.tree.neighbors import Lists
from densweep.engine.workers import Workers

_BLOCK = 250_000  # distances handled at once, so that temporary arrays stay in the cache


def row_blocks(rows: int, columns: int) -> list[slice]:
    step = max(1, _BLOCK // columns)
    return [slice(start, start + step) for start in range(0, rows, step)]


def distance_matrix(points: Points) -> np.ndarray:
    """The kernels' own formula, run by NumPy: the same floats, with nothing to compile."""
    by_column = np.ascontiguousarray(points.stamped(points.values).T)
    rows = len(points.values)
    matrix = np.empty((rows, rows))
    everyone = Columns(by_column[:, None, :], 0, 1)
    for block in row_blocks(rows, rows):
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            some = Columns(by_column[:, block, None], 0, 1)
            reduced = reduced_distance(points.measure, some, everyone)
        matrix[block] = points.units.true_distance(reduced)
    np.fill_diagonal(matrix, 0.0)
    return matrix


def index_from_matrix(matrix: np.ndarray, depth: int, workers: Workers) -> Index:
    rows = len(matrix)
    lists = Lists(0, np.zeros((rows, depth), np.uint32), np.full((rows, depth), np.inf))
    found = min(depth, rows)

    def fill(block: slice) -> None:
        distances = matrix[block].astype(np.float64)
        np.fill_diagonal(distances[:, block], np.inf)
        nearest = np.argpartition(distances, found - 1, axis=1)[:, :found]
        distances = np.take_along_axis(distances, nearest, axis=1)
        ranks = np.argsort(distances, axis=1, kind="stable")
        lists.positions[block, :found] = np.take_along_axis(nearest, ranks, axis=1)
        lists.distances[block, :found] = np.take_along_axis(distances, ranks, axis=1)

    workers.map("Finding neighbours", fill, row_blocks(rows, rows))
    spanning = spanning_tree(matrix, lists.core_distances(depth + 1))
    return Index(np.arange(rows, dtype=np.uint32), lists, spanning, np.inf, Units())


def spanning_tree(matrix: np.ndarray, core: np.ndarray) -> Lists:
    """Prim's algorithm, with an edge as long as its distance or either core distance."""
    rows = len(matrix)
    parent, height = np.zeros(rows, np.uint32), np.full(rows, np.inf)
    floor = core.copy()  # infinite once a row is in the tree, so that no edge reaches it again
    cheapest = np.full(rows, np.inf)
    for _ in range(rows):
        row = int(cheapest.argmin())
        if cheapest[row] == np.inf:  # nothing is in reach: start another tree
            row = int(floor.argmin())
            if floor[row] == np.inf:
                break
        height[row], cheapest[row], floor[row] = cheapest[row], np.inf, np.inf
        edges = np.maximum(np.maximum(matrix[row], floor), core[row])
        improved = np.flatnonzero(edges < cheapest)
        cheapest[improved], parent[improved] = edges[improved], row
    return Lists(0, parent.reshape(-1, 1), height.reshape(-1, 1))
