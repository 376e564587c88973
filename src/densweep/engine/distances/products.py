"""The near pairs of a wide table without groups, in which a tree would rule out almost nothing.

Matrix products in float32 meet each pair once and bound its distance. A sweep only asks between
which two eps values a distance lies, so the exact one is computed where the bounds leave that open.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from densweep.engine.distances import formulas
from densweep.engine.distances.formulas import Columns, reduced_distance
from densweep.engine.metrics import Points
from densweep.engine.sampling import some_rows
from densweep.engine.workers import Workers

_LEAST_COLUMNS, _LEAST_ROWS = 128, 2000
_LEAST_REACH = 0.6  # the largest eps squared, over the usual squared distance
# With more near pairs, the tree's lists take less time and memory.
_MOST_PAIRS, _MOST_PAIRS_FOR_A_ROW = 5_000_000, 250
_SAMPLE, _TILE, _PAIRS_AT_ONCE = 512, 1024, 1024


class _Products(NamedTuple):
    """`left[i] @ right[j]` is just under the squared distance of two rows, counted in `unit`."""

    left: np.ndarray
    right: np.ndarray
    errors: np.ndarray  # it is under by at most the sum of the two rows' entries
    unit: float


def near_pairs(points: Points, eps: Sequence[float], workers: Workers) -> Any | None:
    """A sparse matrix with each pair once, at the least eps that reaches it.

    None if the tree suits these points better.
    """
    rows, measure, radii = len(points.values), points.measure, np.sort(eps)
    if not _is_bounded_by_products(points):
        return None
    with np.errstate(over="ignore"):
        largest = radii[-1] ** 2 if points.units.root == formulas.SQUARE_ROOT else radii[-1]
    reach = (largest + measure.slack) / measure.factor * (1 + 1e-6)
    sample = points.coordinates[some_rows(rows, _SAMPLE)]
    center = np.median(sample, axis=0)
    most_pairs = min(_MOST_PAIRS, _MOST_PAIRS_FOR_A_ROW * rows)
    if not _is_worthwhile(sample, center, reach, most_pairs / (rows**2 / 2)):
        return None
    if not (products := _products(points.coordinates, center)):
        return None
    found = [0]

    def search(corner: tuple[int, int]) -> tuple[np.ndarray, ...]:
        if sum(found) > 2 * most_pairs:  # the sample missed a dense spot
            return ()
        top, side = corner
        tile = products.left[top : top + _TILE] @ products.right[side : side + _TILE].T
        places = np.flatnonzero(tile <= np.float32(reach / products.unit + 1e-30))
        ones, others = np.divmod(places, tile.shape[1]) + np.array([[top], [side]])
        is_first = ones < others
        ones, others = ones[is_first], others[is_first]
        found.append(len(ones))
        low = tile.take(places[is_first]).astype(np.float64)
        return ones, others, low

    from scipy import sparse
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        corners = list(combinations_with_replacement(range(0, rows, _TILE), 2))
        tiles = workers.map("Finding neighbours", search, corners)
    if not all(tiles):
        return None
    ones, others, low = map(np.concatenate, zip(*tiles, strict=True))
    high = low + products.errors[ones] + products.errors[others]
    bands = _bands(points, ones, others, np.array([low, high]) * products.unit, radii)
    is_near = bands < len(radii)
    return sparse.coo_array((radii[bands[is_near]], (ones[is_near], others[is_near])), (rows, rows))


def _is_bounded_by_products(points: Points) -> bool:
    rows, width = points.coordinates.shape
    if rows < _LEAST_ROWS or width < _LEAST_COLUMNS or points.measure.stamps:
        return False
    if points.measure.formula == formulas.COSINE:  # a row of zeros is farther than it looks
        return bool(points.coordinates.any(axis=1).all())
    return points.measure.formula == formulas.SQUARES


def _is_worthwhile(sample: np.ndarray, center: np.ndarray, reach: float, most_near: float) -> bool:
    """Whether a share of at most `most_near` of the pairs is in reach, but most are close to it."""
    if not (products := _products(sample, center)):
        return False
    squares = (products.left @ products.right.T)[np.triu_indices(len(sample), 1)]
    squares = squares.astype(np.float64) * products.unit
    are_few = np.mean(squares <= reach) <= most_near
    return bool(are_few and reach >= _LEAST_REACH * np.median(squares))


def _products(table: np.ndarray, center: np.ndarray) -> _Products | None:
    """None if the squares would leave the range of a float."""
    rows, width = table.shape
    scale = float(max(table.max(), -table.min()))
    if not 1e-100 < scale < 1e100:
        return None
    left = np.ones((rows, width + 2), np.float32)
    squares = np.empty(rows)
    for start in range(0, rows, _TILE):
        some = (table[start : start + _TILE] - center) / scale
        left[start : start + _TILE, :width] = some
        squares[start : start + _TILE] = np.einsum("ij,ij->i", some, some)
    # In any order, a float32 sum of n products is off by at most n / 2^24 of their total size,
    # which here is at most twice the two rows' squares. This is double that, and covers underflow.
    error = squares * (width + 8) * 2.0**-22 + 1e-30
    right = left * np.float32(-2)
    left[:, width], right[:, width], right[:, width + 1] = squares - error, 1, squares - error
    return _Products(left, right, 2 * error, scale**2)


def _bands(
    points: Points, ones: np.ndarray, others: np.ndarray, bounds: np.ndarray, radii: np.ndarray
) -> np.ndarray:
    """For each pair, how many of the radii are too short for it."""
    measure, true_distance = points.measure, points.units.true_distance
    reduced = np.maximum(bounds * measure.factor + [[-measure.slack], [measure.slack]], 0)
    bands, at_most = radii.searchsorted(true_distance(reduced))
    unsure = np.flatnonzero(bands != at_most)
    for start in range(0, len(unsure), _PAIRS_AT_ONCE):
        some = unsure[start : start + _PAIRS_AT_ONCE]
        pair = (Columns(points.values[rows[some]].T, 0, 1) for rows in (ones, others))
        bands[some] = radii.searchsorted(true_distance(reduced_distance(measure, *pair)))
    return bands
