"""What the right answer is: scikit-learn's DBSCAN on a SciPy distance matrix."""

import json
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics.pairwise import haversine_distances

CASES = Path(__file__).parent / "cases"
DBSCAN_CASES = json.loads((CASES / "dbscan.json").read_text())
_SCIPY_NAMES = {"manhattan": "cityblock", "matching": "hamming"}


def distances(table, metric="euclidean", p=None):
    if metric == "haversine":
        return haversine_distances(table)
    if metric == "geographic":
        return haversine_distances(np.radians(table)) * 6371.0088
    if metric == "jaccard":
        table = np.asarray(table) != 0
    if metric in ("seuclidean", "mahalanobis"):  # cdist would count each row twice in its defaults
        return squareform(pdist(table, metric))
    matrix = cdist(table, table, _SCIPY_NAMES.get(metric, metric), **({"p": p} if p else {}))
    if metric in ("cosine", "correlation"):  # SciPy leaves rounding error between parallel rows
        matrix[matrix < (np.shape(table)[1] + 8) * 2.0**-52] = 0
    np.fill_diagonal(matrix, 0)
    return matrix


def gower(frame):
    total, compared = np.zeros((2, len(frame), len(frame)))
    for _, column in frame.items():
        known = np.outer(column.notna(), column.notna())
        if column.dtype.kind in "if":
            values = column.to_numpy(float)
            term = abs(values[:, None] - values) / ((column.max() - column.min()) or 1)
        else:
            values = column.to_numpy(object, na_value=None)
            term = values[:, None] != values
        total += np.where(known, term, 0)
        compared += known
    matrix = np.where(compared > 0, total / np.maximum(compared, 1), 1)
    np.fill_diagonal(matrix, 0)
    return matrix


def fit(matrix, eps, min_pts, weights=None):
    return DBSCAN(eps, min_samples=min_pts, metric="precomputed").fit(matrix, sample_weight=weights)


def labels(matrix, eps, min_pts):
    return fit(matrix, eps, min_pts).labels_


def tree_labels(table, eps, min_pts):
    """For tables too large for a matrix."""
    return DBSCAN(eps, min_samples=min_pts, algorithm="ball_tree").fit(table).labels_


def eps_at_ties(matrix, count=5):
    """Values that are exactly the distance of some pair, from near neighbours to far ones."""
    nearest = np.sort(matrix, axis=1)[:, :24]
    nearest = nearest[(nearest > 0) & np.isfinite(nearest)]
    shares = np.linspace(0.02, 0.98, count)
    return (
        np.unique(np.quantile(nearest, shares, method="lower")).tolist() if nearest.size else [1.0]
    )
