"""Undo what recording did to a table: copied rows, rounding, codes and piles of one value.

Each of these leaves dense spots with empty space between them, which are not clusters.
"""

from typing import NamedTuple

import numpy as np

from densweep.density.copies import equal_rows, in_hot_spots

FEW_LEVELS = 6  # so few values may be codes, whose spacing and order of frequency mean nothing
_PILE_SHARE, _PILE_HEIGHT = 0.03, 4  # of the rows; times the count of either neighbouring value
_PILE_MARGIN = 0.2  # of the other rows, on either side
_MOST_COUNT_LEVELS, _EXACT = 30, 0.999  # a correlation within every level of the count
_GRID_SHARE = 0.7
_GAP = 2.5  # a step this many times its neighbours is empty space, not rounding


def snapped(table: np.ndarray) -> np.ndarray:
    """Make equal the values that differ only by floating-point error, as 0.1 + 0.2 and 0.3 do."""
    table = table.copy()
    for column in table.T:
        order = np.argsort(column)[: np.count_nonzero(~np.isnan(column))]
        values = column[order]
        if len(values):
            ends = np.quantile(values, [0.1, 0.9])
            is_new = np.append(True, np.diff(values) > 1e-10 * (ends[1] - ends[0]))
            column[order] = values[is_new][np.cumsum(is_new) - 1]
    return table


class Kept(NamedTuple):
    rows: np.ndarray
    has_hot_spots: bool  # if so, ties are what matters, and must not be spread


def without_copies(table: np.ndarray) -> Kept:
    """Keep once each row that repeats far more often than its values' frequencies explain."""
    distinct = equal_rows(table + 0.0)
    keep = in_hot_spots(distinct, table)
    has_hot_spots = bool(keep.any())
    if not has_hot_spots and len(distinct.first) < len(table):
        expected = np.full(len(table), float(len(table)))
        is_all_piles = np.ones(len(table), np.bool_)  # as in a row of zeros among amounts
        for column in table.T:
            levels, level, counts = np.unique(column, return_inverse=True, return_counts=True)
            is_pile = _is_pile(counts)
            recurs = is_pile | _is_stepped(levels[np.isfinite(levels)])
            expected *= np.where(recurs, counts, 0)[level] / len(table)
            is_all_piles &= is_pile[level] & (len(levels) > FEW_LEVELS)
        copies = np.bincount(distinct.place)[distinct.place] - 1
        keep = (expected >= 0.1 * copies) & ~is_all_piles
    keep[distinct.first] = True
    return Kept(np.flatnonzero(keep), has_hot_spots)


def is_coarse(column: np.ndarray) -> bool:
    """Whether it is a code or has a pile, so that `spread_ties` does more than undo rounding."""
    counts = np.unique(column, return_counts=True)[1]
    return len(counts) <= FEW_LEVELS or bool(_is_pile(counts).any())


def largest_pile(column: np.ndarray) -> tuple[int, int]:
    """The rank at which it starts, and its rows; 0 rows for a code, or if there is no pile."""
    counts = np.unique(column, return_counts=True)[1]
    piles = np.where(_is_pile(counts) & (len(counts) > FEW_LEVELS), counts, 0)
    return int(counts[: piles.argmax()].sum()), int(piles.max())


def widest_step(column: np.ndarray) -> float:
    """The widest gap that recording may have left in a column; 0 if it has no ties."""
    levels, counts = np.unique(column, return_counts=True)
    if len(levels) in (1, len(column)):
        return 0.0
    steps, is_tall = np.diff(levels), _is_pile(counts) | (len(levels) <= FEW_LEVELS)
    return float(steps[is_tall[:-1] | is_tall[1:]].max(initial=np.median(steps)))


def on_usual_grid(column: np.ndarray) -> np.ndarray:
    """Round the stray values, such as a filled-in mean, of a column that is mostly on one grid."""
    is_known = ~np.isnan(column)
    levels, counts = np.unique(column[is_known], return_counts=True)
    common = levels[counts >= max(3, counts.max(initial=0) / 4)]
    if len(common) < 4:
        return column
    step, origin = np.quantile(np.diff(common), 0.5, method="higher"), levels[counts.argmax()]
    steps = (column - origin) / step
    on_grid = np.mean(np.abs(steps - steps.round())[is_known] < 1e-3)
    return origin + step * steps.round() if _GRID_SHARE <= on_grid < 1 else column


