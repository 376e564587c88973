"""From what users pass (arrays, data frames, baskets) to a checked numeric table."""

import sys
import warnings
from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from densweep.engine.memory import require_memory
from densweep.engine.metrics import Metric, Points, as_points
from densweep.errors import InputError

YES_NO = {"yes": 1, "y": 1, "true": 1, "t": 1, "1": 1, "no": 0, "n": 0, "false": 0, "f": 0, "0": 0}


@dataclass
class Coding:
    """Codes a table for a metric, and later tables in the same way. Rows count from 0."""

    metric: Metric
    spans: np.ndarray = field(default_factory=lambda: np.ones(0))  # Gower's column ranges
    levels: dict[int, list[Hashable]] = field(default_factory=dict)  # column -> its categories
    items: list[Hashable] | None = None  # of baskets

    def fit(self, data: Any, names: Sequence[Hashable] | None = None) -> np.ndarray:
        if self.metric.name == "jaccard" and is_baskets(data):
            self.items = []
        elif self.metric.name in ("matching", "gower"):
            columns = _as_frame(data).items()
            self.levels = {
                at: []
                for at, (_, column) in enumerate(columns)
                if self.metric.name == "matching" or _is_category(column)
            }
        table = self.apply(data, names, learn=True)
        if self.metric.name == "gower":
            self.spans = np.nan_to_num(np.fmax.reduce(table) - np.fmin.reduce(table))
            self.spans[self.spans == 0] = 1.0
            self.spans[list(self.levels)] = 1.0
        return table

    def apply(
        self, data: Any, names: Sequence[Hashable] | None = None, learn: bool = False
    ) -> np.ndarray:
        """A category or an item that `fit` did not see differs from all that it saw."""
        if self.items is not None:
            return self._baskets(data, learn)
        if self.metric.name == "jaccard":
            return _yes_or_no(data)
        if self.metric.name in ("matching", "gower"):
            return self._mixed(_as_frame(data), learn)
        table, own_names = _numbers(data)
        return _finite(table, own_names if names is None else names)

    def points(self, table: np.ndarray) -> Points:
        return as_points(table, self.metric, self.spans)

    def stacked(self, new: np.ndarray, old: np.ndarray) -> Points:
        """New rows, which may hold more kinds of item, followed by the rows that were fitted."""
        return self.points(
            np.vstack([new, np.pad(old, [(0, 0), (0, new.shape[1] - old.shape[1])])])
        )

    def to_json(self) -> dict[str, Any]:
        """Categories and items must be text."""
        return {
            "metric": list(self.metric) if self.metric.name == "minkowski" else [self.metric.name],
            "spans": self.spans.tolist(),
            "levels": list(self.levels.items()),
            "items": self.items,
        }

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "Coding":
        spans = np.array(saved["spans"], np.float64)
        return Coding(Metric(*saved["metric"]), spans, dict(saved["levels"]), saved["items"])

    def _mixed(self, frame: Any, learn: bool) -> np.ndarray:
        import pandas as pd

        table = np.empty(frame.shape)
        for at, (name, column) in enumerate(frame.items()):
            if at not in self.levels:
                is_time = column.dtype.kind in "mM"
                numbers = column.dt.as_unit("us").astype("int64") if is_time else column
                table[:, at] = _numbers(numbers.where(column.notna()).to_frame(name))[0][:, 0]
                continue
            codes, found = pd.factorize(column)
            known = self.levels[at] if learn else list(self.levels[at])
            table[:, at] = np.append(_positions(list(found), known), np.nan)[codes]
            table[column.isin([np.inf, -np.inf]).to_numpy(), at] = np.inf
        if self.metric.name == "matching":
            for row, at in np.argwhere(np.isnan(table))[:1]:
                place = f"row {row}, column {frame.columns[at]!r}"
                raise InputError(f"{place} is NaN (missing); the gower metric allows that")
        return _finite(table, list(frame.columns), allow_missing=True)

    def _baskets(self, baskets: Any, learn: bool) -> np.ndarray:
        assert self.items is not None
        known = self.items if learn else list(self.items)
        for row, basket in enumerate(baskets):
            if not _is_collection(basket):
                raise InputError(f"row {row} is {basket!r}, but a basket is a set or list of items")
        columns = _positions(list(chain.from_iterable(baskets)), known)
        shape = len(baskets), max(len(known), 1)
        require_memory(2 * shape[0] * shape[1], f"{shape[0]:,} baskets of {shape[1]:,} items")
        present = np.zeros(shape, np.bool_)
        present[np.repeat(np.arange(len(baskets)), list(map(len, baskets))), columns] = True
        return present


def is_baskets(data: Any) -> bool:
    """Whether rows list their items, rather than answer yes or no for each column."""
    if np.ndim(data) != 1 if hasattr(data, "ndim") else not isinstance(data, Sequence):
        return False
    if not any(map(_is_collection, data)):
        return False
    if any(isinstance(row, Set) or not _is_collection(row) for row in data):
        return True
    words = {item for item in chain.from_iterable(data) if isinstance(item, str)}
    return len(set(map(len, data))) > 1 or any(word.lower() not in YES_NO for word in words)


