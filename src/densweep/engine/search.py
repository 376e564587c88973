"""From a coded table to its hierarchies, by whichever path suits it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from densweep.engine.distances.matrix import index_from_matrix
from densweep.engine.distances.sketch import with_sketch
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.linking.deep import deep_hierarchies
from densweep.engine.linking.index import Index, derive_hierarchy, index_from_tree
from densweep.engine.memory import require_memory, search_bytes
from densweep.engine.source import Source, row_count
from densweep.engine.tree.kd_tree import build_tree
from densweep.engine.tree.resolution import EVERY_EPS, Resolution
from densweep.engine.workers import Workers

LARGEST_LISTED_MIN_PTS = 64  # above it, neighbour lists would outgrow everything else
INDEX_DEPTH = 15  # of the index that a study stores; a larger MinPts than 16 searches for itself


@dataclass(frozen=True, eq=False)
class Search:
    """A table, and the index of its neighbours if one has been built.

    A MinPts within the index's depth is cut from it. Any other searches the table for itself.
    """

    source: Source
    index: Index | None = None
    threads: int | None = None

    def hierarchies(
        self, min_pts: Sequence[int], eps: Sequence[float] | None = None
    ) -> dict[int, Hierarchy]:
        """The results hold at the given `eps`, or at every eps."""
        found, rows = {}, row_count(self.source)
        if self.index is not None:
            lists = self.index.lists.positions
            listed = [each for each in min_pts if each <= min(lists.shape[1] + 1, rows)]
            with Workers(self.threads, lists.size) as workers:
                found = {each: derive_hierarchy(self.index, each, workers) for each in listed}
        if deeper := [each for each in min_pts if each not in found]:
            found |= find_hierarchies(self.source, deeper, eps, self.threads)
        return found


def find_hierarchies(
    source: Source,
    min_pts: Sequence[int],
    eps: Sequence[float] | None = None,
    threads: int | None = None,
) -> dict[int, Hierarchy]:
    """The results hold at the given `eps`, or at every eps."""
    is_matrix = isinstance(source, np.ndarray)
    rows, width = (len(source), 0) if isinstance(source, np.ndarray) else source.values.shape
    found = {each: Hierarchy.all_noise(rows) for each in min_pts if each > rows}
    limit = rows if is_matrix else min(rows, LARGEST_LISTED_MIN_PTS)
    listed = [each for each in min_pts if each <= limit]
    deep = [each for each in min_pts if limit < each <= rows]
    depth = max([2, *listed]) - 1
    require_memory(
        search_bytes(rows, width, depth, len(min_pts)),
        f"a sweep of {rows:,} rows at {len(min_pts)} MinPts values up to {max(min_pts)}",
    )
    with Workers(threads, rows * (width or rows)) as workers:
        if isinstance(source, np.ndarray):
            index = index_from_matrix(source, depth, workers)
        else:
            resolution = Resolution.for_eps(eps, source.units) if eps else EVERY_EPS
            tree = build_tree(with_sketch(source, workers), workers)
            if deep:
                found |= deep_hierarchies(tree, deep, resolution, workers)
            if listed:
                index = index_from_tree(tree, depth, resolution, workers)
            del tree
        return found | {each: derive_hierarchy(index, each, workers) for each in listed}


def neighbor_index(source: Source, depth: int, workers: Workers) -> Index:
    """An index that holds at every eps."""
    if isinstance(source, np.ndarray):
        return index_from_matrix(source, depth, workers)
    return index_from_tree(
        build_tree(with_sketch(source, workers), workers), depth, EVERY_EPS, workers
    )
