"""Ways to score a partition. Each favours the methods that were built for it."""

import numpy as np

from densweep.engine.hierarchy import NOISE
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
