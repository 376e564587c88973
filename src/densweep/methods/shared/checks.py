"""Refuse parameters and tables that a method cannot use, in the same words for every method."""

import math
from numbers import Real

import numpy as np

from densweep.errors import InputError, unknown_name

LARGEST_LENGTH = 1e140  # sums of squares still fit in a float


def require_number(
    value: object,
    name: str,
    *,
    or_zero: bool = False,
    below: float = math.inf,
    at_most: float = math.inf,
) -> None:
    """It must be positive and finite, and within any bound that is given."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not ((number >= 0 if or_zero else number > 0) and number < below and number <= at_most):
        bounds = "of at least 0" if or_zero else "above 0"
        bounds += f" and below {below}" if below < math.inf else ""
        bounds += f" and at most {at_most}" if at_most < math.inf else ""
        raise InputError(f"{name} must be a finite number {bounds}, not {value!r}")


def require_one_of(value: object, name: str, known: list[str]) -> None:
    if not isinstance(value, str) or value not in known:
        raise InputError(unknown_name(name, str(value), known))


def require_distinct(k: int, distinct_rows: int) -> None:
    if distinct_rows < k:
        rows = "row" if distinct_rows == 1 else "rows"
        raise InputError(f"k is {k}, but the table has only {distinct_rows} distinct {rows}")


def require_moderate(largest: float, what: str = "distances between rows") -> None:
    if not largest < LARGEST_LENGTH:
        raise InputError(f"the {what} are too large, beyond {LARGEST_LENGTH:g}; scale the table")


def require_perceptible(table: np.ndarray) -> None:
    """Squares of tiny values are 0, so that all rows would seem equal."""
    if 0 < (largest := max(table.max(), -table.min())) < 1 / LARGEST_LENGTH:
        raise InputError(f"the values are too small, at most {largest:g}; scale the table")