def is_derived(numbers: np.ndarray) -> np.ndarray:
    """Which columns follow from an earlier one and a count, as usage per person does.

    Such a column repeats the count's steps as separate sheets, which spreading cannot join.
    """
    derived = np.zeros(numbers.shape[1], np.bool_)
    for count in numbers.T:
        levels = np.unique(count)
        if len(levels) <= min(_MOST_COUNT_LEVELS, len(count) / 10):
            groups = [rows for level in levels if len(rows := numbers[count == level]) > 2]
            sizes = list(map(len, groups))
            within = np.average([np.abs(correlations(rows)) for rows in groups], 0, sizes)
            derived |= np.triu(within > _EXACT, 1).any(axis=0)
    return derived


def correlations(table: np.ndarray) -> np.ndarray:
    """Between columns. One that never varies has none."""
    centred = table - table.mean(axis=0)
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    products = centred.T @ centred
    np.fill_diagonal(products, 1.0)
    return products


def spread_ties(column: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The column with equal values moved apart, in the same order and with the same spread."""
    levels, counts = np.unique(column, return_counts=True)
    if len(levels) in (1, len(column)):
        return column
    if len(levels) <= FEW_LEVELS:
        ascending = np.sort(rng.random(len(column)))
    else:
        ascending = _flatten_piles(_fill_steps(levels, counts, rng), counts, rng)
    spread = np.empty(len(column))
    spread[np.lexsort([rng.random(len(column)), column])] = ascending
    return (spread - spread.mean()) * (column.std() / spread.std()) + column.mean()


def unround(column: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Move each value at random within its rounding step, where its position must be kept."""
    levels, counts = np.unique(column, return_counts=True)
    if len(levels) in (1, len(column)) or not _is_stepped(levels):
        return column
    moved = np.empty(len(column))
    moved[np.lexsort([rng.random(len(column)), column])] = _fill_steps(levels, counts, rng)
    return moved


def _is_stepped(levels: np.ndarray) -> bool:
    """Whether neighbouring steps are mostly alike. Of continuous values, one in six are."""
    if len(levels) <= FEW_LEVELS:
        return True
    return bool(np.mean(np.abs(np.diff(np.log(np.diff(levels)))) < 0.35) > 0.4)


def _is_pile(counts: np.ndarray) -> np.ndarray:
    beside = np.pad(counts, 1, constant_values=1)
    is_tall = counts > _PILE_HEIGHT * np.maximum(beside[:-2], beside[2:])
    return is_tall & (counts >= _PILE_SHARE * counts.sum())


def _fill_steps(levels: np.ndarray, counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Ascending values, each anywhere between the midpoints to its neighbouring levels.

    Steps are judged locally, because a logarithm or a root makes them uneven.
    """
    steps = np.diff(levels)
    beside = np.pad(steps, 1, constant_values=np.inf)
    usual = np.minimum(beside[:-2], beside[2:])
    reach = np.pad(np.where(steps > _GAP * usual, usual, steps) / 2, 1, mode="edge")
    return np.sort(rng.uniform(*np.repeat([levels - reach[:-1], levels + reach[1:]], counts, 1)))


def _flatten_piles(
    ascending: np.ndarray, counts: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Lay each pile, and the rows next to it, out at the usual density of the other rows."""
    is_pile = _is_pile(counts)
    if not is_pile.any():
        return ascending
    gaps = np.diff(ascending)
    others = gaps[~np.repeat(is_pile, counts)[1:]]
    usual, margin = np.median(others) / np.log(2), int(_PILE_MARGIN * len(others)) + 1
    for stop, count in zip(np.cumsum(counts)[is_pile], counts[is_pile], strict=True):
        around = gaps[max(stop - count - margin, 0) : stop + margin]
        around[:] = rng.exponential(usual, len(around))
    return np.append(0.0, np.cumsum(gaps))
