"""CLIQUE: clusters are connected dense units of a grid, in whichever columns have them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.settings import require_whole
from densweep.errors import InputError
from densweep.methods.shared.dense_units import Grid, Subspace, find_subspaces, units_of
from densweep.methods.shared.method import Clustering, Data, Method, Needs
from densweep.methods.shared.ranges import require_between
from densweep.methods.shared.regions import connected_regions
from densweep.stats.candidates import rounded
from densweep.stats.sample import some_rows

MOST_INTERVALS = 1000
_TRIAL_ROWS = 10_000
_SURPLUS_KEPT = 0.9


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
        return _rows_of(cluster, self.cells.T, self.edges.shape[1] - 1)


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
    intervals = int(intervals or _usual_intervals(data.rows, len(columns)))
    prune = density is None and len(columns) > 2 if prune is None else bool(prune)
    edges = 2 * np.linspace(low / 2, high / 2, intervals + 1, axis=1)  # halves cannot overflow
    cells = np.empty(data.table.shape[::-1], np.min_scalar_type(intervals - 1))
    for at, column in enumerate(data.table.T):
        cells[at] = np.searchsorted(edges[at, 1:-1], column, "right")
    grid = Grid(cells, intervals, columns)
    density = float(density or _usual_density(grid))
    found = find_subspaces(grid, density, prune)
    clusters = [cluster for each in found for cluster in _clusters_in(each, edges, data)]
    clusters.sort(key=lambda cluster: (-len(cluster["columns"]), -cluster["size"]))
    parameters = {"intervals": intervals, "density": density, "prune": prune}
    return Subspaces(_label(clusters, grid), parameters, clusters, edges, cells.T)


def _check(intervals: int | None, density: float | None, prune: object) -> None:
    if intervals is not None:
        require_whole(intervals, "intervals", 1)
        if intervals > MOST_INTERVALS:
            raise InputError(f"intervals must be at most {MOST_INTERVALS}, not {intervals}")
    if density is not None:
        require_between(density, "density", 0, 1)
    if prune is not None and not isinstance(prune, bool | np.bool_):
        raise InputError(f"prune must be true or false, not {prune!r}")


def _usual_intervals(rows: int, columns: int) -> int:
    """Enough rows for each unit of a plane, and coarser where more columns must share them."""
    if columns <= 2:
        return int(np.clip(round((rows / 3) ** (1 / 3 if columns == 1 else 1 / 2)), 2, 50))
    return int(np.clip(round((rows / 5) ** 0.5), 2, 10))


def _usual_density(grid: Grid) -> float:
    """Low enough to keep most of what stands out in a trial search, at a still lower density."""
    trial = grid._replace(cells=grid.cells[:, some_rows(grid.cells.shape[1], _TRIAL_ROWS)])
    rows = trial.cells.shape[1]
    if len(grid.columns) <= 2:
        counts = np.unique(trial.cells, axis=1, return_counts=True)[1]
        return rounded((_count_at(counts, counts, 0.9) - 0.5) / rows, 2)
    least = max(2.5 / rows, 0.002)
    found = find_subspaces(trial, least, prune=True)
    inner = {part for each in found for part in combinations(each.columns, len(each.columns) - 1)}
    outer = [each for each in found if len(each.columns) > 1 and each.columns not in inner]
    if not outer:
        return rounded(0.5 / grid.intervals, 2)
    best = max((each for each in found if len(each.columns) > 1), key=lambda s: s.surplus.sum())
    strong = [best, *(each for each in outer if each.surplus.sum() > best.surplus.sum() / 4)]
    count = min(_count_at(each.counts, each.surplus, _SURPLUS_KEPT) for each in strong)
    return rounded(max(0.7 * count / rows, least), 2)


def _count_at(counts: np.ndarray, weights: np.ndarray, share: float) -> float:
    """The units with at least this count have the given share of the weight."""
    return float(np.quantile(counts, 1 - share, weights=weights, method="inverted_cdf"))


def _clusters_in(subspace: Subspace, edges: np.ndarray, data: Data) -> Iterator[dict[str, Any]]:
    intervals, positions = edges.shape[1] - 1, list(subspace.columns)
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


def _rows_of(cluster: dict[str, Any], cells: np.ndarray, intervals: int) -> np.ndarray:
    """Narrow the rows down by column after column, to those that agree with a unit so far."""
    units = np.array(cluster["units"])
    rows = np.arange(cells.shape[1])
    of_row, of_unit = np.zeros_like(rows), np.zeros(len(units), np.intp)
    for column, wanted in zip(cluster["positions"], units.T, strict=True):
        slots, of_unit = np.unique(of_unit * intervals + wanted, return_inverse=True)
        own = of_row * intervals + cells[column][rows]
        inside = np.flatnonzero(np.isin(own, slots))
        rows, of_row = rows[inside], np.searchsorted(slots, own[inside])
    return rows


def _label(clusters: list[dict[str, Any]], grid: Grid) -> np.ndarray:
    """In turn, a cluster takes its unlabelled rows if they are the greater part of it.

    It takes none if a cluster in its columns and more has taken any. Nearly every row is in some
    cluster of one column, so those count only if there are no others.
    """
    labels = np.full(grid.cells.shape[1], NOISE, np.int32)
    count, free, used = 0, len(labels), set[frozenset[int]]()
    for cluster in [each for each in clusters if len(each["columns"]) > 1] or clusters:
        columns = frozenset(cluster["positions"])
        if 2 * free > cluster["size"] and not any(columns < others for others in used):
            rows = _rows_of(cluster, grid.cells, grid.intervals)
            rows = rows[labels[rows] == NOISE]
            if 2 * len(rows) > cluster["size"]:
                labels[rows] = cluster["label"] = count
                count, free = count + 1, free - len(rows)
                used.add(columns)
    return labels


METHOD = Method(
    title="CLIQUE",
    family="grid",
    citation="Agrawal, Gehrke, Gunopulos and Raghavan (1998)",
    fit=fit,
    needs=Needs.COORDINATES,
    most_rows=lambda data: int(np.clip(400_000_000 // data.width**2, 3000, 100_000)),
)
