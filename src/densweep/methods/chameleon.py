"""CHAMELEON: cut the neighbour graph into small parts, and merge those that resemble each other."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from densweep.density.copies import Distinct, distinct_rows
from densweep.engine.memory import require_memory, search_bytes
from densweep.engine.search import neighbor_index
from densweep.engine.settings import require_whole
from densweep.engine.source import take
from densweep.methods.hierarchical.bisection import (
    components,
    edge_starts,
    halves,
    load_metis,
    partition,
    subgraph,
)
from densweep.methods.hierarchical.neighbor_graph import join_islands, neighbor_graph
from densweep.methods.shared.budget import affordable_pairs, study_rows
from densweep.methods.shared.checks import require_distinct, require_number
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Clustering, Data, Method, Needs, by_first_row, members_of

_BYTES_AN_EDGE = 250
_MOST_STUDY_ROWS = 50_000


@dataclass(frozen=True, eq=False, repr=False)
class Merged(Clustering):
    parts: np.ndarray  # for each row, the small cluster that it was in before any merge


class _Borders(NamedTuple):
    """An entry for each two clusters that edges join."""

    one: np.ndarray
    other: np.ndarray
    weight: np.ndarray  # of those edges together
    edges: np.ndarray

    def between(self, cluster_of: np.ndarray) -> "_Borders":
        """The borders that are left when each end is replaced by its cluster."""
        one, other = np.sort([cluster_of[self.one], cluster_of[self.other]], axis=0)
        is_outer, span = one != other, len(cluster_of)
        pairs, pair = np.unique((one * span + other)[is_outer], return_inverse=True)
        weight, edges = (np.bincount(pair, each[is_outer]) for each in (self.weight, self.edges))
        return _Borders(pairs // span, pairs % span, weight, edges)


class _Settings(NamedTuple):
    k: int
    neighbors: int
    part_size: int
    min_size: int
    alpha: float


def fit(
    data: Data,
    k: int | None = None,
    neighbors: int | None = None,
    part_size: int | None = None,
    min_size: int | None = None,
    alpha: float = 2.0,
) -> Merged:
    """The best merge has the largest relative interconnectivity * relative closeness ** `alpha`.

    Parts hold at most `part_size` distinct rows. A cluster of fewer than `min_size` rows does not
    count towards `k` if an edge joins it to another.
    """
    for name, value in ("neighbors", neighbors), ("part_size", part_size), ("min_size", min_size):
        if value is not None:
            require_whole(value, name, 1)
    require_number(alpha, "alpha", or_zero=True)
    load_metis()
    k = cluster_count(data, k)
    distinct = distinct_rows(data.source)
    nodes = len(distinct.first)
    require_distinct(k, nodes)
    half_a_cluster = max(nodes // (2 * k), 1)
    settings = _Settings(
        k,
        int(min(neighbors or min(10, half_a_cluster), max(nodes - 1, 1))),
        int(min(part_size or max(nodes // 100, 20), half_a_cluster)),
        int(min_size or min(max(data.rows // 50, 10), max(data.rows // (2 * k), 1))),
        float(alpha),
    )
    found = np.zeros((2, nodes), int) if k == 1 else _clusters_and_parts(data, distinct, settings)
    labels, parts = (by_first_row(each[distinct.place]) for each in found)
    return Merged(labels, settings._asdict(), parts)


def _clusters_and_parts(
    data: Data, distinct: Distinct, settings: _Settings
) -> tuple[np.ndarray, np.ndarray]:
    """Equal rows are one node, so that no cut divides them and none fills another's list."""
    copies, depth = np.bincount(distinct.place), settings.neighbors
    width = 0 if data.metric == "precomputed" else data.width
    require_memory(
        search_bytes(len(copies), width, depth, 0) + _BYTES_AN_EDGE * len(copies) * depth,
        f"a graph of {len(copies):,} rows with {depth:,} neighbours each",
    )
    with data.workers(data.table.size) as workers:
        index = neighbor_index(take(data.source, distinct.first), depth, workers)
    graph = neighbor_graph(index, copies)
    islands = components(graph)
    if islands.max() + 1 >= settings.k:  # merging would restore them, however they were cut
        return join_islands(islands, index, settings.k), islands
    seed = int(np.random.default_rng(data.seed).integers(2**31))
    parts = partition(graph, settings.part_size, seed)
    return _merge(graph, parts, np.bincount(parts, copies), settings, seed)[parts], parts


def _merge(
    graph: csr_array, parts: np.ndarray, size: np.ndarray, settings: _Settings, seed: int
) -> np.ndarray:
    """Each part's cluster. A cluster keeps the number, and the entries, of its first part."""
    members = members_of(parts)
    inner = np.array([_inner_cut(graph, nodes, seed) for nodes in members])
    # The graph stores each edge from both ends.
    edges = _Borders(edge_starts(graph), graph.indices, graph.data / 2, np.full(graph.nnz, 0.5))
    borders, cluster_of = edges.between(parts.astype(np.int64)), np.arange(len(members))
    for clusters in range(len(members), settings.k, -1):
        scores = _log_scores(borders, inner, size, settings.alpha)
        is_small = size < settings.min_size
        scores[~_may_close(borders, inner, is_small, clusters - settings.k)] = -np.inf
        one, other = borders.one[scores.argmax()], borders.other[scores.argmax()]
        cluster_of[cluster_of == other] = one
        borders = borders.between(cluster_of)
        members[one] = np.sort(np.concatenate([members[one], members[other]]))
        size[one] += size[other]
        inner[one] = _inner_cut(graph, members[one], seed)
    return cluster_of


def _may_close(
    borders: _Borders, inner: np.ndarray, is_small: np.ndarray, merges_left: int
) -> np.ndarray:
    """The last merges are kept for small clusters, and then for fringes, so that neither is left.

    A fringe holds on to other clusters more than its halves do to each other.
    """
    outer = sum(np.bincount(end, borders.weight, len(inner)) for end in borders[:2])
    is_scrap = is_small & (outer > 0)
    for is_minor in is_scrap, is_scrap | (outer > inner[:, 0]):
        if is_minor.sum() >= merges_left:
            return is_minor[borders.one] | is_minor[borders.other]
    return np.ones(len(borders.one), np.bool_)


def _inner_cut(graph: csr_array, nodes: np.ndarray, seed: int) -> tuple[float, float]:
    """The total and the mean weight of the edges that a connected cluster's bisection cuts."""
    if len(nodes) == 1:  # nothing to cut: its heaviest edge sets the standard
        cut = graph[nodes].data.max(keepdims=True)
    else:
        within = subgraph(graph, nodes)
        side = halves(within, seed)
        cut = within.data[side[edge_starts(within)] > side[within.indices]]
    return cut.sum(), cut.mean()


def _log_scores(borders: _Borders, inner: np.ndarray, size: np.ndarray, alpha: float) -> np.ndarray:
    """The logarithm of each merge's score, scaled so that it is finite at any `alpha`."""
    ends = np.array([borders.one, borders.other])
    interconnectivity = borders.weight / inner[ends, 0].mean(axis=0)
    inner_closeness = np.average(inner[ends, 1], axis=0, weights=size[ends])
    closeness = borders.weight / borders.edges / inner_closeness
    return np.log(interconnectivity) / (1 + alpha) + np.log(closeness) * (alpha / (1 + alpha))


METHOD = Method(
    title="CHAMELEON",
    family="hierarchical",
    citation="Karypis, Han and Kumar (1999)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=lambda data: study_rows(
        data, min(_MOST_STUDY_ROWS, (affordable_pairs(data) / 2) ** 0.5)
    ),
)
