"""Data frames with columns of mixed kinds. pandas is imported only when one arrives."""

import datetime
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from densweep.engine.inputs.arrays import as_array, as_numbers, column_names, native, refuse_empty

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


def is_amount(column: Any) -> bool:
    """Whether the values are numbers, dates, times or durations, rather than categories."""
    column = _plain(column)
    return column.dtype.kind in "iufcmM" or _object_kind(column) is not None


def as_amounts(column: Any) -> np.ndarray:
    """Floats, with NaN for a missing value. Dates, times and durations count microseconds."""
    import pandas as pd

    values = _plain(column)
    kind = _object_kind(values)
    if kind is datetime.date:
        values = pd.to_datetime(values, utc=True)
    elif kind is datetime.time:
        values = pd.to_timedelta(values.map("{:%H:%M:%S.%f}".format, na_action="ignore"))
    elif kind is datetime.timedelta:
        values = pd.to_timedelta(values)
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
