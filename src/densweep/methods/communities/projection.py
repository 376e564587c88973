"""From a wide table to its leading principal axes, which hold the groups and little noise."""

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.metrics import WHITENED
from densweep.methods.shared.checks import LARGEST_LENGTH, require_moderate
from densweep.methods.shared.method import Data
from densweep.methods.voting.projection import Projection, widest_axes

MOST_AXES = 64
_STRAIGHT = ("euclidean", "sqeuclidean", "cosine", "correlation", *WHITENED)
_NARROW = 16  # columns; there, exact distances are as quick, and neighbours can be very close
_FARTHEST = 1e6  # in usual radii, so that squares fit in single precision


def project(projection: Projection, table: np.ndarray, coding: Coding) -> np.ndarray:
    return projection.apply(_coordinates(table, coding), _FARTHEST).astype(np.float32)


def can_project(data: Data) -> bool:
    return data.metric in _STRAIGHT and data.width > _NARROW


def fit_projection(sample: np.ndarray, coding: Coding) -> Projection:
    coordinates = _coordinates(sample, coding)
    require_moderate(max(coordinates.max(), -coordinates.min()), "values")
    origin = np.median(coordinates[:1000], axis=0)
    centered = coordinates - origin
    radii = np.linalg.norm(centered, axis=1)
    radius = np.median(radii[radii > 0]) if radii.any() else 1.0
    if len(origin) <= MOST_AXES:
        return Projection(origin, np.eye(len(origin)) / radius)
    return Projection(origin, widest_axes(centered, radii, radius, MOST_AXES, np.float32))


def _coordinates(table: np.ndarray, coding: Coding) -> np.ndarray:
    """Straight lines between them rank the pairs of rows as the metric does."""
    table = np.asarray(table, np.float64)
    if coding.metric.name == "cosine":
        # The engine sums lengths in a fixed order, which takes as long as the search itself.
        lengths = np.sqrt(np.einsum("ij,ij->i", table, table))[:, None]
        if lengths.min() > 1 / LARGEST_LENGTH and lengths.max() < LARGEST_LENGTH:
            return table / lengths
    return coding.points(table).coordinates
