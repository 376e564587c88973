"""Checks on eps, MinPts and other numbers that callers pass."""

import math
from numbers import Real
from typing import Any

import numpy as np

from densweep.errors import InputError

MOST_CELLS = 1_000  # pairs of eps and MinPts in a study, where each is a job
MOST_REPLICATES = 9_999  # enough for a p-value of 0.0001


def eps_values(given: Any) -> tuple[float, ...]:
    """One number or several, as ascending floats without repeats."""
    values = _numbers(given, "eps")
    for value in values:
        if not 0 < value < math.inf:
            raise InputError(f"eps must be a positive, finite number, not {value}")
    return tuple(sorted(set(map(float, values))))


def min_pts_values(given: Any) -> tuple[int, ...]:
    values = _numbers(given, "min_pts")
    for value in values:
        if not (1 <= value < math.inf and value == int(value)):
            raise InputError(f"min_pts must be a whole number of at least 1, not {value}")
    return tuple(sorted(set(map(int, values))))


def _numbers(given: Any, name: str) -> list[Any]:
    given = given.tolist() if isinstance(given, np.ndarray) else given
    values = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    if not values:
        raise InputError(f"{name} needs at least one value")
    for value in values:
        if not isinstance(value, Real) or isinstance(value, bool):
            raise InputError(f"{name} must be a number or a list of numbers, not {value!r}")
    return values


def require_whole(value: object, name: str, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
