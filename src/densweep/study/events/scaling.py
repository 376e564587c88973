"""Prepare a table whose rows have a context."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from densweep.errors import InputError
from densweep.study.events.context import ContextCells
from densweep.study.events.repeats import repeat_rows
from densweep.study.warnings.phrases import some_of
from densweep.tables.preparation import Fitted
from densweep.tables.table import Table

Fit = Callable[[Table], Fitted]


def fit_in_context(fit: Fit, table: Table, cells: ContextCells) -> Fitted:
    """Rows without a context are not used, and the others set the scale by their weights."""
    usable = np.flatnonzero(cells.is_usable())
    if not len(usable):
        names = some_of(map(repr, cells.is_missing()))
        above_zero = "" if cells.weight is None else ", with a weight above 0"
        raise InputError(f"no row has a value in {names}{above_zero}")
    fitted = fit(_rows_of(table, usable))
    used = usable[fitted.is_used]
    if cells.weight is not None:
        fitted = _weighted(fit, fitted, _rows_of(table, used), cells.weight.to_numpy()[used])
    is_used = np.zeros(len(table.frame), np.bool_)
    is_used[used] = True
    gaps = {name: int(count) for name, count in cells.is_missing().sum().items() if count}
    return fitted._replace(is_used=is_used, gaps=fitted.gaps | gaps)


def is_weightless(cells: ContextCells | None) -> np.ndarray | np.bool_:
    """By row: whether it is left out for its weight of 0."""
    if cells is None or cells.weight is None:
        return np.False_
    return (cells.weight == 0).to_numpy() & ~cells.is_missing().any(axis=1).to_numpy()


def weightless_warnings(cells: ContextCells | None) -> Iterator[str]:
    if rows := np.count_nonzero(is_weightless(cells)):
        yield f"A weight of 0 kept {rows:,} of the rows out. Their role is excluded."


def _weighted(fit: Fit, fitted: Fitted, table: Table, weights: np.ndarray) -> Fitted:
    """Only the scale is learnt again, since a sample may lack some of the categories."""
    plain = fitted.preparation
    if not (plain.center or plain.coding.whitening):
        return fitted
    rows = repeat_rows(weights).rows
    again = fit(_rows_of(table, rows))
    learnt = again.preparation
    coding = replace(plain.coding, whitening=learnt.coding.whitening)
    preparation = replace(plain, center=learnt.center, spread=learnt.spread, coding=coding)
    wild = {name: np.setdiff1d(cells, rows) for name, cells in fitted.wild_rows.items()}
    for name, cells in again.wild_rows.items():
        wild[name] = np.union1d(wild.get(name, cells[:0]), rows[cells])
    return fitted._replace(
        preparation=preparation,
        coded=preparation.apply(table)[0],
        wild_rows={name: cells for name, cells in wild.items() if len(cells)},
    )


def _rows_of(table: Table, rows: np.ndarray) -> Table:
    frame = table.frame.iloc[rows].reset_index(drop=True)
    return replace(table, frame=frame, lines=table.lines[rows], originals={})
