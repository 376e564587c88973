"""Data frames with columns of mixed kinds. pandas is imported only when one arrives."""

import datetime
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from densweep.engine.inputs.arrays import as_array, as_numbers, column_names, native, refuse_empty
from densweep.errors import InputError

_AMOUNTS = Real | Decimal, datetime.date, datetime.timedelta, datetime.time


def as_frame(data: Any) -> Any:
    """A pandas frame, in which each column keeps its own type."""
    import pandas as pd

    if hasattr(type(data), "to_pandas"):  # Polars and Arrow
        data = data.to_pandas()
    if isinstance(data, pd.DataFrame | pd.Series):
        frame = native(pd.DataFrame(data))
        refuse_empty(frame.shape)
    else:
        frame = pd.DataFrame(as_array(data), columns=column_names(data) or None)
    return frame.infer_objects()


def take_columns(data: Any, positions: list[int]) -> Any:
    return as_frame(data).iloc[:, positions]


def pull_columns(data: Any, wanted: list[Any]) -> tuple[Any, list[Any]]:
    """Replace each name, or list of names, by those columns, and take them out of the data.

    Anything else that is `wanted` already holds values, and stays as it is.
    """
    known = column_names(data)

    def names_in(given: Any) -> list[str]:
        if isinstance(given, str):
            if given not in known:
                raise InputError(f"X has no column {given!r}")
            return [given]
        is_list = isinstance(given, list | tuple)
        is_named = is_list and all(isinstance(each, str) and each in known for each in given)
        return list(given) if is_named else []

    named = [names_in(given) for given in wanted]
    if not any(named):
        return data, wanted
    frame = as_frame(data)
    pulled = [frame[names] if names else given for names, given in zip(named, wanted, strict=True)]
    return frame.drop(columns=[name for names in named for name in names]), pulled


def is_amount(column: Any) -> bool:
    """Whether the values are numbers, dates, times or durations, rather than categories."""
    column = _plain(column)
    return column.dtype.kind in "iufcmM" or _object_kind(column) is not None


def is_temporal(column: Any) -> bool:
    """Whether the values are dates, times or durations."""
    column = _plain(column)
    return column.dtype.kind in "mM" or _object_kind(column) in _AMOUNTS[1:]


def as_times(column: Any) -> Any:
    """Numbers, timestamps or durations. Text is ISO 8601, and in UTC if it names no zone."""
    import pandas as pd

    values = _plain(column)
    kind = _object_kind(values)
    if kind is datetime.date:
        return pd.to_datetime(values, utc=True)
    if kind is datetime.time:
        return pd.to_timedelta(values.map("{:%H:%M:%S.%f}".format, na_action="ignore"))
    if kind is datetime.timedelta:
        return pd.to_timedelta(values)
    if is_amount(values):
        return values
    times = pd.to_datetime(values.astype(str), format="ISO8601", utc=True, errors="coerce")
    for row in np.flatnonzero(times.isna())[:1]:
        raise InputError(
            f"time is {values.iloc[row]!r} in row {row}, but must be like 2026-03-31 14:05"
        )
    return times


def as_amounts(column: Any) -> np.ndarray:
    """Floats, with NaN for a missing value. Dates, times and durations count microseconds."""
    values = as_times(column) if is_temporal(column) else _plain(column)
    if values.dtype.kind in "mM":
        values = values.dt.as_unit("us").astype("int64").where(values.notna())
    return as_numbers(values.to_frame(column.name))[0][:, 0]


def _plain(column: Any) -> Any:
    """The column in NumPy's types or as Python objects, whatever stored it."""
    import pandas as pd

    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    return column.astype(object) if _is_arrow_object(column.dtype) else column


def _is_arrow_object(dtype: Any) -> bool:
    """Arrow's dates and decimals have no counterpart among NumPy's types."""
    return str(getattr(dtype, "pyarrow_dtype", "")).startswith(
        ("date", "time3", "time6", "decimal")
    )


def _object_kind(column: Any) -> Any:
    """Which of `_AMOUNTS` every known value of a column of objects is, if any."""
    types = set(map(type, column.dropna())) if column.dtype == object else set()
    if not types or bool in types:
        return None
    return next((kind for kind in _AMOUNTS if all(issubclass(each, kind) for each in types)), None)
