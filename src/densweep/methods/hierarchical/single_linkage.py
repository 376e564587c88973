"""Single linkage from the engine's spanning tree, with no matrix of distances."""

import numpy as np

from densweep.engine.memory import require_memory, search_bytes
from densweep.engine.pairs import space_of
from densweep.engine.search import neighbor_index
from densweep.methods.hierarchical.dendrogram import Links, cut, tree_of
from densweep.methods.shared.checks import require_moderate
from densweep.methods.shared.engine_calls import distances_to
from densweep.methods.shared.method import Data

_ROUNDING = 1e-12  # NumPy and the kernels may differ in the last digit of an arc


def single_linkage(data: Data, k: int | None) -> np.ndarray:
    """`k` is the number of clusters at which the tree will be cut, if it is known."""
    links = _spanning_links(data)
    if k is not None and 1 < k < data.rows and links.height[-k] == links.height[1 - k]:
        _link_neighbors(data, links, links.height[-k])
    return tree_of(links)


def _spanning_links(data: Data) -> Links:
    """At MinPts 2, DBSCAN connects two rows from their distance on, as single linkage does."""
    require_memory(search_bytes(data.rows, data.width, 1, 4), f"linking {data.rows:,} rows")
    with data.workers(data.table.size) as workers:
        index = neighbor_index(data.source, 1, workers)
    parent, height = index.spanning.positions[:, 0], index.spanning.distances[:, 0]
    # Which row of a cluster is the parent depends on the threads. The eldest one does not.
    while (is_passed := (height[parent] <= height) & (parent[parent] != parent)).any():
        parent = np.where(is_passed, parent[parent], parent)
    rows = index.order.astype(np.int64)
    links = Links(rows[parent], rows, index.units.true_distance(height))
    links = links.take(np.argsort(height, kind="stable")[:-1])  # the root has no link
    require_moderate(links.height.max())
    return links


def _link_neighbors(data: Data, links: Links, height: float) -> None:
    """Replace the links of this height by pairs of rows that are this far apart.

    The engine says which groups unite at a height, but not which of them touch. A cut that takes
    only some of these merges could otherwise join two groups and leave out the one between them.
    """
    tied = np.flatnonzero(links.height == height)
    tree, space = tree_of(links), space_of(data.source)
    group, union = cut(tree, data.rows - tied[0]), cut(tree, data.rows - tied[-1] - 1)
    sizes = np.bincount(group)[group]
    uniting = np.flatnonzero(sizes < np.bincount(union)[union])
    unlinked = list(tied[::-1])
    # Small groups come first, so that the rows of the largest are never measured from.
    for row in uniting[np.argsort(sizes[uniting], kind="stable")]:
        distances = distances_to(space, [row])[0]
        near = np.flatnonzero(distances <= height * (1 + _ROUNDING))
        near = near[(group[near] != group[row]) & (union[near] == union[row])]
        for other in near[np.unique(group[near], return_index=True)[1]]:
            line = unlinked.pop()
            links.left[line], links.right[line] = row, other
        if not unlinked:
            return
        if len(near):
            group[np.isin(group, group[near])] = group[row]
