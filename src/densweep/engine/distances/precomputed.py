"""Checks on a table of distances that the user computed."""

import numpy as np

from densweep.errors import InputError

# Libraries that use dot products, or float32, leave this much rounding in their matrices.
_TOLERANCE = 1e-5
_TILE = 256


def checked_distances(matrix: np.ndarray) -> np.ndarray:
    """The finite `matrix`, if it is square, symmetric, not negative and zero on its diagonal.

    Where the two halves differ only by rounding, the smaller value counts for both.
    """
    refuse_oblong(matrix.shape)
    refuse_negative(matrix)
    tolerance = _TOLERANCE * matrix.max()
    row = int(matrix.diagonal().argmax())
    if matrix[row, row] > tolerance:
        raise InputError(
            f"row {row} is at distance {matrix[row, row]} from itself. "
            "Precomputed distances are 0 on the diagonal; are these similarities?"
        )
    is_exact = True
    for top in range(0, len(matrix), _TILE):
        for left in range(top, len(matrix), _TILE):
            upper = matrix[top : top + _TILE, left : left + _TILE]
            lower = matrix[left : left + _TILE, top : top + _TILE].T
            if np.array_equal(upper, lower):
                continue
            is_exact = False
            differs = ~np.isclose(upper, lower, rtol=_TOLERANCE, atol=_TOLERANCE * tolerance)
            for row, column in np.argwhere(differs)[:1] + np.array([top, left]):
                raise asymmetry(row, column, matrix[row, column], matrix[column, row])
    return matrix if is_exact else np.minimum(matrix, matrix.T)


def asymmetry(row: int, column: int, there: object, back: object) -> InputError:
    return InputError(
        f"precomputed distances must be symmetric, but row {row}, column {column} is {there} "
        f"and row {column}, column {row} is {back}"
    )


def refuse_oblong(shape: tuple[int, ...]) -> None:
    if shape[0] != shape[1]:
        raise InputError(
            f"precomputed distances must be square, but have {shape[0]} rows and {shape[1]} columns"
        )


def refuse_negative(matrix: np.ndarray) -> None:
    if matrix.min() < 0:
        row, column = np.unravel_index(matrix.argmin(), matrix.shape)
        raise InputError(
            f"Negative values in data: the precomputed distance in row {row}, column {column} "
            f"is {matrix.min()}"
        )
