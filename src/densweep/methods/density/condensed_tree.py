"""HDBSCAN's condensed tree: the clusters of a DBSCAN hierarchy that have a least size.

All merges at one eps count as a single event, so nothing depends on the order of the rows.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling.jit import Kernel, helper
from densweep.engine.hierarchy import Hierarchy

_NONE = -1


class ClusterTree(NamedTuple):
    """As eps grows, a cluster takes in rows until it meets another; both then end in a parent.

    Parents come after their children. The last cluster is the root, which is its own parent.
    """

    parent: np.ndarray  # by cluster
    start: np.ndarray  # by cluster: the least eps at which it exists
    cluster: np.ndarray  # by row: the first cluster that holds it,
    joins: np.ndarray  # and from which eps


class _Dendrogram(NamedTuple):
    """Its nodes are the rows and then the hierarchy's groups. A parent is always a group."""

    parent: np.ndarray
    height: np.ndarray
    size: np.ndarray  # the rows that it has taken in so far
    current: np.ndarray  # its cluster, once it is large enough
    arrived: np.ndarray  # how many clusters are merging into it at this eps,
    arrival: np.ndarray  # and one of them


def condensed_tree(hierarchy: Hierarchy, min_size: int) -> ClusterTree:
    """`min_size` is at least 2, and at most the number of rows."""
    rows, groups = len(hierarchy.core), len(hierarchy.parent)
    count = rows + groups
    current, arrival, cluster = np.full((3, count), _NONE)
    nodes = _Dendrogram(
        parent=rows + np.concatenate([_group_once_core(hierarchy), hierarchy.parent]),
        height=np.concatenate([hierarchy.core, hierarchy.height]),
        size=np.repeat([1, 0], [rows, groups]),
        current=current,
        arrived=np.zeros(count, np.intp),
        arrival=arrival,
    )
    # The last group merges into nothing. It takes in whatever is still apart at an infinite eps.
    nodes.parent[np.isinf(nodes.height)] = count - 1
    most = 2 * (rows // min_size)
    tree = ClusterTree(np.arange(most), np.empty(most), cluster, np.empty(count))
    found = _condense(nodes, np.argsort(nodes.height[:-1]), min_size, tree)
    return ClusterTree(tree.parent[:found], tree.start[:found], cluster[:rows], tree.joins[:rows])


def _group_once_core(hierarchy: Hierarchy) -> np.ndarray:
    """A row enters the hierarchy as a border row, and its group may merge before it is core."""
    group, rows = hierarchy.group.copy(), np.flatnonzero(np.isfinite(hierarchy.core))
    while len(rows := rows[hierarchy.height[group[rows]] <= hierarchy.core[rows]]):
        group[rows] = hierarchy.parent[group[rows]]
    return group


@Kernel
def _condense(nodes: _Dendrogram, by_height: np.ndarray, min_size: int, tree: ClusterTree) -> int:
    """Return the number of clusters."""
    found = stop = 0
    while stop < len(by_height):
        start, eps = stop, nodes.height[by_height[stop]]
        while stop < len(by_height) and nodes.height[by_height[stop]] == eps:
            _merge(nodes, by_height[stop])
            stop += 1
        for node in by_height[start:stop]:
            group = nodes.parent[node]
            if nodes.size[group] >= min_size:
                found = _settle(nodes, group, eps, tree, found)
                _hand_over(nodes, node, nodes.current[group], eps, tree)
    # A node that merged into a small group joins its first cluster when that group does.
    for node in by_height[::-1]:
        if tree.cluster[node] == _NONE:
            group = nodes.parent[node]
            tree.cluster[node], tree.joins[node] = tree.cluster[group], tree.joins[group]
    return found


@helper
def _merge(nodes: _Dendrogram, node: int) -> None:
    group = nodes.parent[node]
    nodes.size[group] += nodes.size[node]
    if nodes.current[node] != _NONE:
        nodes.arrived[group] += 1
        nodes.arrival[group] = nodes.current[node]


@helper
def _settle(nodes: _Dendrogram, group: int, eps: float, tree: ClusterTree, found: int) -> int:
    """A group continues the one cluster in it. With none or several, it starts a new one."""
    own = nodes.current[group]
    if nodes.arrived[group] + (own != _NONE) == 1:
        cluster = nodes.arrival[group] if own == _NONE else own
    else:
        cluster, found = found, found + 1
        tree.start[cluster] = eps
    _hand_over(nodes, group, cluster, eps, tree)
    nodes.current[group], nodes.arrived[group] = cluster, 0
    return found


@helper
def _hand_over(nodes: _Dendrogram, node: int, cluster: int, eps: float, tree: ClusterTree) -> None:
    if nodes.current[node] == _NONE:
        tree.cluster[node], tree.joins[node] = cluster, eps
    else:
        tree.parent[nodes.current[node]] = cluster
