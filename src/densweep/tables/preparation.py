"""From a table's columns to the numbers that are clustered, in a way that can be repeated."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np
import pandas as pd

from densweep.engine.coding import YES_NO, Coding
from densweep.engine.metrics import MINKOWSKI_FAMILY, SPHERICAL, WHITENED, Metric, check_on_sphere
from densweep.errors import InputError
from densweep.tables.columns import as_categories, as_numbers, is_basket, is_numeric
from densweep.tables.preparing.scaling import center_and_spread, tamed
from densweep.tables.preparing.selection import is_number
from densweep.tables.preparing.wild_cells import Fences, is_wild, without_codes
from densweep.tables.table import Table
from densweep.tables.vectors.dense import as_vectors, gathered
from densweep.tables.vectors.finding import Vectors
from densweep.tables.vectors.reduction import Reduction, SavedReduction
from densweep.tables.vectors.sparse import as_sparse

# The metrics whose columns can be rescaled, and how they are by default.
_DEFAULT_SCALES = {
    **dict.fromkeys((*MINKOWSKI_FAMILY, "sqeuclidean"), "standard"),
    **dict.fromkeys(("cosine", "correlation"), "none"),
}
_SELF_SCALING = ("gower", *WHITENED)


class SavedPreparation(TypedDict):
    columns: list[str]
    kinds: list[str]
    transform: str
    scale: str
    center: list[float]
    spread: list[float]
    coding: dict[str, Any]
    fences: NotRequired[dict[str, list[float]]]  # the first release knew no codes for missing
    widths: NotRequired[dict[str, int]]
    reduction: NotRequired[SavedReduction | None]


class Fitted(NamedTuple):
    preparation: "Preparation"
    coded: np.ndarray
    is_used: np.ndarray
    gaps: dict[str, int]  # for each column, its missing values in the rows that are not used
    wild_rows: dict[str, np.ndarray]  # for each column, the coded rows that its scale ignores


@dataclass
class Preparation:
    columns: list[str]
    kinds: list[str]  # for each column: number, category, answer, basket, vector or coordinate
    transform: str
    scale: str
    center: list[float]
    spread: list[float]
    coding: Coding
    fences: dict[str, Fences] = field(default_factory=dict)
    widths: dict[str, int] = field(default_factory=dict)  # of the columns of vectors, as coded
    reduction: Reduction | None = None  # if the one column holds sparse vectors

    @property
    def names(self) -> list[str]:
        """Of the columns once each column of vectors is spread out."""
        return [each for name in self.columns for each in self._names_in(name)]

    @staticmethod
    def fit(
        table: Table,
        columns: list[str],
        metric: Metric,
        scale: str | None,
        transform: str,
        fences: dict[str, Fences],
        vectors: Vectors | None = None,
    ) -> Fitted:
        """Learn the scale from all but the wild cells, and code every complete row."""
        widths = vectors.widths if vectors else {}
        special = dict.fromkeys(vectors.coordinates if vectors else (), "coordinate")
        special |= dict.fromkeys(widths, "vector")
        if metric.name in _DEFAULT_SCALES:
            has_one_unit = len(widths) <= 1 and special.keys() >= set(columns)
            scale = scale or ("none" if has_one_unit else _DEFAULT_SCALES[metric.name])
        else:
            scale, transform = "none", transform if metric.name in _SELF_SCALING else "none"
        kinds = [special.get(name) or _kind(table, name, metric.name) for name in columns]
        fences = {name: fences[name] for name in columns if name in fences}
        self = Preparation(columns, kinds, transform, scale, [], [], Coding(metric), fences, widths)
        if vectors and vectors.is_sparse:
            matrix = self._sparse(table, widths[columns[0]])
            self.reduction = Reduction.fit(matrix, are_directions=metric.name == "cosine")
            self.widths = {columns[0]: self.reduction.reduced_width}
        every_row, is_used = self._read_rows(table)
        if not is_used.any():
            raise InputError(f"no row has a value in each of the columns {', '.join(columns)}")
        values = every_row if is_used.all() else every_row[is_used]
        wild = self._wild_cells(values)
        if scale != "none":
            self._learn_scale(values, wild)
        coded = self.coding.fit(self._scaled(tamed(values, wild)))
        if wild:
            coded = self.coding.apply(self._scaled(values))
        counts = every_row[~is_used].isna().sum()
        gaps = {
            name: n for name in columns if (n := int(max(map(counts.get, self._names_in(name)))))
        }
        wild_rows = {name: np.flatnonzero(cells) for name, cells in wild.items()}
        return Fitted(self, coded, is_used, gaps, wild_rows)

    def apply(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """The coded rows that have no missing value, and which of the table's rows they are."""
        if self.kinds == ["vector"] and not self.reduction:
            table = gathered(table, self.columns[0], len(self.names))
        table.require(self.columns)
        values, is_used = self._read_rows(table)
        if not is_used.any():
            return np.empty((0, 0)), is_used
        return self.coding.apply(self._scaled(values[is_used])), is_used

    def numbers(self, table: Table, name: str) -> np.ndarray:
        """A column in its own units, with NaN for each missing value and each code for one."""
        return without_codes(as_numbers(table, name), self.fences.get(name))

    def to_json(self) -> SavedPreparation:
        return {
            "columns": self.columns,
            "kinds": self.kinds,
            "transform": self.transform,
            "scale": self.scale,
            "center": self.center,
            "spread": self.spread,
            "coding": self.coding.to_json(),
            "fences": {name: list(fences) for name, fences in self.fences.items()},
            "widths": self.widths,
            "reduction": self.reduction.to_json() if self.reduction else None,
        }

    @staticmethod
    def from_json(saved: SavedPreparation) -> "Preparation":
        fences = {name: Fences(*pair) for name, pair in saved.get("fences", {}).items()}
        coding = Coding.from_json(saved["coding"])
        fields: dict[str, Any] = {**saved, "coding": coding, "fences": fences}
        if reduction := saved.get("reduction"):
            fields["reduction"] = Reduction.from_json(reduction)
        return Preparation(**fields)

    def _read_rows(self, table: Table) -> tuple[pd.DataFrame, np.ndarray]:
        """All the rows, and which of them have the values that the metric needs."""
        kinds = zip(self.columns, self.kinds, strict=True)
        columns = {name: self._read(table, name, kind) for name, kind in kinds}
        if self.widths:
            parts = list(columns.values())
            spread = parts[0] if len(parts) == 1 else np.column_stack(parts)
            values = pd.DataFrame(spread, columns=self.names, copy=False)
        else:
            values = pd.DataFrame(columns)
        is_known, metric = values.notna().to_numpy(), self.coding.metric.name
        if metric == "precomputed":
            for name in values.columns[~is_known.all(axis=0)]:
                table.refuse(
                    name, values[name].isna().to_numpy(), "but a distance cannot be missing"
                )
        if metric in SPHERICAL:
            check_on_sphere(values.to_numpy(), metric, table.lines)
        return values, is_known.any(axis=1) if metric == "gower" else is_known.all(axis=1)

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
        if self.reduction:
            values = self.reduction.apply(self._sparse(table, self.reduction.width))
            return np.where(column.isna().to_numpy()[:, None], np.nan, values)
        if kind == "vector":
            values = as_vectors(table, name, self.widths[name])
        elif kind == "coordinate" and column.dtype == np.float32:
            values = column.to_numpy()
        else:
            values = self.numbers(table, name)
        table.refuse(name, np.isinf(values), "but values must be finite")
        if self.transform == "log1p":
            table.refuse(name, values <= -1, "but log1p needs values above -1")
            return np.log1p(values, dtype=np.float64)
        return values

    def _sparse(self, table: Table, width: int) -> Any:
        matrix = as_sparse(table, self.columns[0], width)
        if self.transform != "log1p":
            return matrix
        is_too_low = (matrix <= -1).sum(axis=1) > 0
        table.refuse(self.columns[0], is_too_low, "but log1p needs values above -1")
        return matrix.log1p()

    def _names_in(self, name: str) -> list[str]:
        return [f"{name}[{at}]" for at in range(self.widths.get(name, 0))] or [name]

    def _wild_cells(self, values: pd.DataFrame) -> dict[str, np.ndarray]:
        """They matter only where a scale is learnt from the columns."""
        if self.scale == "none" and self.coding.metric.name not in _SELF_SCALING:
            return {}
        kinds = zip(self.columns, self.kinds, strict=True)
        found = {name: is_wild(values[name].to_numpy()) for name, kind in kinds if kind == "number"}
        return {name: cells for name, cells in found.items() if cells.any()}

    def _learn_scale(self, values: pd.DataFrame, wild: dict[str, np.ndarray]) -> None:
        scales = np.array(center_and_spread(values.to_numpy(np.float64), self.scale))
        for name, cells in wild.items():
            others = values[name].to_numpy()[~cells]
            scales[:, values.columns.get_loc(name)] = center_and_spread(others, self.scale)
        self.center, self.spread = scales.tolist()

    def _scaled(self, values: pd.DataFrame) -> Any:
        if self.kinds == ["basket"]:
            return [dict.fromkeys(items).keys() for items in values.iloc[:, 0]]  # sets, in order
        return (values.to_numpy() - self.center) / self.spread if self.center else values


def _with_truth_values_like(known: list[Any], text: pd.Series) -> pd.Series:
    """Each kind of file has its own spelling of true and false."""
    usual = {level.lower(): level for level in known if level.lower() in ("true", "false")}
    return text.where(text.isin(known), text.str.lower().map(usual).fillna(text)) if usual else text


def _kind(table: Table, name: str, metric: str) -> str:
    if metric == "jaccard":
        return "basket" if is_basket(table.frame[name]) else "answer"
    is_category = metric == "matching" or (metric == "gower" and not is_number(table, name))
    return "category" if is_category else "number"
