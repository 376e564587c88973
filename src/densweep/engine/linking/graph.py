"""DBSCAN at one setting on precomputed distances, dense or sparse, through SciPy's graphs."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from densweep.engine.distances.precomputed import asymmetry, refuse_negative
from densweep.engine.hierarchy import NOISE


def cluster_distances(
    distances: Any, eps: float, enough: float, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's label, and whether it is core. A sparse matrix leaves out the far pairs."""
    near = within(distances, eps)
    for row, column in np.transpose((near > near.T).nonzero())[:1]:
        raise asymmetry(row, column, "within eps", "not")
    near = near + sparse.eye_array(near.shape[0], dtype=np.bool_)
    is_core = near @ weights >= enough
    _, components = connected_components(near[is_core][:, is_core], directed=False)
    first_rows = np.unique(components, return_index=True)[1]
    core_labels = np.argsort(np.argsort(first_rows))[components]
    return _lowest_label(near[:, is_core], core_labels), is_core


def label_by_distances(to_cores: Any, core_labels: np.ndarray, eps: float) -> np.ndarray:
    return _lowest_label(within(to_cores, eps), core_labels)


def within(distances: Any, eps: float) -> sparse.csr_array:
    """Which pairs are neighbours."""
    if distances.size:
        refuse_negative(distances)
    if not sparse.issparse(distances):
        return sparse.csr_array(distances <= eps)
    near = sparse.csr_array(distances, dtype=np.float64, copy=True)
    near.data = near.data <= eps  # a stored zero is a distance, not an absence
    near.eliminate_zeros()
    return near


def _lowest_label(near_cores: sparse.csr_array, core_labels: np.ndarray) -> np.ndarray:
    labels = np.full(near_cores.shape[0], NOISE)
    reached = np.flatnonzero(np.diff(near_cores.indptr))
    labels[reached] = np.minimum.reduceat(
        core_labels[near_cores.indices], near_cores.indptr[reached]
    )
    return labels
