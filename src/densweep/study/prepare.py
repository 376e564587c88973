"""Decide what of a table is clustered, and record every decision."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from densweep.engine.metrics import Metric
from densweep.errors import InputError
from densweep.stats.levels import STEPS_ARE_DISTANCES, columns_to_drop
from densweep.study.events.context import ContextColumns, RowContext
from densweep.study.events.scaling import fit_in_context, is_weightless, weightless_warnings
from densweep.study.results import ColumnChoice, RowCounts
from densweep.study.warnings import preparing as warn
from densweep.tables.columns import as_categories
from densweep.tables.header import tidy_name
from densweep.tables.preparation import Fitted, Preparation, SavedPreparation
from densweep.tables.preparing.selection import Selection, select_columns
from densweep.tables.table import Table


class Record(TypedDict):
    preparation: SavedPreparation
    rows: RowCounts
    columns: ColumnChoice
    describing: list[str]  # the columns that are not clustered, but describe the clusters
    wild_rows: list[int]  # among the used rows, those with a cell that the scale ignores
    truth: str | None
    warnings: list[str]


class Prepared(NamedTuple):
    preparation: Preparation
    coded: np.ndarray
    is_used: np.ndarray
    truth: np.ndarray  # a code for each used row, or -1; empty if no column holds the truth
    record: Record
    context: RowContext | None = None  # with `by`, `time` or `weight`

    @property
    def weights(self) -> np.ndarray | None:
        return self.context.weights if self.context else None

    @property
    def keeps_rows_apart(self) -> bool:
        return self.context is not None and self.context.columns.keeps_rows_apart

    @property
    def is_map(self) -> bool:
        return self.preparation.coding.metric.name == "geographic"

    @property
    def is_tame(self) -> np.ndarray:
        """For each used row, whether it is free of wild cells."""
        is_tame = np.ones(len(self.coded), np.bool_)
        is_tame[self.record["wild_rows"]] = False
        return is_tame

    def tamed(self) -> "Prepared":
        """Without the wild rows. To DBSCAN they are noise, but they would sway a test or a fit."""
        if not self.record["wild_rows"]:
            return self
        is_tame, is_used = self.is_tame, self.is_used.copy()
        is_used[self.is_used] = is_tame
        truth = self.truth[is_tame] if self.truth.size else self.truth
        record: Record = {**self.record, "wild_rows": []}
        context = self.context.take(is_tame) if self.context else None
        return Prepared(self.preparation, self.coded[is_tame], is_used, truth, record, context)


def prepare(
    table: Table,
    columns: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    truth: str | None = None,
    metric: str | None = None,
    p: float | None = None,
    scale: str | None = None,
    transform: str = "none",
    describe: Sequence[str] | None = None,
    by: Sequence[str] = (),
    time: str | None = None,
    window: float | str | None = None,
    weight: str | None = None,
) -> Prepared:
    """`describe` names the unclustered columns that may describe clusters; by default, all."""
    named = ContextColumns(list(by), time, window, weight)
    reasons = named.reasons()
    cells = named.read(table) if reasons else None
    for name in sorted(reasons.keys() & table.require(columns or [])):
        raise InputError(f"{name!r} cannot be among the `columns` ({reasons[name]})")
    selection = select_columns(
        table, metric and Metric.named(metric, p).name, columns, [*exclude, *reasons], truth
    )
    selection.left_out |= reasons
    selection.unfit |= reasons if describe is None else {}
    chosen = Metric.named(selection.metric, p)
    levels = {} if columns or selection.vectors else _drop_coded_columns(table, selection, chosen)

    def fit(rows: Table) -> Fitted:
        return Preparation.fit(
            rows, selection.used, chosen, scale, transform, selection.fences, selection.vectors
        )

    fitted = fit_in_context(fit, table, cells) if cells else fit(table)
    preparation, coded, is_used = fitted.preparation, fitted.coded, fitted.is_used
    left_out = {
        name: selection.left_out[name] for name in table.frame if name in selection.left_out
    }
    record: Record = {
        "preparation": preparation.to_json(),
        "rows": {"read": len(is_used), "used": len(coded), "excluded": len(is_used) - len(coded)},
        "columns": {"used": selection.used, "left_out": left_out},
        "describing": _describing(table, selection, describe),
        "wild_rows": sorted({row for rows in fitted.wild_rows.values() for row in rows.tolist()}),
        "truth": truth and tidy_name(truth),
        "warnings": [
            *table.notes,
            *warn.of_coded_columns(levels),
            *warn.of_ignored_scaling(preparation, scale, transform),
            *warn.of_reduction(preparation),
            *warn.of_spellings(preparation),
            *warn.of_missing_codes(table, selection.fences),
            *warn.of_wild_cells(table, np.flatnonzero(is_used), fitted.wild_rows),
            *warn.of_excluded_rows(is_used | is_weightless(cells), fitted.gaps),
            *weightless_warnings(cells),
        ],
    }
    context = RowContext.fit(named, cells, is_used) if cells else None
    return Prepared(preparation, coded, is_used, _classes(table, truth, is_used), record, context)


def _drop_coded_columns(table: Table, selection: Selection, metric: Metric) -> dict[str, int]:
    """Returns how many levels each of them has."""
    if metric.name not in STEPS_ARE_DISTANCES:
        return {}
    names = list(selection.used)
    values = np.array([selection.numbers(table, name) for name in names])
    complete = values.compress(np.isfinite(values).all(axis=0), axis=1).T
    levels = {names[each.column]: each.levels for each in columns_to_drop(complete, metric)}
    for name, count in levels.items():
        selection.drop(name, f"only {count} levels, which would come out as clusters")
    return levels


def _describing(table: Table, selection: Selection, describe: Sequence[str] | None) -> list[str]:
    if describe is None:
        wanted = [name for name in table.frame if name not in selection.unfit]
    else:
        wanted = table.require(describe)
    describing = [name for name in wanted if name in selection.left_out]
    for name in describing:
        if reason := selection.unfit.get(name):
            raise InputError(f"{name!r} cannot `describe` the clusters ({reason})")
    return describing


def _classes(table: Table, truth: str | None, is_used: np.ndarray) -> np.ndarray:
    if not truth:
        return np.zeros(0, np.int32)
    classes = as_categories(table.frame[tidy_name(truth)]).factorize()[0][is_used]
    if len(np.setdiff1d(classes, -1)) < 2:
        raise InputError(f"the truth, {truth!r}, has fewer than two classes among the used rows")
    return classes.astype(np.int32)
