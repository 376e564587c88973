"""From what users pass (arrays, data frames, baskets) to a checked numeric table."""

from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from densweep.engine.context import COLUMNS, Context
from densweep.engine.distances.whitening import Whitening, fit_whitening
from densweep.engine.inputs.arrays import (
    as_array,
    as_numbers,
    checked_finite,
    checked_sparse,
    column_names,
    is_sparse,
)
from densweep.engine.inputs.frames import as_amounts, as_frame, is_amount
from densweep.engine.memory import require_memory
from densweep.engine.metrics import WHITENED, Metric, Points, as_points
from densweep.errors import InputError

YES_NO = {"yes": 1, "y": 1, "true": 1, "t": 1, "1": 1, "no": 0, "n": 0, "false": 0, "f": 0, "0": 0}


@dataclass
class Coding:
    """Codes a table for a metric, and later tables in the same way. Rows count from 0."""

    metric: Metric
    spans: np.ndarray = field(default_factory=lambda: np.ones(0))  # Gower's column ranges
    levels: dict[int, list[Hashable]] = field(default_factory=dict)  # column -> its categories
    items: list[Hashable] | None = None  # of baskets
    whitening: Whitening | None = None  # of seuclidean and mahalanobis
    context: Context | None = None  # if set, each coded row ends with its group, time and weight

    def fit(
        self,
        data: Any,
        names: Sequence[Hashable] | None = None,
        metric_params: Mapping[str, Any] | None = None,
    ) -> np.ndarray:
        if self.metric.name == "jaccard" and is_baskets(data):
            self.items = []
        elif self.metric.name in ("matching", "gower"):
            columns = as_frame(data).items()
            self.levels = {
                at: []
                for at, (_, column) in enumerate(columns)
                if self.metric.name == "matching" or not is_amount(column)
            }
        table = self.apply(data, names, learn=True)
        if self.metric.name == "gower":
            self.spans = np.nan_to_num(np.fmax.reduce(table) - np.fmin.reduce(table))
            self.spans[self.spans == 0] = 1.0
            self.spans[list(self.levels)] = 1.0
        if self.metric.name in WHITENED:
            self.whitening = fit_whitening(table, self.metric.name, metric_params or {})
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
            return self._mixed(as_frame(data), learn)
        # The cosine's points are a copy in any case, so the table itself need not be widened.
        table, own_names = as_numbers(data, keep_single=self.metric.name == "cosine")
        return checked_finite(table, own_names if names is None else names)

    def with_context(
        self,
        table: np.ndarray,
        by: Any = None,
        time: Any = None,
        window: Any = None,
        weight: Any = None,
    ) -> tuple[np.ndarray, "Coding"]:
        """A fitted table and its coding, extended so that every search heeds what is given.

        For new rows, pass the result of `apply` through the new coding's `context.append`.
        """
        if by is None and time is None and window is None and weight is None:
            return table, self
        if self.metric.name == "precomputed":
            raise InputError(
                "groups, times and weights need the rows themselves, not precomputed distances. "
                "Only densweep.DBSCAN takes weights with those."
            )
        table, context = Context.fit(table, by, time, window, weight)
        return table, replace(self, context=context)

    def without_context(self, table: np.ndarray) -> tuple[np.ndarray, "Coding"]:
        """The table and the coding as they were before `with_context`."""
        if self.context is None:
            return table, self
        kind = np.bool_ if self.metric.name == "jaccard" else np.float64
        return np.ascontiguousarray(table[:, :-COLUMNS], kind), replace(self, context=None)

    def points(self, table: np.ndarray) -> Points:
        if self.context:
            measurements, plain = self.without_context(table)
            return self.context.attach(plain.points(measurements), table[:, -COLUMNS:])
        if self.metric.name in WHITENED:
            assert self.whitening, "the coding has not been fitted"
            table = self.whitening.apply(table)
        return as_points(table, self.metric, self.spans)

    def stacked(self, new: np.ndarray, old: np.ndarray) -> Points:
        """New rows, which may hold more kinds of item, followed by the rows that were fitted."""
        end_of_items = old.shape[1] - (COLUMNS if self.context else 0)
        unseen = np.full(new.shape[1] - old.shape[1], end_of_items)
        return self.points(np.vstack([new, np.insert(old, unseen, 0, axis=1)]))

    def to_json(self) -> dict[str, Any]:
        """Categories and items must be text."""
        saved: dict[str, Any] = {
            "metric": list(self.metric) if self.metric.name == "minkowski" else [self.metric.name],
            "spans": self.spans.tolist(),
            "levels": list(self.levels.items()),
            "items": self.items,
        }
        if self.whitening:
            saved["whitening"] = [each.tolist() for each in self.whitening]
        if self.context:
            saved["context"] = asdict(self.context)
        return saved

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "Coding":
        spans = np.array(saved["spans"], np.float64)
        coding = Coding(Metric(*saved["metric"]), spans, dict(saved["levels"]), saved["items"])
        if "whitening" in saved:
            coding.whitening = Whitening(*map(np.array, saved["whitening"]))
        if "context" in saved:
            coding.context = Context(**saved["context"])
        return coding

    def _mixed(self, frame: Any, learn: bool) -> np.ndarray:
        import pandas as pd

        table = np.empty(frame.shape)
        for at, (_, column) in enumerate(frame.items()):
            if at not in self.levels:
                table[:, at] = as_amounts(column)
                continue
            codes, found = pd.factorize(column)
            known = self.levels[at] if learn else list(self.levels[at])
            positions = np.append(_positions(list(found), known), np.nan)
            positions[:-1][[value in (np.inf, -np.inf) for value in found]] = np.inf
            table[:, at] = positions[codes]
        if self.metric.name == "matching":
            for row, at in np.argwhere(np.isnan(table))[:1]:
                place = f"row {row}, column {frame.columns[at]!r}"
                raise InputError(f"{place} is NaN (missing); the gower metric allows that")
        return checked_finite(table, list(frame.columns), allow_missing=True)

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


def _positions(values: list[Hashable], known: list[Hashable]) -> np.ndarray:
    """Where each value stands in `known`, which grows to hold the new ones."""
    position = {value: at for at, value in enumerate(known)}
    found = [position.setdefault(value, len(position)) for value in values]
    known[:] = position
    return np.array(found, np.intp)


def _yes_or_no(data: Any) -> np.ndarray:
    """Any number but 0 is a yes, as in scikit-learn."""
    if is_sparse(data):
        checked_sparse(data)
    array = as_array(data, np.bool_)
    if array.dtype.kind in "biu":
        return array != 0
    names = column_names(data) or range(array.shape[1])
    if array.dtype.kind != "f":
        answer = np.frompyfunc(
            lambda v: YES_NO.get(v.lower(), v) if isinstance(v, str) else v, 1, 1
        )
        array = as_numbers(as_frame(answer(array)).set_axis(names, axis=1))[0]
    return checked_finite(array, names) != 0
