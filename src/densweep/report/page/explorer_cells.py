"""Each cell's clusters on the drawn rows, in colours that carry over from cell to cell."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import Any

import numpy as np

from densweep.engine.hierarchy import NOISE, Counts
from densweep.report.page.packing import packed
from densweep.report.page.page_marks import STYLES
from densweep.report.palette import look_numbers, ranks_by_size, ranks_like, ranks_of_rows
from densweep.stats.overlap import cluster_sizes
from densweep.study.results import GridValues

Cell = tuple[float, int]  # eps and MinPts

MOST_NAMED = 100  # with the styles, a row's cluster and role fit in one byte


def cells_of(
    grid: GridValues,
    shown: Cell,
    rows: np.ndarray,
    load: Callable[[Cell], tuple[np.ndarray, np.ndarray]],
) -> dict[Cell, dict[str, Any]]:
    """The grid's cells and the shown one, which may lie outside it.

    `load` gives every row's label, and whether it is core. Only `rows` are drawn.
    """
    cells: dict[Cell, dict[str, Any]] = {}
    by_row: dict[Cell, np.ndarray] = {}
    for setting, neighbor in _outwards(grid["eps"], grid["min_pts"], shown):
        labels, is_core = load(setting)
        drawn = labels[rows]
        if neighbor is None:
            ranks = ranks_by_size(labels)
        else:
            ranks = _inherited(drawn, by_row[shown], by_row[neighbor])
        by_row[setting] = ranks_of_rows(drawn, ranks)
        cells[setting] = {"counts": Counts.of(labels, is_core)._asdict()} | _marks(
            drawn, is_core[rows], ranks, cluster_sizes(labels)
        )
    return cells


def _outwards(eps: list[float], min_pts: list[int], shown: Cell) -> list[tuple[Cell, Cell | None]]:
    """Each setting with its neighbour on the way from the shown one: along MinPts, then eps."""
    start = (
        min(eps, key=lambda each: abs(each - shown[0])),
        min(min_pts, key=lambda each: abs(each - shown[1])),
    )
    before: dict[Cell, Cell | None] = {shown: None}
    before.setdefault(start, shown)
    for last, each in _steps_from(start[1], min_pts):
        before.setdefault((start[0], each), (start[0], last))
    for each, (last, radius) in product(min_pts, _steps_from(start[0], eps)):
        before.setdefault((radius, each), (last, each))
    return list(before.items())


def _steps_from(start: Any, values: list[Any]) -> list[tuple[Any, Any]]:
    at = values.index(start)
    return [*pairwise(values[at:]), *pairwise(values[at::-1])]


def _inherited(labels: np.ndarray, at_shown: np.ndarray, at_neighbor: np.ndarray) -> np.ndarray:
    """A cluster takes its rank from the shown cell, or else from the neighbouring one."""
    proposed = ranks_of_rows(labels, ranks_like(labels, at_shown))
    kept = np.unique(proposed[proposed == at_shown])
    left_over = np.where(np.isin(at_neighbor, kept), NOISE, at_neighbor)
    return ranks_like(labels, np.where(np.isin(proposed, kept), proposed, left_over))


def _marks(
    labels: np.ndarray, is_core: np.ndarray, ranks: np.ndarray, sizes: np.ndarray
) -> dict[str, Any]:
    """A row's mark is 0 for noise, else 1 + 2 * slot, plus 1 on the border.

    The first slots are bare styles. The others are the largest clusters, as number, style and size.
    """
    present = np.unique(labels[labels != NOISE])
    named = present[np.argsort(-sizes[present], kind="stable")[:MOST_NAMED]]
    slots = look_numbers(ranks)
    clusters = np.column_stack([named, slots[named], sizes[named]])
    slots[named] = len(STYLES) + np.arange(len(named))
    marks = np.where(labels == NOISE, 0, 1 + 2 * ranks_of_rows(labels, slots) + ~is_core)
    return {"clusters": clusters.tolist(), "marks": packed(marks)}
