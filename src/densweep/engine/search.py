"""From a coded table to its hierarchies, by whichever path suits it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from densweep.engine.distances.matrix import index_from_matrix
from densweep.engine.distances.products import near_pairs
from densweep.engine.distances.sketch import with_sketch
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.inputs.arrays import is_sparse
from densweep.engine.linking.deep import deep_hierarchies
from densweep.engine.linking.index import Index, derive_hierarchies, index_from_tree
from densweep.engine.linking.near_pairs import index_from_pairs
from densweep.engine.memory import require_memory, search_bytes
from densweep.engine.metrics import Points
from densweep.engine.source import Source, row_count, total_weight, weights_of
from densweep.engine.tree.kd_tree import build_tree
from densweep.engine.tree.resolution import EVERY_EPS, Resolution
from densweep.engine.tree.weighing import enough_for, safe_depth
from densweep.engine.workers import Workers

LARGEST_LISTED_MIN_PTS = 64  # above it, neighbour lists would outgrow everything else
INDEX_DEPTH = 15  # of the index that a study stores; a larger MinPts than 16 searches for itself


@dataclass(frozen=True, eq=False)
class Search:
    """A table, and the index of its neighbours if one has been built.

    A MinPts that every row reaches within the index's depth is cut from it. Any other searches the
    table for itself.
    """

    source: Source
    index: Index | None = None
    threads: int | None = None

    def hierarchies(
        self, min_pts: Sequence[int], eps: Sequence[float] | None = None
    ) -> dict[int, Hierarchy]:
        """The results hold at the given `eps`, or at every eps."""
        found = {}
        if self.index is not None:
            with Workers(self.threads, self.index.lists.positions.size) as workers:
                found = derive_hierarchies(self.index, min_pts, weights_of(self.source), workers)
        if deeper := [each for each in min_pts if each not in found]:
            found |= find_hierarchies(self.source, deeper, eps, self.threads)
        return found

    def neighbor_distances(self, rank: int) -> np.ndarray:
        """By row: the distance to its nearest other row of that rank, counted from 1."""
        with Workers(self.threads, row_count(self.source)) as workers:
            index = self.index or neighbor_index(self.source, rank, workers)
        distances = np.empty(len(index.order))
        distances[index.order] = index.units.true_distance(index.lists.distances[:, rank - 1])
        return distances


def find_hierarchies(
    source: Source,
    min_pts: Sequence[int],
    eps: Sequence[float] | None = None,
    threads: int | None = None,
) -> dict[int, Hierarchy]:
    """The results hold at the given `eps`, or at every eps. The source may be a `radius_graph`."""
    rows, total = row_count(source), total_weight(source)
    found = {each: Hierarchy.all_noise(rows) for each in min_pts if enough_for(each) > total}
    wanted = [each for each in min_pts if each not in found]
    if not wanted:
        return found

    def require_room(width: int, depth: int) -> None:
        require_memory(
            search_bytes(rows, width, depth, len(min_pts)),
            f"a sweep of {rows:,} rows at {len(min_pts)} MinPts values up to {max(min_pts)}",
        )

    if not isinstance(source, Points):
        depth = max(2, *wanted) - 1
        require_room(0, depth)
        with Workers(threads, source.size) as workers:
            if is_sparse(source):
                index = index_from_pairs(source, depth)
            else:
                index = index_from_matrix(source, depth, workers)
            return found | derive_hierarchies(index, wanted, None, workers)

    width = source.values.shape[1] + source.measure.stamps
    require_room(width, 1)
    with Workers(threads, source.values.size) as workers:
        is_listed = source.weights is None and max(wanted) <= LARGEST_LISTED_MIN_PTS
        if eps and is_listed and (pairs := near_pairs(source, eps, workers)) is not None:
            return found | find_hierarchies(pairs, wanted, eps, threads)
        resolution = Resolution.for_eps(eps, source.units) if eps else EVERY_EPS
        tree = build_tree(with_sketch(source, workers), workers)
        weights = None if source.weights is None else source.weights.take(tree.order)
        if depth := _listed_depth(wanted, weights):
            require_room(width, depth)
            index = index_from_tree(tree, depth, resolution, workers)
            if weights is None and max(wanted) <= depth + 1:
                del tree  # nothing below needs it, and the hierarchies need its memory
            found |= derive_hierarchies(index, wanted, source.weights, workers)
            del index
        if deep := [each for each in wanted if each not in found]:
            found |= deep_hierarchies(tree, deep, resolution, workers, weights)
    return found


def _listed_depth(min_pts: Sequence[int], weights: np.ndarray | None) -> int:
    """How deep the lists must be for the largest MinPts that is worth listing; 0 if none is."""
    for each in sorted(min_pts, reverse=True):
        depth = max(1, each - 1 if weights is None else safe_depth(weights, each))
        if depth < LARGEST_LISTED_MIN_PTS:
            return depth
    return 0


def neighbor_index(source: Source, depth: int, workers: Workers) -> Index:
    """An index that holds at every eps."""
    if isinstance(source, np.ndarray):
        return index_from_matrix(source, depth, workers)
    return index_from_tree(
        build_tree(with_sketch(source, workers), workers), depth, EVERY_EPS, workers
    )
