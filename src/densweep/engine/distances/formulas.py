"""The distance formulas, and the cheap lower bounds that let a search skip rows.

Searches work on *reduced* distances, which rank pairs as the true ones do but skip the final
root. `true_distance` applies it. Sums run over the columns from left to right, as SciPy's do, so
that both give the same float.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import helper
from densweep.engine.compiling.lanes import Lanes

# Norms add up one term for each column. CAPPED's are at most 1, and 0 for a missing value.
SQUARES, ABSOLUTE, LARGEST, CAPPED = range(4)
# Formulas that are more than a norm of the differences.
MINKOWSKI, COSINE, JACCARD, GOWER = range(4, 8)
# What turns a reduced distance into the true one.
IDENTITY, SQUARE_ROOT, ARC, SHARE = range(4)


class Measure(NamedTuple):
    """A metric as kernels see it.

    The formula reads a row's `values`. The tree is built on its `coordinates`, and
    `norm(difference of coordinates) * factor - slack` never exceeds the reduced distance.

    Both may be followed by two `stamps`: the row's group and its time. Rows of different groups,
    or further apart in time than the `window`, are at an infinite distance.
    """

    formula: int
    values: int  # how many there are in a row
    norm: int
    coordinates: int
    factor: float = 1.0
    slack: float = 0.0
    exponent: float = 2.0
    spans: np.ndarray = np.ones(0)  # Gower's column ranges
    sketched: int = 0  # how many columns the sketch has; the same bound holds for it
    stamps: int = 0
    window: float = 0.0


class Units(NamedTuple):
    root: int = IDENTITY
    constant: float = 1.0  # the sphere's radius, or the number that a share is taken of

    def true_distance(self, reduced: np.ndarray) -> np.ndarray:
        if self.root == SQUARE_ROOT:
            return np.sqrt(reduced)
        if self.root == ARC:
            arc = np.arcsin(np.minimum(np.sqrt(reduced) / 2, 1)) * (2 * self.constant)
            return np.where(reduced < np.inf, arc, np.inf)
        return reduced / self.constant if self.root == SHARE else reduced


class Columns(NamedTuple):
    """Where to read rows: column c starts at `array[first + c * step]`."""

    array: np.ndarray
    first: int
    step: int


@helper
def across(rows: Columns, column: int) -> Lanes:
    return lanes.load(rows.array, rows.first + column * rows.step)


@helper
def single(row: Columns, column: int) -> float:
    return row.array[np.uint64(row.first + column * row.step)]


@helper
def add_term(norm: int, total: Lanes, difference: Lanes) -> Lanes:
    if norm == SQUARES:
        return total + difference * difference
    if norm == ABSOLUTE:
        return total + abs(difference)
    if norm == LARGEST:
        return lanes.larger(total, abs(difference))
    return total + lanes.smaller(lanes.larger(abs(difference), 0.0), 1.0)


@helper
def norm_between(norm: int, width: int, rows: Columns, other: Columns) -> Lanes:
    total = lanes.full(0.0)
    for column in range(width):
        total = add_term(norm, total, across(rows, column) - single(other, column))
    return total


@helper
def lower_bound(measure: Measure, norm: Lanes) -> Lanes:
    """A bound on the reduced distance, from a norm of the differences in coordinates."""
    if measure.slack == 0:  # the coordinates are the values
        return norm
    if measure.formula == MINKOWSKI:
        norm = lanes.sqrt(lanes.smaller(norm, 1e300))
    return lanes.larger(norm * measure.factor - measure.slack, 0.0)


@helper
def reduced_distance(measure: Measure, rows: Columns, other: Columns) -> Lanes:
    """From each of `rows` to the one `other` row."""
    distance = _by_formula(measure, rows, other)
    if not measure.stamps:
        return distance
    group, time = measure.values, measure.values + 1
    group_gap = across(rows, group) - single(other, group)
    return unless_apart(measure, group_gap, across(rows, time) - single(other, time), distance)


@helper
def unless_apart(measure: Measure, group_gap: Lanes, time_gap: Lanes, distance: Lanes) -> Lanes:
    return lanes.where((group_gap == 0.0) & (abs(time_gap) <= measure.window), distance, np.inf)


@helper
def _by_formula(measure: Measure, rows: Columns, other: Columns) -> Lanes:
    formula, width = measure.formula, measure.values
    if formula == SQUARES:  # spelt out, so that the commonest loop is compiled without branches
        return norm_between(SQUARES, width, rows, other)
    if formula <= CAPPED:
        return norm_between(formula, width, rows, other)
    if formula == MINKOWSKI:
        return _minkowski(measure.exponent, width, rows, other)
    if formula == COSINE:
        return _cosine(width - 1, rows, other)
    if formula == JACCARD:
        return _jaccard(width - 1, rows, other)
    return _gower(measure.spans, rows, other)


@helper
def _minkowski(exponent: float, width: int, rows: Columns, other: Columns) -> Lanes:
    # Where the powers would overflow or vanish, count in units of the largest difference.
    largest = norm_between(LARGEST, width, rows, other)
    safe = 2.0 ** (900 / exponent)
    is_safe = (largest < safe) & (lanes.full(1 / safe) < largest) | (largest == 0.0)
    unit = lanes.where(is_safe, 1.0, largest)
    total = lanes.full(0.0)
    for column in range(width):
        difference = abs(across(rows, column) - single(other, column))
        total = total + lanes.power(difference / unit, exponent)
    return lanes.power(total, 1 / exponent) * unit


@helper
def rounding_error(width: int) -> float:
    """More than rounding can change a cosine of `width` columns by."""
    return (width + 8) * 2.0**-52


@helper
def dot(width: int, rows: Columns, other: Columns) -> Lanes:
    """In two sums and a remainder, which is SciPy's order."""
    even = odd = lanes.full(0.0)
    for column in range(1, width, 2):
        even = even + across(rows, column - 1) * single(other, column - 1)
        odd = odd + across(rows, column) * single(other, column)
    if width % 2:
        return even + odd + across(rows, width - 1) * single(other, width - 1)
    return even + odd


@helper
def _cosine(width: int, rows: Columns, other: Columns) -> Lanes:
    """A row's values end with its length. Parallel rows are at exactly 0."""
    cosine = dot(width, rows, other) / (across(rows, width) * single(other, width))
    distance = lanes.full(1.0) - lanes.larger(cosine, -1.0)
    return lanes.where(distance < rounding_error(width), 0.0, distance)


@helper
def _jaccard(words: int, rows: Columns, other: Columns) -> Lanes:
    """A row's values are its set, packed 64 items to a word, and then the set's size."""
    shared = lanes.full(0.0)
    for word in range(words):
        shared = shared + lanes.shared_bits(across(rows, word), single(other, word))
    union = across(rows, words) + single(other, words) - shared
    return (union - shared) / lanes.larger(union, 1.0)


@helper
def _gower(spans: np.ndarray, rows: Columns, other: Columns) -> Lanes:
    """Categories are whole codes with span 1. Rows with no column in common are at distance 1."""
    total, compared = lanes.full(0.0), lanes.full(0.0)
    for column in range(len(spans)):
        term = abs(across(rows, column) - single(other, column)) / spans[column]
        is_known = term == term
        total = total + lanes.where(is_known, lanes.smaller(term, 1.0), 0.0)
        compared = compared + lanes.where(is_known, 1.0, 0.0)
    return lanes.where(compared == 0.0, 1.0, total / lanes.larger(compared, 1.0))
