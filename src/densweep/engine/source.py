"""What a search runs on: points, or a checked matrix of distances."""

from typing import Any

import numpy as np

from densweep.engine.coding import Coding, is_sparse
from densweep.engine.distances.precomputed import checked_distances
from densweep.engine.metrics import Metric, Points
from densweep.errors import InputError

Source = Points | np.ndarray


def coded(X: Any, metric: str, p: float | None) -> tuple[np.ndarray, Coding]:
    """A caller's data as a checked table, with the coding that was fitted to it."""
    if p is not None and metric != "minkowski":
        raise InputError(f"p belongs to the minkowski metric, not to {metric}")
    coding = Coding(Metric.named(metric, p))
    if coding.metric.name == "precomputed" and is_sparse(X):
        raise InputError(
            "a sparse matrix does not say how far apart its absent pairs are. "
            "Pass the full matrix, or use densweep.DBSCAN, which takes a radius graph."
        )
    return coding.fit(X), coding


def search_source(table: np.ndarray, coding: Coding) -> Source:
    return checked_distances(table) if coding.metric.name == "precomputed" else coding.points(table)


def row_count(source: Source) -> int:
    return len(source if isinstance(source, np.ndarray) else source.values)


def take(source: Source, rows: np.ndarray) -> Source:
    """The source of only these rows, which are ascending."""
    if len(rows) == row_count(source):
        return source
    return source[np.ix_(rows, rows)] if isinstance(source, np.ndarray) else source.take(rows)
