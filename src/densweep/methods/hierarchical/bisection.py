"""Light cuts through a weighted graph, which is a symmetric sparse array."""

from types import ModuleType

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, dijkstra, maximum_flow

from densweep.errors import InputError
from densweep.methods.shared.method import by_first_row, members_of

_TOTAL_WEIGHT = 1e9  # METIS and the flow add weights in 32 bits
_HEAVIEST = 100  # times the median weight; heavier edges would round the light ones away
_FREE_HOPS = 4  # how far a cut may move from where METIS put it
_WEAK, _SMALLEST_CORE = 0.2, 5  # a share of a part's mean weight, and a number of nodes


def load_metis() -> ModuleType:
    """Some platforms have no wheel of pymetis, and nothing else in densweep needs it."""
    try:
        import pymetis
    except ImportError as error:
        raise InputError(
            f"CHAMELEON needs the package pymetis, which cannot be imported ({error}). "
            "`pip install pymetis` adds it, and may need a C++ compiler."
        ) from None
    return pymetis


def subgraph(graph: csr_array, nodes: np.ndarray) -> csr_array:
    return graph[nodes][:, nodes]


def edge_starts(graph: csr_array) -> np.ndarray:
    """Each stored edge's first node; `graph.indices` holds its second."""
    return np.repeat(np.arange(graph.shape[0]), np.diff(graph.indptr))


def components(graph: csr_array) -> np.ndarray:
    # In a symmetric graph the strong components are the plain ones, and need no transpose.
    return by_first_row(connected_components(graph, connection="strong")[1])


def partition(graph: csr_array, most_nodes: int, seed: int) -> np.ndarray:
    """Each node's part, by repeated bisection. Parts are connected and at most so large."""
    parts = np.empty(graph.shape[0], np.int64)
    waiting = [(np.arange(len(parts)), graph)]
    while waiting:
        nodes, pieces = waiting.pop()
        for piece in members_of(components(pieces)):
            if len(piece) <= most_nodes:
                parts[nodes[piece]] = nodes[piece[0]]
            else:
                whole = pieces if len(piece) == len(nodes) else subgraph(pieces, piece)
                side = lightest_cut_near(whole, halves(whole, seed))
                waiting.append((nodes[piece], _cut_apart(whole, side)))
    return by_first_row(_split_at_weak_edges(_cut_apart(graph, parts), parts))


def halves(graph: csr_array, seed: int) -> np.ndarray:
    """Each node's side in a light cut into two equal halves."""
    pymetis = load_metis()
    whole = pymetis.zero_copy_dtype()
    found = pymetis.part_graph(
        2,
        pymetis.CSRAdjacency(graph.indptr.astype(whole), graph.indices.astype(whole)),
        eweights=_whole_weights(graph.data).astype(whole),
        recursive=True,
        options=pymetis.Options(seed=seed),
    )
    side = np.asarray(found.vertex_part, np.bool_)
    # On a handful of nodes, METIS may leave a side empty.
    return side if 0 < side.sum() < len(side) else np.arange(len(side)) < len(side) // 2


def lightest_cut_near(graph: csr_array, side: np.ndarray) -> np.ndarray:
    """The minimum cut near a given one. At least half of each side stays where it is.

    To make its halves equal, METIS shaves a sliver off a neighbouring cluster, and such a sliver
    would later pull two clusters together. A maximum flow finds the gap itself.
    """
    starts, ends = edge_starts(graph), graph.indices
    border = np.unique(starts[side[starts] != side[ends]])
    depth = dijkstra(graph, indices=border, unweighted=True, min_only=True, limit=_FREE_HOPS)
    is_free = np.isfinite(depth)
    for nodes in np.flatnonzero(side), np.flatnonzero(~side):
        is_free[nodes[np.argsort(depth[nodes], kind="stable")[len(nodes) // 2 :]]] = False
    # What stays of the two sides shrinks to the source, 0, and the sink, 1.
    place, size = np.where(is_free, np.cumsum(is_free) + 1, side), is_free.sum() + 2
    is_kept = place[starts] != place[ends]
    edges = place[starts[is_kept]], place[ends[is_kept]]
    network = csr_array((_whole_weights(graph.data[is_kept]), edges), (size, size))
    has_room = network > maximum_flow(network, 0, 1).flow
    is_beyond = np.ones(size, np.bool_)
    is_beyond[breadth_first_order(has_room, 0, return_predecessors=False)] = False
    return is_beyond[place]


def _split_at_weak_edges(graph: csr_array, parts: np.ndarray) -> np.ndarray:
    """A part that is small enough may still hold scraps of two clusters, with noise between them.

    Its strong edges then form two cores, and each node goes to the core that it reaches first.
    """
    part = parts[edge_starts(graph)]
    mean = np.bincount(part, graph.data)[part] / np.bincount(part)[part]
    cores = components(_with_edges(graph, graph.data >= _WEAK * mean))
    in_cores = np.flatnonzero(np.bincount(cores)[cores] >= _SMALLEST_CORE)
    if not len(in_cores):
        return parts
    lengths = csr_array((mean / graph.data, graph.indices, graph.indptr), graph.shape)
    nearest = dijkstra(lengths, indices=in_cores, min_only=True, return_predecessors=True)[2]
    return np.where(nearest < 0, parts, len(parts) + cores[np.maximum(nearest, 0)])


def _cut_apart(graph: csr_array, groups: np.ndarray) -> csr_array:
    return _with_edges(graph, groups[edge_starts(graph)] == groups[graph.indices])


def _with_edges(graph: csr_array, is_kept: np.ndarray) -> csr_array:
    kept = graph.copy()
    kept.data[~is_kept] = 0
    kept.eliminate_zeros()
    return kept


def _whole_weights(weights: np.ndarray) -> np.ndarray:
    weights = np.minimum(weights, _HEAVIEST * np.median(weights))
    return np.ceil(weights * (_TOTAL_WEIGHT / weights.sum())).astype(np.int32)
