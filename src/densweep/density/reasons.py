"""Why a row is unusual, in a short sentence and in the table's own units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from densweep.engine.sampling import some_rows

Value = float | str | None

_KEPT_ROWS = 500
_TAIL = 0.01  # the share of the usual rows beyond each end of a column's usual range
_MARGIN = 0.1  # of that range: a value just outside it explains little
_SIMILAR_ROWS = 5
_MOST_NAMED = 2


@dataclass(frozen=True)
class UsualRows:
    """A sample of the usual rows, to set unusual ones against. `vars(usual)` is fit for JSON."""

    columns: dict[str, list[Value]]  # numbers, or text for a category; None where missing

    @classmethod
    def fit(cls, table: pd.DataFrame, is_unusual: np.ndarray) -> Self:
        """`table` holds the clustered columns as the user knows them, before any scaling."""
        usual = np.flatnonzero(~is_unusual)
        some = table.iloc[usual[some_rows(len(usual), _KEPT_ROWS)]]
        return cls({str(name): _values(column) for name, column in some.items()})

    def reasons(self, rows: pd.DataFrame) -> list[str]:
        """A sentence for each of the `rows`, which have the columns that were fitted."""
        rows = rows.rename(columns=str)
        columns = [_Column(name, values) for name, values in self.columns.items()]
        given = zip(*(_values(rows[name]) for name in self.columns), strict=True)
        return [_reason(columns, row) for row in given]


def _values(column: pd.Series) -> list[Value]:
    kind: Any = float if column.dtype.kind in "iuf" else str
    return [None if pd.isna(value) else kind(value) for value in column]


class _Column:
    def __init__(self, name: str, values: list[Value]) -> None:
        self.name = name
        self._is_number = any(isinstance(value, float) for value in values)
        self._usual: np.ndarray  # the numbers, or each category's place among the levels
        if self._is_number:
            self._usual = np.array(values, np.float64)
            self._low, self._high = np.nanquantile(
                self._usual, [_TAIL, 1 - _TAIL], method="nearest"
            )
            self._width = self._high - self._low or np.nanstd(self._usual) or 1.0
        else:
            self._usual, self._levels = pd.factorize(np.array(values, object))

    def gaps(self, value: Value) -> np.ndarray:
        """From the value to each usual row's: in usual ranges, or 1 for another category."""
        if value is None:
            return np.zeros(len(self._usual))
        if self._is_number:
            return np.nan_to_num(np.abs(self._usual - float(value)) / self._width)
        return np.append(self._levels != value, True)[self._usual].astype(np.float64)

    def oddness(self, value: Value) -> float:
        """Above 1 for a value that is unusual by itself."""
        if value is None:
            return 0.0
        if self._is_number:
            beyond = max(self._low - float(value), float(value) - self._high)
            return beyond / (_MARGIN * self._width)
        # Among many categories, each is rare.
        rare_share = _TAIL * min(1, 10 / max(len(self._levels), 1))
        return rare_share * len(self._usual) / (np.count_nonzero(self.gaps(value) == 0) + 0.5)

    def why_odd(self, value: Value) -> str:
        stated = f"{self.name} is {_written(value)}"
        if not self._is_number:
            return f"{stated}, which is rare"
        if self._low == self._high:
            return f"{stated} (usually {_written(self._low)})"
        return f"{stated} (usually {_written(self._low)} to {_written(self._high)})"


def _reason(columns: Sequence[_Column], row: Sequence[Value]) -> str:
    cells = list(zip(columns, row, strict=True))
    oddness = np.array([column.oddness(value) for column, value in cells])
    if odd := [at for at in np.argsort(-oddness, kind="stable")[:_MOST_NAMED] if oddness[at] > 1]:
        return "; ".join(columns[at].why_odd(row[at]) for at in odd)
    # No value stands out, so name those in which even the most similar rows differ most.
    gaps = np.array([column.gaps(value) for column, value in cells]) ** 2
    similar = np.argsort(gaps.sum(axis=0), kind="stable")[:_SIMILAR_ROWS]
    worst = gaps[:, similar].sum(axis=1).argmax()
    if len(cells) == 1:
        return f"few rows have {columns[0].name} near {_written(row[0])}"
    # Its partner is the column with which it leaves the row farthest from the usual rows.
    in_pairs = np.sort(gaps + gaps[worst], axis=1)[:, :_SIMILAR_ROWS].sum(axis=1)
    in_pairs[worst] = -1.0
    pair = sorted([worst, in_pairs.argmax()])
    named = " with ".join(f"{columns[at].name} {_written(row[at])}" for at in pair)
    return f"{named} is an unusual combination"


def _written(value: Value) -> str:
    """A number keeps four digits, or all of those before its point."""
    if value is None or isinstance(value, str):
        return "missing" if value is None else value
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e15 else f"{value:.4g}"
