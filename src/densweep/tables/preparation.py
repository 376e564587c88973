"""From a table's columns to the numbers that are clustered, in a way that can be repeated."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from densweep.engine.coding import YES_NO, Coding
from densweep.engine.metrics import MINKOWSKI_FAMILY, Metric, check_on_sphere
from densweep.errors import InputError
from densweep.tables.column_types import to_numbers
from densweep.tables.columns import as_categories, is_basket, is_numeric, is_time
from densweep.tables.spelling import Spelling
from densweep.tables.table import Table

SCALABLE = (*MINKOWSKI_FAMILY, "cosine")


@dataclass
class Preparation:
    columns: list[str]
    kinds: list[str]  # for each column: number, category, answer or basket
    transform: str
    scale: str
    center: list[float]
    spread: list[float]
    coding: Coding

    @staticmethod
    def fit(
        table: Table, columns: list[str], metric: Metric, scale: str | None, transform: str
    ) -> tuple["Preparation", np.ndarray, np.ndarray]:
        """Also returns what `apply` would."""
        if metric.name not in SCALABLE:
            scale, transform = "none", transform if metric.name == "gower" else "none"
        scale = scale or ("none" if metric.name == "cosine" else "standard")
        kinds = [_kind(table, name, metric.name) for name in columns]
        self = Preparation(columns, kinds, transform, scale, [], [], Coding(metric))
        values, is_used = self._complete_rows(table)
        if not is_used.any():
            raise InputError(f"no row has a value in each of the columns {', '.join(columns)}")
        if scale != "none":
            center, spread = _center_and_spread(values.to_numpy(), scale)
            self.center, self.spread = center.tolist(), spread.tolist()
        return self, self.coding.fit(self._scaled(values)), is_used

    def apply(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """The coded rows that have no missing value, and which of the table's rows they are."""
        table.require(self.columns)
        values, is_used = self._complete_rows(table)
        coded = self.coding.apply(self._scaled(values)) if is_used.any() else np.empty((0, 0))
        return coded, is_used

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"coding": self.coding.to_json()}

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "Preparation":
        fields: dict[str, Any] = saved | {"coding": Coding.from_json(saved["coding"])}
        return Preparation(**fields)

    def _complete_rows(self, table: Table) -> tuple[pd.DataFrame, np.ndarray]:
        values = pd.DataFrame(
            {
                name: self._read(table, name, kind)
                for name, kind in zip(self.columns, self.kinds, strict=True)
            }
        )
        is_known, metric = values.notna().to_numpy(), self.coding.metric.name
        if metric == "precomputed":
            for name in values.columns[~is_known.all(axis=0)]:
                table.refuse(
                    name, values[name].isna().to_numpy(), "but a distance cannot be missing"
                )
        if metric in ("geographic", "haversine"):
            check_on_sphere(values.to_numpy(), metric, table.lines)
        is_used = is_known.any(axis=1) if metric == "gower" else is_known.all(axis=1)
        return values[is_used], is_used

    def _read(self, table: Table, name: str, kind: str) -> Any:
        column = table.frame[name]
        if kind == "basket":
            return column.map(lambda items: [str(item) for item in items], na_action="ignore")
        if kind == "category":
            known = self.coding.levels.get(self.columns.index(name), [])
            return _with_truth_values_like(known, as_categories(column))
        if kind == "answer" and not is_numeric(column):
            text = as_categories(column).str.lower()
            table.refuse(name, (text.notna() & ~text.isin(YES_NO)).to_numpy(), "not a yes or a no")
            return text.map(YES_NO).astype(np.float64)
        values = as_numbers(table, name)
        table.refuse(name, np.isinf(values), "but values must be finite")
        if self.transform == "log1p":
            table.refuse(name, values <= -1, "but log1p needs values above -1")
            return np.log1p(values)
        return values

    def _scaled(self, values: pd.DataFrame) -> Any:
        if self.kinds == ["basket"]:
            return [dict.fromkeys(items).keys() for items in values.iloc[:, 0]]  # sets, in order
        return (values.to_numpy() - self.center) / self.spread if self.center else values


def as_numbers(table: Table, name: str) -> np.ndarray:
    column = table.frame[name]
    if is_numeric(column) or column.dtype.kind == "b":
        return column.to_numpy(np.float64, na_value=np.nan)
    if is_time(column):
        return _as_years(table, name)
    advice = "Correct the file, `exclude` the column, or set `metric` to gower for mixed columns."
    if name in table.flaws:
        raise InputError(f"{table.flaws[name]}. Correct the file, or `exclude` the column.")
    cells = pa.chunked_array([pa.array(column.astype("string").fillna(""), pa.large_string())])
    try:
        return to_numbers(name, Spelling(cells), table.lines, ".")
    except InputError as error:
        raise InputError(f"{error}. {advice}") from None


def _as_years(table: Table, name: str) -> np.ndarray:
    """So that the middle of 2026 reads as 2026.5."""
    column, year = table.frame[name], pd.Timedelta(days=365.2425)
    if column.dtype.kind == "m":
        return (column / year).to_numpy(np.float64, na_value=np.nan)
    text = as_categories(column)
    times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    table.refuse(
        name, (text.notna() & times.isna()).to_numpy(), "but a date must be like 2026-03-31"
    )
    seconds = (times - pd.Timestamp(0, unit="s", tz="UTC").as_unit("s")).dt.total_seconds()
    return 1970 + seconds.to_numpy(np.float64, na_value=np.nan) / year.total_seconds()


def _with_truth_values_like(known: list[Any], text: pd.Series) -> pd.Series:
    """Each kind of file has its own spelling of true and false."""
    usual = {level.lower(): level for level in known if level.lower() in ("true", "false")}
    return text.where(text.isin(known), text.str.lower().map(usual).fillna(text)) if usual else text


def _kind(table: Table, name: str, metric: str) -> str:
    column = table.frame[name]
    if metric == "jaccard":
        return "basket" if is_basket(column) else "answer"
    is_number = is_numeric(column) or name in table.flaws or is_time(column)
    return "category" if metric == "matching" or (metric == "gower" and not is_number) else "number"


def _center_and_spread(values: np.ndarray, scale: str) -> tuple[np.ndarray, np.ndarray]:
    # Dividing by a power of two changes no digit, and keeps the squares from overflowing.
    unit = np.ldexp(1.0, np.frexp(np.abs(values).max(axis=0))[1] - 1)
    center, spread = (values / unit).mean(axis=0) * unit, (values / unit).std(axis=0) * unit
    if scale == "robust":
        low, center, high = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
        spread = np.where(high > low, high - low, spread)
    return center, np.where(np.ptp(values, axis=0) > 0, spread, 1.0)
