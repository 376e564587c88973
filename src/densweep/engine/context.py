"""A row's context: its group, its time and its weight.

They travel as the last three columns of a coded table, so they follow the rows through any
sampling and into a saved model.
"""

import math
from dataclasses import dataclass, replace
from datetime import timedelta
from numbers import Real
from typing import Any

import numpy as np

from densweep.engine.inputs.arrays import checked_finite
from densweep.engine.inputs.durations import parse_duration
from densweep.engine.inputs.frames import as_amounts, as_frame, as_times, is_amount, is_temporal
from densweep.engine.memory import require_memory
from densweep.engine.metrics import Points
from densweep.errors import InputError

GROUP, TIME, WEIGHT = range(-3, 0)  # the columns of a coded table
COLUMNS = 3


@dataclass(frozen=True)
class Context:
    groups: list[list[str]] | None  # for each group's number, its values in the `by` columns
    window: float | None
    is_temporal: bool  # whether the times and the window count microseconds
    is_weighted: bool

    @staticmethod
    def fit(
        table: np.ndarray, by: Any, time: Any, window: Any, weight: Any
    ) -> tuple[np.ndarray, "Context"]:
        if (time is None) != (window is None):
            raise InputError("time and window go together: give both, or neither")
        length, is_duration = (None, False) if window is None else _window(window)
        context = Context(None if by is None else [], length, is_duration, weight is not None)
        table, groups = context._append(table, by, time, weight)
        return table, replace(context, groups=groups)

    def append(self, table: np.ndarray, by: Any = None, time: Any = None) -> np.ndarray:
        """Coded new rows with their context. A group that `fit` did not see differs from all."""
        return self._append(table, by, time, None)[0]

    def attach(self, points: Points, columns: np.ndarray) -> Points:
        if self.groups is not None or self.window is not None:
            measure = points.measure._replace(stamps=2, window=float(self.window or 0))
            points = points._replace(measure=measure, stamps=columns[:, [GROUP, TIME]])
        return points._replace(weights=columns[:, WEIGHT].copy()) if self.is_weighted else points

    def _append(
        self, table: np.ndarray, by: Any, time: Any, weight: Any
    ) -> tuple[np.ndarray, list[list[str]] | None]:
        rows, width = table.shape
        require_memory(8 * rows * (width + COLUMNS), f"a table of {rows:,} x {width:,} values")
        extended, groups = np.zeros((rows, width + COLUMNS)), None
        extended[:, :width] = table
        if not rows:
            return extended, self.groups
        if self.groups is not None:
            extended[:, GROUP], groups = _number_groups(_frame(by, "by", rows), self.groups)
        if self.window is not None:
            extended[:, TIME] = _times(_column(time, "time", rows), self.is_temporal)
        extended[:, WEIGHT] = 1 if weight is None else _weights(_column(weight, "weight", rows))
        return extended, groups


def _window(given: Any) -> tuple[float, bool]:
    """The window's length, and whether that is a duration in microseconds."""
    length = parse_duration(given) if isinstance(given, str) else given
    if isinstance(length, np.timedelta64):
        length = length.astype("m8[us]").item()
    is_duration = isinstance(length, timedelta)
    if is_duration:
        length //= timedelta(microseconds=1)
    if (
        not isinstance(length, Real)
        or isinstance(length, bool)
        or not 0 <= float(length) < math.inf
    ):
        raise InputError(f"window must be a finite duration or number of at least 0, not {given!r}")
    return float(length), is_duration


def _frame(given: Any, name: str, rows: int) -> Any:
    import pandas as pd

    if given is None or np.isscalar(given):
        raise InputError(f"{name} needs a value for each row, not {given!r}")
    frame = as_frame(pd.Series(given) if isinstance(given, pd.Index) else given)
    if len(frame) != rows:
        raise InputError(f"{name} has {len(frame):,} values, but the table has {rows:,} rows")
    for row, _ in np.argwhere(frame.isna().to_numpy())[:1]:
        raise InputError(f"{name} is missing in row {row}")
    return frame


def _column(given: Any, name: str, rows: int) -> Any:
    frame = _frame(given, name, rows)
    if frame.shape[1] != 1:
        raise InputError(f"{name} must be one column, not {frame.shape[1]}")
    return frame.iloc[:, 0].rename(name)


def _number_groups(frame: Any, known: list[list[str]]) -> tuple[np.ndarray, list[list[str]]]:
    """Each row's group, and the `known` groups followed by the new ones."""
    frame = frame.set_axis(range(frame.shape[1]), axis=1)
    grouped = frame.groupby(list(frame.columns), sort=False, observed=True)
    codes = grouped.ngroup().to_numpy()
    examples = np.empty(grouped.ngroups, np.intp)
    examples[codes] = np.arange(len(codes))
    keys = zip(*(map(_as_key, frame[at].iloc[examples]) for at in frame), strict=True)
    number = {tuple(key): at for at, key in enumerate(known)}
    numbers = np.array([number.setdefault(key, len(number)) for key in keys])
    return numbers[codes], [list(key) for key in number]


def _as_key(value: object) -> str:
    """Vehicle 7 stays vehicle 7 in a file whose column was read as floats or as text."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _times(column: Any, has_duration: bool) -> np.ndarray:
    column = as_times(column)
    if is_temporal(column) and not has_duration:
        raise InputError("time holds dates or times, so window needs a unit, as in 30min")
    if has_duration and not is_temporal(column):
        raise InputError("time holds plain numbers, so window must be a number in the same unit")
    return checked_finite(as_amounts(column)[:, None], ["time"])[:, 0]


def _weights(column: Any) -> np.ndarray:
    if is_temporal(column) or not (is_amount(column) or column.dtype.kind == "b"):
        raise InputError(f"weight must hold numbers, not values like {column.iloc[0]!r}")
    weights = checked_finite(as_amounts(column)[:, None], ["weight"])[:, 0]
    for row in np.flatnonzero(weights < 0)[:1]:
        raise InputError(f"weight cannot be negative, but is {weights[row]} in row {row}")
    if not weights.any():
        raise InputError("weight is 0 in every row")
    return weights
