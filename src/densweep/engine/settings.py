"""Checks on eps, MinPts and other numbers that callers pass."""

import math
from collections.abc import Sized
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from densweep.errors import InputError

MOST_CELLS = 1_000  # pairs of eps and MinPts in a study, where each is a job
MOST_SWEPT_CELLS = 100_000  # in `sweep`, which cuts a cell only when it is asked for
MOST_MIN_PTS_VALUES = 1_000  # each has a hierarchy of its own
MOST_REPLICATES = 10_000  # enough for a p-value below 0.0001


def eps_values(given: Any) -> tuple[float, ...]:
    """One number or several, as ascending floats without repeats."""
    values = _numbers(given, "eps", MOST_SWEPT_CELLS)
    for value in values:
        if not 0 < value < math.inf:
            raise InputError(f"eps must be a positive, finite number, not {value}")
    return tuple(sorted(set(map(float, values))))


def min_pts_values(given: Any) -> tuple[int, ...]:
    values = _numbers(given, "min_pts", MOST_MIN_PTS_VALUES)
    for value in values:
        if not (1 <= value < math.inf and value == int(value)):
            raise InputError(f"min_pts must be a whole number of at least 1, not {value}")
    return tuple(sorted(set(map(int, values))))


def _numbers(given: Any, name: str, most: int) -> list[Any]:
    given = np.atleast_1d(given)[: most + 1].tolist() if isinstance(given, np.ndarray) else given
    is_several = np.iterable(given) and not isinstance(given, str)
    values = list(islice(given, most + 1)) if is_several else [given]
    if len(values) > most:
        raise InputError(f"{name} may have at most {most:,} values")
    if not values:
        raise InputError(f"{name} needs at least one value")
    for value in values:
        if not isinstance(value, Real) or isinstance(value, bool):
            raise InputError(f"{name} must be a number or a list of numbers, not {value!r}")
    return values


def require_whole(value: object, name: str, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def require_replicates(replicates: int) -> None:
    require_whole(replicates, "replicates", 0)
    if replicates > MOST_REPLICATES:
        raise InputError(f"replicates may be at most {MOST_REPLICATES:,}, not {replicates:,}")


def require_cells(eps: Sized, min_pts: Sized, most: int = MOST_CELLS) -> None:
    if (cells := len(eps) * len(min_pts)) > most:
        raise InputError(
            f"{len(eps):,} values of eps and {len(min_pts):,} of min_pts make {cells:,} cells, "
            f"but the limit is {most:,}"
        )
