"""Numbered columns that are the coordinates of one vector, such as an image's pixels."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from densweep.engine.metrics import WIDE
from densweep.engine.sampling import some_rows
from densweep.tables.preparing.wild_cells import find_fences

_SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 50_000
_LEAST_SPAN = 0.25  # of the range of all the columns together
_MOST_NARROW = 0.25  # of the columns, as at an image's border
_RATING_LEVELS = range(3, 13)
_FEWEST_DIRECTIONS = 3  # a circle is a shape in the plane
_LENGTH_ROUNDING = 2e-3  # enough for half precision


def numbered_columns(names: Sequence[str]) -> list[str]:
    """The largest family of names that differ only in their numbers, if it is wide."""
    stems = [re.sub(r"\d+", "0", name) for name in names]
    for common, count in Counter(stems).most_common(1):
        if count >= WIDE:
            return [name for name, stem in zip(names, stems, strict=True) if stem == common]
    return []


def unnamed_columns(names: Sequence[str]) -> list[str]:
    """Those of a wide table that are known only by their positions."""
    return numbered_columns([name for name in names if re.fullmatch(r"(column_)?\d+", name)])


def share_one_unit(columns: pd.DataFrame) -> bool:
    """Whether the numeric columns cover one range, or make rows of unit length.

    An identifier or a wild cell stretches that range, and so leaves the other columns narrow.
    """
    low, high = (
        each.to_numpy(np.float64, na_value=np.nan) for each in (columns.min(), columns.max())
    )
    low, high = low[high > low], high[high > low]
    if len(low) < WIDE // 2 or not np.isfinite([low, high]).all():
        return False
    ends = np.array([low.min(), high.max()])
    sample = _sample(columns)
    cells = sample.ravel()[some_rows(sample.size, _SAMPLE_CELLS)]
    fences = find_fences(cells)
    if not fences or fences.is_code(ends).any():
        return False
    if np.abs(ends).max() <= 1 and have_unit_length(columns):
        return True
    is_narrow = high - low < _LEAST_SPAN * np.ptp(ends)
    are_ratings = len(np.unique(cells[~np.isnan(cells)])) in _RATING_LEVELS
    are_alike = is_narrow.mean() <= _MOST_NARROW and (low[is_narrow] == ends[0]).all()
    return bool(are_alike and not are_ratings)


def have_unit_length(columns: pd.DataFrame) -> bool:
    """Whether the rows were normalised. Rows of zeros cannot be, and one-hot rows need not be."""
    sample = _sample(columns)
    with np.errstate(over="ignore"):
        lengths = np.linalg.norm(sample, axis=1)
    sample, lengths = sample[lengths > 0], lengths[lengths > 0]
    is_unit = np.abs(lengths - 1) <= _LENGTH_ROUNDING
    is_one_hot = (np.count_nonzero(sample, axis=1) == 1).all()
    return bool(sample.shape[1] >= _FEWEST_DIRECTIONS and is_unit.all() and not is_one_hot)


def _sample(columns: pd.DataFrame) -> np.ndarray:
    rows = some_rows(len(columns), _SAMPLE_ROWS)
    return columns.iloc[rows].to_numpy(np.float64, na_value=np.nan)
