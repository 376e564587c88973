"""What a search runs on: points, or a checked matrix of distances."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.coordinates import latitude_first
from densweep.engine.distances.precomputed import checked_distances
from densweep.engine.inputs.arrays import column_names, is_sparse
from densweep.engine.inputs.frames import take_columns
from densweep.engine.metrics import SPHERICAL, Metric, Points, checked_parameters
from densweep.errors import InputError

Source = Points | np.ndarray


def checked_metric(name: str, p: float | None, metric_params: Mapping[str, Any] | None) -> Metric:
    if p is not None and name != "minkowski":
        raise InputError(f"p belongs to the minkowski metric, not to {name}")
    metric = Metric.named(name, p)
    checked_parameters(name, metric_params)
    return metric


def coded(
    X: Any, metric: str, p: float | None, metric_params: Mapping[str, Any] | None = None
) -> tuple[np.ndarray, Coding]:
    """A caller's data as a checked table, with the coding that was fitted to it."""
    coding = Coding(checked_metric(metric, p, metric_params))
    if coding.metric.name == "precomputed" and is_sparse(X):
        raise InputError(
            "a sparse matrix does not say how far apart its absent pairs are. "
            "Pass the full matrix, or use densweep.DBSCAN, which takes a radius graph."
        )
    if metric in SPHERICAL and (positions := latitude_first(column_names(X))):
        X = take_columns(X, positions)
    return coding.fit(X, None, metric_params), coding


def search_source(table: np.ndarray, coding: Coding) -> Source:
    return checked_distances(table) if coding.metric.name == "precomputed" else coding.points(table)


def row_count(source: Source) -> int:
    return len(source.values) if isinstance(source, Points) else source.shape[0]


def weights_of(source: Source) -> np.ndarray | None:
    return source.weights if isinstance(source, Points) else None


def total_weight(source: Source) -> float:
    """How many rows the source stands for."""
    weights = weights_of(source)
    return row_count(source) if weights is None else float(weights.sum())


def take(source: Source, rows: np.ndarray) -> Source:
    """The source of only these rows, which are ascending."""
    if len(rows) == row_count(source):
        return source
    return source[np.ix_(rows, rows)] if isinstance(source, np.ndarray) else source.take(rows)


def joint_source(
    new: np.ndarray, old: np.ndarray, coding: Coding, old_rows: np.ndarray | slice = slice(None)
) -> Source:
    """New coded rows together with fitted ones: the points of both, or the distances between them.

    If `old` holds only some of the fitted rows, `old_rows` says which.
    """
    return new[:, old_rows] if coding.metric.name == "precomputed" else coding.stacked(new, old)


def take_joint(source: Source, new: np.ndarray, old: np.ndarray) -> Source:
    """The `joint_source` of some of a source's rows with others."""
    if isinstance(source, np.ndarray):
        return source[np.ix_(new, old)]
    return source.take(np.append(new, old))
