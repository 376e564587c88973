"""Checks on a table of distances that the user computed."""

import numpy as np

from densweep.engine.inputs.arrays import is_sparse
from densweep.errors import InputError

# How much is taken for rounding. Distances from dot products in float32 have errors in their
# squares, so those near 0 are off by far more than float32's seven digits suggest.
_RELATIVE = 1e-5  # of a distance itself
_NEAR_ZERO = 0.02  # of a long distance: the 90th percentile, which a few huge entries do not move
_DIAGONAL, _NEGATIVE = 0.05, 0.001  # of the largest distance
_TINY = 1e-12  # for a matrix that holds nothing but rounding
_TILE = 256


def checked_distances(matrix: np.ndarray) -> np.ndarray:
    """The finite `matrix`, made exactly symmetric, not negative and zero on its diagonal.

    It must be all that within rounding. Where its halves differ, the smaller value counts for both.
    Of a sparse radius graph, only the shape is checked here.
    """
    _refuse_oblong(matrix.shape)
    if is_sparse(matrix):
        return matrix
    refuse_negative(matrix)
    diagonal = np.abs(matrix.diagonal())
    row = int(diagonal.argmax())
    if diagonal[row] > max(_DIAGONAL * matrix.max(), _TINY):
        raise InputError(
            f"row {row} is at distance {matrix[row, row]} from itself. Precomputed distances are 0 "
            "on the diagonal; are these similarities, or were they computed with too few digits?"
        )
    step = 1 + len(matrix) // _TILE
    long = np.quantile(matrix[::step, ::step], 0.9, method="lower")
    near_zero = max(_NEAR_ZERO * long, 2 * diagonal[row])
    if _is_exactly_symmetric(matrix, near_zero) and not diagonal[row] and matrix.min() >= 0:
        return matrix
    cleaned = np.minimum(matrix, matrix.T)
    np.fill_diagonal(cleaned, 0.0)
    return np.maximum(cleaned, 0.0, out=cleaned)


def _is_exactly_symmetric(matrix: np.ndarray, near_zero: float) -> bool:
    """Refuses halves that differ by more than rounding, which can turn 0 into `near_zero`."""
    is_exact = True
    for top in range(0, len(matrix), _TILE):
        for left in range(top, len(matrix), _TILE):
            upper = matrix[top : top + _TILE, left : left + _TILE]
            lower = matrix[left : left + _TILE, top : top + _TILE].T
            if np.array_equal(upper, lower):
                continue
            is_exact = False
            allowed = np.hypot(np.minimum(upper, lower), near_zero) * (1 + _RELATIVE)
            differs = np.maximum(upper, lower) > allowed
            for row, column in np.argwhere(differs)[:1] + np.array([top, left]):
                raise asymmetry(row, column, matrix[row, column], matrix[column, row])
    return is_exact


def asymmetry(row: int, column: int, there: object, back: object) -> InputError:
    return InputError(
        f"precomputed distances must be symmetric, but row {row}, column {column} is {there} "
        f"and row {column}, column {row} is {back}"
    )


def _refuse_oblong(shape: tuple[int, ...]) -> None:
    if shape[0] != shape[1]:
        raise InputError(
            f"precomputed distances must be square, but have {shape[0]} rows and {shape[1]} columns"
        )


def refuse_negative(matrix: np.ndarray) -> None:
    """Lets rounding pass, but never -1, which is a common code for a missing value."""
    least = matrix.min()
    if least < -_TINY and (least <= -1 or least < -_NEGATIVE * matrix.max()):
        row, column = np.unravel_index(matrix.argmin(), matrix.shape)
        raise InputError(
            f"Negative values in data: the precomputed distance in row {row}, column {column} "
            f"is {least}"
        )
