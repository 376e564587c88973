"""Ward's linkage of clustering features, as if their rows were there, with no matrix."""

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_int, helper
from densweep.engine.compiling.lanes import WIDTH
from densweep.engine.workers import Workers
from densweep.methods.hierarchical.dendrogram import Links, tree_of
from densweep.methods.hierarchical.features import (
    COUNT,
    LINK,
    absorb,
    blank_features,
    copy,
    least,
    squares_at,
)
from densweep.methods.shared.engine_calls import run_cancellable


def ward_tree(features: np.ndarray, workers: Workers) -> np.ndarray:
    """A height is the root of twice the sum of squares that the merge adds, as in SciPy."""
    lines, count = features.shape
    pool, chain = blank_features(lines, count), blank_features(lines, count)
    pool[:], pool[LINK] = features, np.arange(count)
    links, costs = Links.blank(count - 1), np.empty(count)
    run_cancellable(workers, "Merging subclusters", _merge_all, pool, chain, costs, links)
    return tree_of(links.ascending())


@Kernel
def _merge_all(
    pool: np.ndarray, chain: np.ndarray, costs: np.ndarray, links: Links, cancelled: np.ndarray
) -> None:
    """Follow a chain of nearest neighbours until two are each other's (Murtagh, 1983).

    A cluster is in the pool or in the chain. `costs` are of merging with the one before it there.
    """
    pooled, chained, line = pool.shape[1], as_int(0), 0
    while line < len(links.height) and not cancelled[0]:
        at, cost = pooled - 1, np.inf
        if chained:
            at, cost = _cheapest(pool, pooled, chain, chained - 1, costs[chained - 1])
        if at >= 0:
            copy(chain, chained, pool, at)
            copy(pool, at, pool, pooled - 1)
            costs[chained], pooled, chained = cost, pooled - 1, chained + 1
            continue
        chained -= 2
        links.left[line], links.right[line] = chain[LINK, chained], chain[LINK, chained + 1]
        links.height[line] = np.sqrt(2 * cost)
        absorb(chain, chained, chain, chained + 1)
        copy(pool, pooled, chain, chained)
        pooled, line = pooled + 1, line + 1


@helper
def _cheapest(
    pool: np.ndarray, pooled: int, chain: np.ndarray, tip: int, cost: float
) -> tuple[int, float]:
    """The pooled cluster that merges with the tip for the least, or -1 if none beats `cost`."""
    best, count = as_int(-1), chain[COUNT, tip]
    for start in range(0, pooled, WIDTH):
        counts = lanes.load(pool[COUNT], start)
        offers = squares_at(pool, start, chain, tip) * (counts * count / (counts + count))
        best, cost = least(offers, start, pooled, best, cost)
    return best, cost
