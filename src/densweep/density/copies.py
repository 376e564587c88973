"""Rows that repeat. Most repeats are accidents of recording, but a hot spot is a real peak."""

from typing import NamedTuple

import numpy as np

from densweep.engine.distances import formulas
from densweep.engine.source import Source

_HOT = 5  # a hot spot repeats this many times as often as any row that is none
_ITS_OWN = 2 / 3  # of the rows that have one of its values
_FEW_KINDS = 15  # so few distinct rows show no density; how often they repeat is all there is


class Distinct(NamedTuple):
    first: np.ndarray  # the first of each set of equal rows, ascending
    place: np.ndarray  # for every row, the place of its equal in `first`


def distinct_rows(source: Source) -> Distinct:
    if isinstance(source, np.ndarray):
        return Distinct(*np.unique([row.argmin() for row in source], return_inverse=True))
    # Rounding leaves -0.0, which adding 0 turns into 0.0. Packed sets are no numbers.
    is_packed = source.measure.formula == formulas.JACCARD
    return equal_rows(source.values if is_packed else source.values + 0.0)


def equal_rows(table: np.ndarray) -> Distinct:
    """Rows are compared as bytes, so missing values are equal."""
    table = np.ascontiguousarray(table)
    first_equal = np.arange(len(table))
    # Sorting whole rows is slow, so it is kept for those that share their first value.
    _, level, counts = np.unique(
        table[:, 0].view(f"u{table.itemsize}"), return_inverse=True, return_counts=True
    )
    shared = np.flatnonzero(counts[level] > 1)
    as_bytes = table[shared].view(f"V{table[0].nbytes}").ravel()
    _, first, kind = np.unique(as_bytes, return_index=True, return_inverse=True)
    first_equal[shared] = shared[first[kind]]
    is_first = first_equal == np.arange(len(table))
    return Distinct(np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first_equal])


def in_hot_spots(distinct: Distinct, table: np.ndarray | None = None) -> np.ndarray:
    """Marks the rows of two or more piles that stand far above all other rows, as addresses do.

    One pile alone is a default or a zero. Nor is it a hot spot where the common values of a
    `table`'s columns merely meet.
    """
    repeats = np.bincount(distinct.place)
    ranked = np.sort(repeats)[::-1]
    if len(ranked) <= _FEW_KINDS:
        ranked = np.append(ranked, 1)
    last = np.flatnonzero(ranked[:-1] >= _HOT * ranked[1:]).max(initial=0)
    is_hot = (repeats >= ranked[last]) & (last > 0)
    if table is not None and is_hot.any():
        spots = distinct.first[is_hot]
        sharing = np.array([_frequencies(column)[spots] for column in table.T])
        is_own = repeats[is_hot] >= _ITS_OWN * sharing.min(axis=0)
        is_hot &= is_own.all() and table.shape[1] > 1
    return is_hot[distinct.place]


def _frequencies(column: np.ndarray) -> np.ndarray:
    _, level, counts = np.unique(column, return_inverse=True, return_counts=True)
    return counts[level]
