"""Dates, durations and times of day as numbers."""

import numpy as np
import pandas as pd

from densweep.tables.table import Table

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_FIRST = r"\d{4}([-/.]\d\d?){2}"
_YEAR_LAST = r"(\d\d?[-/.]){2}\d{4}"
_WITH_MONTH_NAME = rf"(\d\d?[- ]{_MONTH}|{_MONTH} \d\d?,?)[- ]\d{{2,4}}"
DATE = rf"({_YEAR_FIRST}|{_YEAR_LAST}|{_WITH_MONTH_NAME})([T ]\d\d?:\d\d.*)?"
CLOCK = r"\d\d?:[0-5]\d(:[0-5]\d(\.\d+)?)?"
_YEAR = pd.Timedelta(days=365.2425)


def as_years(table: Table, name: str, column: pd.Series) -> np.ndarray:
    """So that the middle of 2026 reads as 2026.5. `column` is typed, or else text."""
    if column.dtype.kind == "m":
        return (column / _YEAR).to_numpy(np.float64, na_value=np.nan)
    is_typed = column.dtype.kind == "M"
    times = pd.to_datetime(column, utc=True) if is_typed else _parsed(table, name, column)
    seconds = (times - pd.Timestamp(0, unit="s", tz="UTC").as_unit("s")).dt.total_seconds()
    return 1970 + seconds.to_numpy(np.float64, na_value=np.nan) / _YEAR.total_seconds()


def as_hours(text: pd.Series) -> np.ndarray:
    """Since midnight."""
    with_seconds = text.str.replace(r"^(\d+:\d+)$", r"\1:00", regex=True)
    hours = pd.to_timedelta(with_seconds) / pd.Timedelta(hours=1)
    return hours.to_numpy(np.float64, na_value=np.nan)


def _parsed(table: Table, name: str, text: pd.Series) -> pd.Series:
    """01/02/2026 is read only if other cells show whether the day or the month comes first."""
    if text.str.match(_YEAR_LAST).any():
        orders = [r"\3-\2-\1", r"\3-\1-\2"]
        is_dotted = text.str.match(r"\d\d?\.").any()  # nobody puts the month first with dots
        spellings = [
            text.str.replace(r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})", order, regex=True)
            for order in (orders[:1] if is_dotted else orders)
        ]
    else:
        spellings = [text]
    readings = sorted(map(_year_first_or_named, spellings), key=lambda times: -times.count())
    best, other = readings[0], readings[-1]
    is_unclear = text.notna() & best.isna()
    if other.count() == best.count():
        is_unclear |= text.notna() & (best != other)
    table.refuse(name, is_unclear.to_numpy(), "but a date must be like 2026-03-31")
    return best


def _year_first_or_named(text: pd.Series) -> pd.Series:
    times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    if times.count() == text.count():
        return times
    # The slower parser would swap an impossible month with the day, so it gets no such cell.
    is_clear = text.str.match(rf"{_WITH_MONTH_NAME}|\d{{4}}[-/.](0?[1-9]|1[0-2])[-/.]", na=False)
    return pd.to_datetime(text.where(is_clear), format="mixed", utc=True, errors="coerce")
