"""HDBSCAN: of DBSCAN's clusters at every eps, those that hold the most rows for longest."""

from dataclasses import dataclass

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.search import find_hierarchies
from densweep.engine.settings import require_whole
from densweep.methods.density.condensed_tree import ClusterTree, condensed_tree
from densweep.methods.density.defaults import least_cluster_size, min_pts_for, searchable_rows
from densweep.methods.shared.method import Clustering, Data, Method, Needs, by_first_row
from densweep.stats.overlap import cluster_sizes

_ROUNDING = 1e-10  # masses this close are equal, in whichever order they were summed


@dataclass(frozen=True, eq=False, repr=False)
class StableClusters(Clustering):
    strengths: np.ndarray  # by row: 1 at the heart of its cluster, less further out, 0 for noise


def fit(
    data: Data, min_pts: int | None = None, min_cluster_size: int | None = None
) -> StableClusters:
    if min_cluster_size is not None:
        require_whole(min_cluster_size, "min_cluster_size", 2)
    min_pts = min_pts_for(data.rows, min_pts, min_cluster_size)
    hierarchy = find_hierarchies(data.source, [min_pts], threads=data.threads)[min_pts]
    piles = cluster_sizes(hierarchy.labels(0.0))
    size = int(min_cluster_size or least_cluster_size(data.rows, min_pts, piles))
    tree = condensed_tree(hierarchy, min(size, data.rows))
    chosen = _select(tree.parent.tolist(), _excess_of_mass(tree).tolist())[tree.cluster]
    parameters = {"min_pts": min_pts, "min_cluster_size": size}
    return StableClusters(by_first_row(chosen), parameters, _strengths(tree, chosen))


def _excess_of_mass(tree: ClusterTree) -> np.ndarray:
    """By cluster: the sum over its rows of the span of density, 1 / eps, in which it holds them.

    It is infinite for a cluster of equal rows, which exists at eps 0.
    """
    sizes = np.bincount(tree.cluster, minlength=len(tree.parent))
    inherited = [0] * len(sizes)
    for child, parent in enumerate(tree.parent[:-1].tolist()):
        inherited[parent] += inherited[child] + sizes[child]
    with np.errstate(divide="ignore", invalid="ignore"):
        densest = 1 / tree.start
        sparsest = densest[tree.parent]
        own = np.bincount(tree.cluster, 1 / tree.joins - sparsest[tree.cluster], len(sizes))
        return own + np.where(inherited, inherited * (densest - sparsest), 0.0)


def _select(parents: list[int], mass: list[float]) -> np.ndarray:
    """By cluster: the chosen one that contains it, or noise. The root is never chosen."""
    below_root = range(len(parents) - 1)
    best_within, chosen = [0.0] * len(parents), [NOISE] * len(parents)
    for cluster in below_root:
        if best_within[cluster] <= mass[cluster] * (1 + _ROUNDING):
            chosen[cluster] = cluster
        best_within[parents[cluster]] += max(mass[cluster], best_within[cluster])
    for cluster in reversed(below_root):
        if chosen[parents[cluster]] != NOISE:
            chosen[cluster] = chosen[parents[cluster]]
    return np.array(chosen)


def _strengths(tree: ClusterTree, chosen: np.ndarray) -> np.ndarray:
    """The density at which a row leaves its cluster, over that at which the last rows do."""
    heart = tree.start[chosen]
    strengths = np.divide(heart, tree.joins, out=np.ones(len(chosen)), where=tree.joins > heart)
    return np.where(chosen == NOISE, 0.0, strengths)


METHOD = Method(
    title="HDBSCAN",
    family="density",
    citation="Campello, Moulavi and Sander (2013)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=lambda data: searchable_rows(data, passes=1),
)
