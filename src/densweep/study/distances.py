"""A variant's stored distances, and the hierarchies that are built from them.

The index has a fixed depth and keeps every digit, so it depends on neither the eps nor the MinPts
values of the grid, and adding to the grid reruns nothing.
"""

from pathlib import Path

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.distances.formulas import Units
from densweep.engine.distances.matrix import distance_matrix, index_from_matrix
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.linking.index import Index, derive_hierarchy
from densweep.engine.memory import require_memory, search_bytes
from densweep.engine.search import INDEX_DEPTH, find_hierarchies, neighbor_index
from densweep.engine.source import search_source
from densweep.engine.tree.neighbors import Lists
from densweep.engine.workers import Workers
from densweep.study.points import load_points

# Within these limits, plain NumPy and Python are done before Numba would have loaded.
_MOST_MATRIX_ROWS, _MOST_MATRIX_WORK, _MOST_INTERPRETED = 2000, 1e8, 100_000
_MATRIX, _INDEX = "matrix.npy", "index.npz"


def store_distances(table: np.ndarray, coding: Coding, folder: Path) -> None:
    """Write the neighbour index, and for a small table the full matrix that it comes from."""
    folder.mkdir(exist_ok=True)
    source, rows = search_source(table, coding), len(table)
    if not isinstance(source, np.ndarray):
        require_memory(
            search_bytes(rows, source.values.shape[1], INDEX_DEPTH, 0),
            f"the index of {rows:,} rows",
        )
        if rows <= _MOST_MATRIX_ROWS and rows * source.values.size <= _MOST_MATRIX_WORK:
            source = distance_matrix(source)
            np.save(folder / _MATRIX, source)
    with Workers(None, table.size) as workers:
        index = neighbor_index(source, INDEX_DEPTH, workers)
    np.savez(
        folder / _INDEX,
        order=index.order,
        neighbors=index.lists.positions,
        distances=index.lists.distances,
        parent=index.spanning.positions,
        height=index.spanning.distances,
        units=np.array(index.units),
    )


def build_hierarchy(folder: Path, points: Path, min_pts: int) -> Hierarchy:
    """From the stored index; a MinPts that is too deep for it searches for itself."""
    if min_pts <= INDEX_DEPTH + 1:
        index = _load_index(folder)
    elif (folder / _MATRIX).exists():
        matrix = np.load(folder / _MATRIX)
        if min_pts > len(matrix):
            return Hierarchy.all_noise(len(matrix))
        with Workers(1, 0) as workers:
            index = index_from_matrix(matrix, min_pts - 1, workers)
    else:
        return find_hierarchies(search_source(*load_points(points)), [min_pts])[min_pts]
    entries = index.lists.positions.size
    with Workers(None, entries if entries > _MOST_INTERPRETED else 0) as workers:
        return derive_hierarchy(index, min_pts, workers, interpret=entries <= _MOST_INTERPRETED)


def neighbor_distances(folder: Path, rank: int) -> np.ndarray:
    """By row: the distance to its nearest other row of that rank, counted from 1."""
    index = _load_index(folder)
    distances = np.empty(len(index.order))
    distances[index.order] = index.units.true_distance(index.lists.distances[:, rank - 1])
    return distances


def _load_index(folder: Path) -> Index:
    with np.load(folder / _INDEX) as saved:
        root, constant = saved["units"].tolist()
        lists = Lists(0, saved["neighbors"], saved["distances"])
        spanning = Lists(0, saved["parent"], saved["height"])
        return Index(saved["order"], lists, spanning, np.inf, Units(int(root), constant))
