"""DBSCAN at one setting, and the labels that it gives new rows, on points or on distances."""

import math
from typing import NamedTuple

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.metrics import Points
from densweep.engine.single import cluster_once, have_enough_neighbors, label_new_rows
from densweep.engine.source import Source, row_count, weights_of
from densweep.engine.tree.weighing import enough_for


class Labelling(NamedTuple):
    labels: np.ndarray  # each row's cluster, or -1 for noise
    is_core: np.ndarray


def fit_dbscan(
    source: Source,
    eps: float,
    min_pts: float,
    weights: np.ndarray | None = None,
    threads: int | None = None,
) -> Labelling:
    """A row of weight 2 counts as two rows. Without `weights`, those of the source count."""
    weights = weights_of(source) if weights is None else weights
    weights = np.ones(row_count(source)) if weights is None else weights
    enough = enough_for(min_pts)
    if isinstance(source, Points):
        return Labelling(*cluster_once(source, float(eps), enough, weights, threads))

    from densweep.engine.linking.graph import cluster_distances  # SciPy is slow to import

    return Labelling(*cluster_distances(source, eps, enough, weights))


def predict_dbscan(
    joint: Source,
    fitted: Labelling,
    eps: float,
    min_pts: float = math.inf,
    threads: int | None = None,
) -> Labelling:
    """Each new row joins the lowest-numbered cluster with a core row within eps, else the noise.

    `joint` comes from `joint_source` or `take_joint`, and `fitted` describes its old rows.
    A clustered row is core if the old rows within eps weigh `min_pts`. By default none is counted.
    """
    core_labels = fitted.labels[fitted.is_core]
    is_counted = min_pts < math.inf
    if isinstance(joint, Points):
        new = row_count(joint) - len(fitted.labels)
        with_cores = joint.take(np.append(np.arange(new), new + np.flatnonzero(fitted.is_core)))
        labels = label_new_rows(with_cores, core_labels, float(eps), threads)
        is_dense = is_counted and have_enough_neighbors(joint, new, eps, int(min_pts), threads)
    else:
        from densweep.engine.linking.graph import label_by_distances, within

        labels = label_by_distances(joint[:, np.flatnonzero(fitted.is_core)], core_labels, eps)
        is_dense = is_counted and within(joint, eps).sum(axis=1) >= min_pts
    return Labelling(labels, (labels != NOISE) & is_dense)
