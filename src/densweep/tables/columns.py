"""What a column holds, and its values as numbers or as categories."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

from densweep.errors import InputError
from densweep.tables.column_types import to_numbers
from densweep.tables.preparing.times import CLOCK, DATE, as_hours, as_years
from densweep.tables.spelling import MISSING_TEXT, Spelling
from densweep.tables.table import Table

MOST_CATEGORIES = 50


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" or isinstance(_first_value(column), Decimal)


def is_time(column: pd.Series) -> bool:
    """Dates, times of day or durations, by type or in every filled cell."""
    return column.dtype.kind in "mM" or _is_spelt(column, f"{DATE}|{CLOCK}")


def is_basket(column: pd.Series) -> bool:
    return isinstance(_first_value(column), list | np.ndarray)


def as_categories(column: pd.Series) -> pd.Series:
    """Text, with NaN for the missing. The code 1 is the same in a file where it reads as 1.0."""
    # Spelling each distinct value once is many times faster in a long column.
    positions, values = pd.factorize(column.astype("string") if column.dtype == object else column)
    text = pd.Series(values).astype("string").str.normalize("NFC")
    if column.dtype.kind == "f":
        text = text.str.removesuffix(".0")
    levels = text.mask(text.isin(MISSING_TEXT)).array
    return pd.Series(levels.take(positions, allow_fill=True), column.index, name=column.name)


def as_numbers(table: Table, name: str) -> np.ndarray:
    """Dates and durations count in years, and times of day in hours."""
    column = table.frame[name]
    if is_numeric(column) or column.dtype.kind == "b":
        return column.to_numpy(np.float64, na_value=np.nan)
    if column.dtype.kind in "mM":
        return as_years(table, name, column)
    if _is_spelt(column, CLOCK):
        return as_hours(as_categories(column))
    if is_time(column):
        return as_years(table, name, as_categories(column))
    advice = "Correct the file, `exclude` the column, or set `metric` to gower for mixed columns."
    if name in table.flaws:
        raise InputError(f"{table.flaws[name]}. Correct the file, or `exclude` the column.")
    cells = pa.chunked_array([pa.array(column.astype("string").fillna(""), pa.large_string())])
    try:
        return to_numbers(name, Spelling(cells), table.lines, ".")
    except InputError as error:
        raise InputError(f"{error}. {advice}") from None


def _first_value(column: pd.Series) -> object:
    if column.dtype.kind != "O" or (first := column.first_valid_index()) is None:
        return None
    return column.loc[first]


def _is_spelt(column: pd.Series, pattern: str) -> bool:
    if is_numeric(column):
        return False
    # The first rows spare most columns a look at every cell.
    parts = (as_categories(part).dropna() for part in (column[:100], column))
    return column.notna().any() and all(part.str.fullmatch(f"({pattern})").all() for part in parts)
