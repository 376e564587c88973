"""CLIQUE: clusters are connected dense units of a grid, in whichever columns have them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.settings import require_whole
from densweep.errors import InputError
from densweep.methods.grid.defaults import FEW_COLUMNS, usual_intervals, usual_setting
from densweep.methods.grid.dense_units import (
    Grid,
    Subspace,
    find_subspaces,
    grid_over,
    in_slots,
    units_of,
)
from densweep.methods.grid.regions import connected_regions
from densweep.methods.shared.budget import study_rows
from densweep.methods.shared.checks import require_number
from densweep.methods.shared.method import Clustering, Data, Method, Needs, by_first_row

MOST_INTERVALS = MOST_COLUMNS = 1000
_MOST_STUDY_ROWS = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class Subspaces(Clustering):
    """`subspaces` has a plain dict for each cluster: most columns first, then most rows.

    Its keys are `columns` (names), `positions` (of those columns), `units` (each an interval for
    every column), `ranges` (boxes that cover it, each a [low, high] for every column), `size`
    (in rows) and `label` (-1 if it labels no row).
    """

    subspaces: list[dict[str, Any]]
    edges: np.ndarray  # a line for each column. An interval holds its low edge; the last, both
    cells: np.ndarray  # the interval of each row in each column

    def rows(self, cluster: dict[str, Any]) -> np.ndarray:
        """All rows of one of `subspaces`, whatever their labels."""
        return _rows_of(cluster, np.arange(len(self.cells)), self.cells.T, self.edges.shape[1] - 1)


def fit(
    data: Data,
    intervals: int | None = None,
    density: float | None = None,
    prune: bool | None = None,
) -> Subspaces:
    """A unit is dense if it holds more than the share `density` of the rows.

    `prune` drops subspaces whose dense units chance explains, and limits the rest. Unless it is
    set, a given density is searched in full.
    """
    _check(intervals, density, prune)
    low, high = data.table.min(axis=0), data.table.max(axis=0)
    # A constant column would repeat every cluster, with one more column that says nothing.
    columns = np.flatnonzero(low < high).tolist() or [0]
    if len(columns) > MOST_COLUMNS:
        raise InputError(
            f"clique tries every pair of columns, and takes at most {MOST_COLUMNS:,} that vary; "
            f"the table has {len(columns):,}"
        )
    prune = density is None and len(columns) > FEW_COLUMNS if prune is None else bool(prune)
    if density is None:
        intervals, density = usual_setting(data.table, columns, intervals)
    intervals, density = int(intervals or usual_intervals(data.rows, len(columns))), float(density)
    grid = grid_over(data.table, low, high, intervals, columns)
    found = find_subspaces(grid, density, prune)
    clusters = [cluster for each in found for cluster in _clusters_in(each, grid, data)]
    clusters.sort(key=lambda cluster: (-len(cluster["columns"]), -cluster["size"]))
    parameters = {"intervals": intervals, "density": density, "prune": prune}
    return Subspaces(_label(clusters, grid), parameters, clusters, grid.edges, grid.cells.T)


def _check(intervals: int | None, density: float | None, prune: object) -> None:
    if intervals is not None:
        require_whole(intervals, "intervals", 1)
        if intervals > MOST_INTERVALS:
            raise InputError(f"intervals must be at most {MOST_INTERVALS}, not {intervals}")
    if density is not None:
        require_number(density, "density", below=1)
    if prune is not None and not isinstance(prune, bool | np.bool_):
        raise InputError(f"prune must be true or false, not {prune!r}")


def _clusters_in(subspace: Subspace, grid: Grid, data: Data) -> Iterator[dict[str, Any]]:
    edges, intervals, positions = grid.edges, grid.intervals, list(subspace.columns)
    units = units_of(subspace, intervals)
    lows, highs = edges[positions, units].tolist(), edges[positions, units + 1].tolist()
    for members, corners in connected_regions(units, intervals):
        yield {
            "columns": [data.columns[at] for at in positions],
            "positions": positions,
            "units": units[members].tolist(),
            "ranges": [list(map(list, zip(lows[a], highs[b], strict=True))) for a, b in corners],
            "size": int(subspace.counts[members].sum()),
            "label": NOISE,
        }


def _rows_of(
    cluster: dict[str, Any], rows: np.ndarray, cells: np.ndarray, intervals: int
) -> np.ndarray:
    """Narrow `rows` down by column after column, to those that agree with a unit so far."""
    units = np.array(cluster["units"])
    of_row, of_unit = np.zeros_like(rows), np.zeros(len(units), np.intp)
    for column, wanted in zip(cluster["positions"], units.T, strict=True):
        slots, of_unit = np.unique(of_unit * intervals + wanted, return_inverse=True)
        rows, of_row = in_slots(rows, of_row * intervals + cells[column][rows], slots)
    return rows


def _label(clusters: list[dict[str, Any]], grid: Grid) -> np.ndarray:
    """In turn, a cluster takes its unlabelled rows if they are the greater part of it.

    It takes none if a cluster in its columns and more has taken any. Nearly every row is in some
    cluster of one column, so those count only if there are no others.
    """
    owner = np.full(grid.cells.shape[1], NOISE)
    free, used = np.arange(len(owner)), set[frozenset[int]]()
    for at, cluster in enumerate([each for each in clusters if each["positions"][1:]] or clusters):
        columns = frozenset(cluster["positions"])
        if 2 * len(free) > cluster["size"] and not any(columns < others for others in used):
            rows = _rows_of(cluster, free, grid.cells, grid.intervals)
            if 2 * len(rows) > cluster["size"]:
                owner[rows] = at
                free = np.flatnonzero(owner == NOISE)
                used.add(columns)
    labels = by_first_row(owner)
    for at, row in zip(*np.unique(owner, return_index=True), strict=True):
        if at != NOISE:
            clusters[at]["label"] = int(labels[row])
    return labels


METHOD = Method(
    title="CLIQUE",
    family="grid",
    citation="Agrawal, Gehrke, Gunopulos and Raghavan (1998)",
    fit=fit,
    needs=Needs.COORDINATES,
    most_rows=lambda data: study_rows(data, min(_MOST_STUDY_ROWS, 4e8 / data.width**2)),
)