def _is_collection(row: Any) -> bool:
    return isinstance(row, Set | list | tuple | np.ndarray)


def _is_category(column: Any) -> bool:
    return column.dtype.kind not in "iufcmM"


def _positions(values: list[Hashable], known: list[Hashable]) -> np.ndarray:
    """Where each value stands in `known`, which grows to hold the new ones."""
    position = {value: at for at, value in enumerate(known)}
    found = [position.setdefault(value, len(position)) for value in values]
    known[:] = position
    return np.array(found, np.intp)


def is_sparse(data: Any) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(data)


def _as_array(data: Any, dense_type: type = np.float64) -> np.ndarray:
    """Two-dimensional and not empty. A flat sequence is one column."""
    if is_sparse(data):
        size = data.shape[0] * data.shape[-1] * np.dtype(dense_type).itemsize
        require_memory(2 * size, f"a sparse table of shape {data.shape}, written out in full,")
        data = data.astype(dense_type).toarray()
    elif isinstance(data, np.ma.MaskedArray):
        data = np.where(np.ma.getmaskarray(data), np.nan, data.data)
    try:
        array = np.asarray(data)
    except ValueError:
        lengths = [np.size(row) for row in data]
        row = next((at for at, length in enumerate(lengths) if length != lengths[0]), 0)
        raise InputError(
            f"rows differ in length: row 0 has {lengths[0]} values, row {row} has {lengths[row]}"
        ) from None
    if array.dtype.kind in "US" and not isinstance(data, np.ndarray):
        array = np.array(data, object)  # NumPy made text of any numbers beside the words
    if array.ndim not in (1, 2):
        raise InputError(f"expected a table of rows and columns, not {array.ndim} dimensions")
    array = array if array.ndim == 2 else array[:, None]
    _refuse_empty(array.shape)
    return array


def _as_frame(data: Any) -> Any:
    import pandas as pd

    if isinstance(data, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(data)
        _refuse_empty(frame.shape)
    else:
        frame = pd.DataFrame(_as_array(data), columns=getattr(data, "columns", None))
    return frame.infer_objects()


def _refuse_empty(shape: tuple[int, ...]) -> None:
    if 0 in shape:
        raise InputError(f"the table is empty: it has {shape[0]} rows and {shape[1]} columns")


def _column_names(data: Any, width: int) -> Sequence[Hashable]:
    return list(data.columns) if hasattr(data, "columns") else range(width)


def _numbers(data: Any) -> tuple[np.ndarray, Sequence[Hashable]]:
    array = _as_array(data)
    names = _column_names(data, array.shape[1])
    if array.dtype.kind in "biuf":
        return np.ascontiguousarray(array, np.float64), names
    if array.dtype.kind in "cmM":
        raise InputError(f"column {names[0]!r} holds {array.dtype} values, not real numbers")

    import pandas as pd

    table = np.empty(array.shape)
    for at, column in enumerate(array.T):
        table[:, at] = _real(pd.Series(column).mask(pd.isna(column), np.nan).tolist(), names[at])
    return table, names


def _real(values: list[Any], name: Hashable) -> list[float]:
    numbers = []
    with warnings.catch_warnings(action="error", category=np.exceptions.ComplexWarning):
        try:
            for value in values:
                numbers.append(float(value))
        except (TypeError, ValueError, np.exceptions.ComplexWarning):
            raise InputError(
                f"row {len(numbers)}, column {name!r} is {value!r}, which is not a number. "
                "The gower and matching metrics take categories."
            ) from None
    return numbers


def _finite(
    table: np.ndarray, names: Sequence[Hashable], allow_missing: bool = False
) -> np.ndarray:
    is_usable = ~np.isinf(table) if allow_missing else np.isfinite(table)
    if not is_usable.all():
        row, column = np.unravel_index(is_usable.argmin(), table.shape)
        what = "NaN (missing)" if np.isnan(table[row, column]) else "infinite"
        raise InputError(f"row {row}, column {names[column]!r} is {what}; values must be finite")
    return table


def _yes_or_no(data: Any) -> np.ndarray:
    """Any number but 0 is a yes, as in scikit-learn."""
    if is_sparse(data):
        entries = data.tocoo()
        for at in np.flatnonzero(~np.isfinite(entries.data))[:1]:
            raise InputError(f"row {entries.row[at]}, column {entries.col[at]} is NaN or infinite")
    array = _as_array(data, np.bool_)
    if array.dtype.kind in "biu":
        return array != 0
    names = _column_names(data, array.shape[1])
    if array.dtype.kind != "f":
        answer = np.frompyfunc(
            lambda v: YES_NO.get(v.lower(), v) if isinstance(v, str) else v, 1, 1
        )
        array = _numbers(_as_frame(answer(array)).set_axis(names, axis=1))[0]
    return _finite(array, names) != 0
