"""Communities of a weighted graph, by smart local moving (Waltman and van Eck, 2013).

Modularity is the weight inside the communities, less `resolution` times what chance would put
there. A higher resolution gives smaller communities.
"""

import numpy as np
from scipy.sparse import csr_array

from densweep.engine.compiling.jit import Kernel

_ROUNDS = 2  # the second starts from the result of the first; more gain little
_LEAST_GAIN = 1e-12  # of a node's strength, so that rounding cannot move it back and forth


def communities(
    graph: csr_array, resolution: float, rng: np.random.Generator, within: np.ndarray | None = None
) -> np.ndarray:
    """Each node's community, counted from 0. The graph is symmetric.

    With `within`, a group for each node, no community spans two groups.
    """
    found = np.arange(graph.shape[0])
    fences = np.zeros_like(found) if within is None else within.astype(np.int64)
    for _ in range(_ROUNDS):
        found = _improved(graph, found, fences, resolution / graph.sum(), rng)
    return found


def membership(groups: np.ndarray) -> csr_array:
    """A row for each node, with a 1 in the column of its group."""
    return csr_array((np.ones(len(groups)), groups, np.arange(len(groups) + 1)))


def contracted(graph: csr_array, groups: np.ndarray) -> csr_array:
    """The graph with one node for each group. The weight inside a group becomes a loop."""
    members = membership(groups)
    return members.T.tocsr() @ (graph @ members)


def _improved(
    graph: csr_array, start: np.ndarray, fences: np.ndarray, price: float, rng: np.random.Generator
) -> np.ndarray:
    """Move single nodes. Then find the parts of each community, and move those in the same way."""
    nodes = np.arange(len(start))
    found = _moved(graph, start, fences, price, rng)
    parts = _moved(graph, nodes, found, price, rng)
    if parts.max() + 1 == len(nodes):
        return found
    firsts = np.unique(parts, return_index=True)[1]
    return _improved(contracted(graph, parts), found[firsts], fences[firsts], price, rng)[parts]


def _moved(
    graph: csr_array, start: np.ndarray, fences: np.ndarray, price: float, rng: np.random.Generator
) -> np.ndarray:
    """The communities once no node gains by joining a neighbour with its own value of `fences`."""
    nodes, found, strengths = len(start), start.astype(np.int64), graph.sum(axis=1)
    edges = graph.indptr.astype(np.int64), graph.indices.astype(np.int64), graph.data
    volumes = np.bincount(found, strengths, nodes)
    scratch = np.ones(nodes, np.bool_), np.zeros(nodes)
    _move_nodes(edges, strengths, fences, price, rng.permutation(nodes), found, volumes, scratch)
    return np.unique(found, return_inverse=True)[1]


@Kernel
def _move_nodes(
    edges: tuple[np.ndarray, np.ndarray, np.ndarray],
    strengths: np.ndarray,
    fences: np.ndarray,
    price: float,
    queue: np.ndarray,
    community: np.ndarray,
    volumes: np.ndarray,
    scratch: tuple[np.ndarray, np.ndarray],
) -> None:
    # The queue is a ring that holds each node at most once. `pull` is all zeros between nodes.
    (starts, ends, weights), (is_queued, pull) = edges, scratch
    head, tail = 0, len(queue)
    while head < tail:
        node = queue[head % len(queue)]
        head += 1
        is_queued[node] = False
        for edge in range(starts[node], starts[node + 1]):
            if ends[edge] != node and fences[ends[edge]] == fences[node]:
                pull[community[ends[edge]]] += weights[edge]

        best = own = community[node]
        volumes[own] -= strengths[node]
        best_gain = pull[own] + strengths[node] * (_LEAST_GAIN - price * volumes[own])
        for edge in range(starts[node], starts[node + 1]):
            other = community[ends[edge]]
            gain = pull[other] - price * strengths[node] * volumes[other]
            if pull[other] > 0 and gain > best_gain:
                best, best_gain = other, gain
            pull[other] = 0.0
        volumes[best] += strengths[node]
        community[node] = best

        if best != own:
            for edge in range(starts[node], starts[node + 1]):
                if community[ends[edge]] != best and not is_queued[ends[edge]]:
                    queue[tail % len(queue)] = ends[edge]
                    is_queued[ends[edge]] = True
                    tail += 1
