"""Read each row's group, time and weight from a table's columns."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from densweep.engine.coding import Coding
from densweep.engine.context import WEIGHT, Context
from densweep.engine.inputs.frames import as_times, is_temporal
from densweep.errors import InputError
from densweep.tables.columns import as_categories, as_numbers, is_numeric, is_time
from densweep.tables.header import tidy_name
from densweep.tables.table import Table


class ContextColumns(NamedTuple):
    """The options of the same names."""

    by: list[str]
    time: str | None
    window: float | str | None
    weight: str | None

    @property
    def keeps_rows_apart(self) -> bool:
        """Whether two rows with the same measurements can fail to be neighbours."""
        return bool(self.by or self.time)

    def reasons(self) -> dict[str, str]:
        """Why each of the columns is not clustered."""
        reasons = dict.fromkeys(self.by, "names the groups, which are clustered apart")
        if self.time:
            reasons[self.time] = "the time, which only limits who is a neighbour"
        if self.weight:
            reasons[self.weight] = "the weight, which says how many times a row counts"
        return {tidy_name(name): reason for name, reason in reasons.items()}

    def read(self, table: Table) -> "ContextCells":
        by = pd.DataFrame(
            {name: as_categories(table.frame[name]) for name in table.require(self.by)}
        )
        return ContextCells(
            by if self.by else None,
            _times(table, *table.require([self.time])) if self.time else None,
            _weights(table, *table.require([self.weight])) if self.weight else None,
        )


class ContextCells(NamedTuple):
    by: pd.DataFrame | None
    time: pd.Series | None
    weight: pd.Series | None

    def is_missing(self) -> pd.DataFrame:
        return pd.concat([each.isna() for each in self if each is not None], axis=1)

    def is_usable(self) -> np.ndarray:
        """A row that counts 0 times is as good as absent."""
        is_complete = ~self.is_missing().any(axis=1).to_numpy()
        return is_complete if self.weight is None else is_complete & (self.weight > 0).to_numpy()

    def take(self, rows: np.ndarray) -> "ContextCells":
        return ContextCells(*(None if each is None else each.iloc[rows] for each in self))


class RowContext(NamedTuple):
    """The context of a study's used rows, as the engine codes it."""

    columns: ContextColumns
    coding: Context
    values: np.ndarray  # each row's group, time and weight

    @staticmethod
    def fit(columns: ContextColumns, cells: ContextCells, is_used: np.ndarray) -> "RowContext":
        by, time, weight = cells.take(np.flatnonzero(is_used))
        no_columns = np.empty((np.count_nonzero(is_used), 0))
        values, coding = Context.fit(no_columns, by, time, columns.window, weight)
        return RowContext(columns, coding, values)

    @property
    def weights(self) -> np.ndarray | None:
        return self.values[:, WEIGHT] if self.coding.is_weighted else None

    def take(self, rows: np.ndarray) -> "RowContext":
        return self._replace(values=self.values[rows])

    def added_to(self, rows: np.ndarray, coding: Coding) -> tuple[np.ndarray, Coding]:
        return np.hstack([rows, self.values]), replace(coding, context=self.coding)


def _times(table: Table, name: str) -> pd.Series:
    """Text is read as ISO 8601, and as UTC if it names no zone."""
    column = table.frame[name]
    if is_numeric(column) or name in table.flaws:
        return _finite(table, name)
    if is_temporal(column):
        return as_times(column)
    text = as_categories(column)
    times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    is_unread = (text.notna() & times.isna()).to_numpy()
    table.refuse(name, is_unread, "but a `time` must be a number, or like 2026-03-31 14:05")
    return times


def _weights(table: Table, name: str) -> pd.Series:
    if is_time(table.frame[name]):
        raise InputError(f"`weight` must hold numbers, but {name!r} holds dates or times")
    weights = _finite(table, name)
    table.refuse(name, (weights < 0).to_numpy(), "but a `weight` cannot be negative")
    return weights


def _finite(table: Table, name: str) -> pd.Series:
    try:
        values = as_numbers(table, name)
    except InputError as error:  # its advice, to exclude the column, does not apply here
        raise InputError(str(error).rpartition(". Correct the file")[0] or str(error)) from None
    table.refuse(name, np.isinf(values), "but values must be finite")
    return pd.Series(values, name=name)
