"""Ways to score a partition. Each favours the methods that were built for it."""

import numpy as np

from densweep.engine.distances.matrix import spanning_tree
from densweep.engine.hierarchy import NOISE
from densweep.methods.shared.method import members_of
from densweep.stats.overlap import cluster_sizes


def silhouette(matrix: np.ndarray, labels: np.ndarray) -> float | None:
    """Rousseeuw (1987), over the rows that are not noise. It takes two clusters."""
    rows = np.flatnonzero(labels != NOISE)
    own = np.unique(labels[rows], return_inverse=True)[1]
    sizes = cluster_sizes(own)
    if len(sizes) < 2:
        return None
    by_cluster = rows[np.argsort(own, kind="stable")]
    sums = np.add.reduceat(matrix[np.ix_(rows, by_cluster)], np.cumsum(sizes) - sizes, axis=1)
    at_home = np.arange(len(rows)), own
    within = sums[at_home] / np.maximum(sizes[own] - 1, 1)
    sums[at_home] = np.inf
    nearest = (sums / sizes).min(axis=1)
    widths = (nearest - within) / np.maximum(np.maximum(nearest, within), np.finfo(float).tiny)
    return float(np.where(sizes[own] > 1, widths, 0.0).mean())


def distances_to_means(table: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The straight line from each row that is not noise to the mean of its cluster."""
    clusters = (table[rows] for rows in members_of(labels))
    return np.concatenate([np.linalg.norm(each - each.mean(axis=0), axis=1) for each in clusters])


def longest_link(matrix: np.ndarray, labels: np.ndarray) -> float | None:
    """The longest step that is needed to walk through any one cluster, from row to row."""
    clusters = (matrix[np.ix_(rows, rows)] for rows in members_of(labels))
    trees = (spanning_tree(within, np.zeros(len(within))) for within in clusters)
    return max((float(tree.distances[1:].max(initial=0)) for tree in trees), default=None)


def dbcv(matrix: np.ndarray, labels: np.ndarray, dimensions: int) -> float | None:
    """Density-based clustering validation (Moulavi and others, 2014), from -1 to 1.

    A cluster scores well if its sparsest inner link is denser than its densest link to another.
    Noise and clusters of one row score 0. It takes two clusters.
    """
    clusters = [rows for rows in members_of(labels) if len(rows) > 1]
    if len(clusters) < 2:
        return None
    core, inner, sparseness = np.zeros(len(labels)), [], []
    for rows in clusters:
        within = matrix[np.ix_(rows, rows)]
        core[rows] = _all_points_core(within, dimensions)
        is_inner, widest = _inner_tree(within, core[rows])
        inner.append(rows[is_inner])
        sparseness.append(widest)
    everyone, total = np.concatenate(inner), 0.0
    for rows, own, widest in zip(clusters, inner, sparseness, strict=True):
        others = everyone[labels[everyone] != labels[own[0]]]
        reach = np.maximum(matrix[np.ix_(own, others)], np.maximum.outer(core[own], core[others]))
        gap = reach.min()
        total += len(rows) * (gap - widest) / (max(gap, widest) or 1)
    return float(total / len(labels))


def _all_points_core(within: np.ndarray, dimensions: int) -> np.ndarray:
    """A power mean of each row's distances, in which near rows count most and copies not at all."""
    apart = np.where(within > 0, within, np.inf)
    nearest = np.nan_to_num(apart.min(axis=1), posinf=0.0)
    # In units of the nearest, so that the powers cannot overflow.
    closeness = ((nearest[:, None] / apart) ** dimensions).sum(axis=1)
    return nearest * (np.maximum(closeness, 1) / (len(within) - 1)) ** (-1 / dimensions)


def _inner_tree(within: np.ndarray, core: np.ndarray) -> tuple[np.ndarray, float]:
    """The rows that are not leaves of the spanning tree, and the longest link between them."""
    tree = spanning_tree(within, core)
    parents, links = tree.positions[:, 0], tree.distances[:, 0]
    has_parent = links < np.inf
    is_inner = np.bincount(parents[has_parent], minlength=len(core)) + has_parent > 1
    inner_links = links[has_parent & is_inner & is_inner[parents]]
    widest = (inner_links if inner_links.size else links[has_parent]).max()
    return is_inner | ~is_inner.any(), float(widest)
