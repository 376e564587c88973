"""A grid and a density that suit a table, from trial searches on a sample."""

from itertools import combinations

import numpy as np

from densweep.engine.sampling import some_rows
from densweep.methods.grid.dense_units import Grid, Subspace, find_subspaces, grid_over
from densweep.stats.setting.digits import rounded

FEW_COLUMNS = 2  # up to here, clusters are sought in all columns at once
_TRIAL_ROWS = 10_000
_COARSER = (6, 4)


def usual_setting(
    table: np.ndarray, columns: list[int], intervals: int | None
) -> tuple[int, float]:
    """The intervals, unless they are given, and the density."""
    sample = table[some_rows(len(table), _TRIAL_ROWS)]
    bounds = table.min(axis=0), table.max(axis=0)
    finest = intervals or usual_intervals(len(table), len(columns))
    if len(columns) <= FEW_COLUMNS:
        cells = grid_over(sample, *bounds, finest, columns).cells[columns]
        counts = np.unique(cells, axis=1, return_counts=True)[1]
        count = _count_at(counts, counts, 0.9)
        # Far enough below it that rounding up cannot shut those units out.
        return finest, rounded(min(count - 0.5, 0.9 * count) / len(sample), 2)
    least = float(np.clip(4.5 / len(sample), 0.002, 0.1))
    for tried in [finest, *(each for each in _COARSER if each < finest and not intervals)]:
        grid = grid_over(sample, *bounds, tried, columns)
        found = [each for each in find_subspaces(grid, least, True) if len(each.columns) > 1]
        if not found:
            return tried, rounded(0.5 / tried, 2)
        if not _is_shattered(found):
            break
    return tried, rounded(max(_density_for(found, grid), least), 2)


def usual_intervals(rows: int, columns: int) -> int:
    """A few rows for each unit of a plane, and coarser where more columns must share them."""
    if columns <= FEW_COLUMNS:
        return int(np.clip(round((rows / 3) ** (1 / 3 if columns == 1 else 1 / 2)), 2, 50))
    return int(np.clip(round((rows / 5) ** 0.5), 2, 10))


def _is_shattered(found: list[Subspace]) -> bool:
    """Whether the search ran out of rows before it ran out of columns that matter."""
    deepest = [each for each in found if len(each.columns) == len(found[-1].columns)]
    return max(each.counts.sum() for each in deepest) < max(each.surplus.sum() for each in found)


def _density_for(found: list[Subspace], grid: Grid) -> float:
    """Low enough for the strongest subspace, and for each strong one that no other contains."""
    inner = {part for each in found for part in combinations(each.columns, len(each.columns) - 1)}
    best = max(found, key=lambda each: each.surplus.sum())
    enough = best.surplus.sum() / 4
    outer = [each for each in found if each.columns not in inner and each.surplus.sum() > enough]
    return min(map(_count_for, outer or [best])) / grid.cells.shape[1]


def _count_for(subspace: Subspace) -> float:
    """Above the units that chance explains, if that keeps the core of those that stand out."""
    rim, core = (_count_at(subspace.counts, subspace.surplus, share) for share in (0.9, 0.6))
    explained = subspace.counts[subspace.surplus == 0].max(initial=0)
    return float(np.clip(1.1 * explained, 0.7 * rim, 0.8 * core))


def _count_at(counts: np.ndarray, weights: np.ndarray, share: float) -> float:
    """The units with at least this count have the given share of the weight."""
    return float(np.quantile(counts, 1 - share, weights=weights, method="inverted_cdf"))
