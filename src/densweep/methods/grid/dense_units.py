"""The bottom-up search for dense units. A unit is one interval in each of some columns.

A unit holds no more rows than any of its projections. So a subspace is searched only if all its
projections have dense units, and only inside the dense units of one of them.
"""

import math
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain, combinations, groupby
from typing import NamedTuple

import numpy as np

from densweep.engine.memory import require_memory
from densweep.errors import InputError

MOST_SUBSPACES, MOST_UNITS = 10_000, 200_000
# When pruning. A cluster in ten columns has 252 projections of five.
_SUBSPACES_IN_A_LEVEL, _UNITS_IN_A_LEVEL = 256, 18_000
_LIFT, _LIFT_OVER_TOP = 1.5, 1.15  # over the share of its interval, or of the fullest one
_EVIDENCE_OF_CHANCE = 3.0  # which about one unit in 140 reaches
_VALUES_AT_ONCE = 2**17


class Grid(NamedTuple):
    cells: np.ndarray  # a line for each column: the interval of each row
    edges: np.ndarray  # a line for each column
    intervals: int
    columns: list[int]  # those to search


class Subspace(NamedTuple):
    """Some columns with all their dense units."""

    columns: tuple[int, ...]
    parent: "Subspace | None"  # the same without the last column
    slots: np.ndarray  # for each unit: its parent's unit x intervals + its last interval
    counts: np.ndarray
    surplus: np.ndarray  # each unit's rows beyond those expected, or 0 if chance explains them


def grid_over(
    table: np.ndarray, low: np.ndarray, high: np.ndarray, intervals: int, columns: list[int]
) -> Grid:
    edges = 2 * np.linspace(low / 2, high / 2, intervals + 1, axis=1)  # halves cannot overflow
    cells = np.empty(table.shape[::-1], np.min_scalar_type(intervals - 1))
    for at, column in enumerate(table.T):
        cells[at] = np.searchsorted(edges[at, 1:-1], column, "right")
    return Grid(cells, edges, intervals, columns)


def units_of(subspace: Subspace, intervals: int) -> np.ndarray:
    """A line for each unit: its interval in each column."""
    if subspace.parent is None:
        return np.empty((1, 0), np.intp)
    earlier, last = np.divmod(subspace.slots, intervals)
    return np.column_stack([units_of(subspace.parent, intervals)[earlier], last])


def locate(subspace: Subspace, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """The rows in the subspace's dense units, and the unit of each."""
    if subspace.parent is None:
        return np.arange(grid.cells.shape[1]), np.zeros(grid.cells.shape[1], np.intp)
    rows, earlier = locate(subspace.parent, grid)
    slot_of_row = earlier * grid.intervals + grid.cells[subspace.columns[-1]][rows]
    return in_slots(rows, slot_of_row, subspace.slots)


def in_slots(
    rows: np.ndarray, slot_of_row: np.ndarray, slots: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are in one of `slots`, which ascend, and the position of each one's slot."""
    positions = np.full(slots[-1] + 2, -1, np.int32)
    positions[slots] = np.arange(len(slots))
    position = positions.take(slot_of_row, mode="clip")
    inside = np.flatnonzero(position >= 0)
    return rows[inside], position[inside].astype(np.intp)


def find_subspaces(grid: Grid, density: float, prune: bool) -> list[Subspace]:
    """Fewest columns first. Pruning drops whole subspaces, and never changes those that stay."""
    rows = grid.cells.shape[1]
    shares = np.array([np.bincount(line, minlength=grid.intervals) for line in grid.cells]) / rows
    shares = np.maximum(shares, 1 / grid.intervals)
    whole = Subspace((), None, np.zeros(1, np.intp), np.array([rows]), np.zeros(1))
    found: list[Subspace] = []
    joins, units = [(whole, grid.columns)], 0
    while joins:
        is_pruned, start = prune and bool(found), len(found)
        level = chain.from_iterable(
            [_extend(*join, grid, shares, density, is_pruned) for join in joins]
        )
        for subspace in _strongest(level) if is_pruned else level:
            found.append(subspace)
            units += len(subspace.slots)
            if len(found) > MOST_SUBSPACES or units > MOST_UNITS:
                raise _explosion(units, density, prune)
        joins = list(_candidates(found[start:]))
    return found


def _strongest(level: Iterable[Subspace]) -> list[Subspace]:
    """Those with the most surplus rows that fit in a level, or one at least, in their order."""
    kept: list[tuple[float, int, Subspace]] = []
    units = 0
    for at, subspace in enumerate(level):
        heappush(kept, (subspace.surplus.sum(), -at, subspace))
        units += len(subspace.slots)
        while len(kept) > (_SUBSPACES_IN_A_LEVEL if units <= _UNITS_IN_A_LEVEL else 1):
            units -= len(heappop(kept)[-1].slots)
    return sorted((subspace for *_, subspace in kept), key=lambda subspace: subspace.columns)


def _explosion(units: int, density: float, prune: bool) -> InputError:
    what = f"{MOST_UNITS:,} units" if units > MOST_UNITS else f"{MOST_SUBSPACES:,} subspaces"
    other = "use fewer intervals" if prune else "set prune to true"
    return InputError(
        f"clique finds more than {what} dense at a density of {density}; "
        f"raise the density, use fewer columns, or {other}"
    )


def _candidates(level: list[Subspace]) -> Iterator[tuple[Subspace, list[int]]]:
    """Apriori's join: each subspace, with the later columns by which it may grow."""
    known = {each.columns for each in level}
    for shared, group in groupby(level, lambda each: each.columns[:-1]):
        siblings = list(group)
        lasts = [each.columns[-1] for each in siblings]
        shorter = list(combinations(shared, len(shared) - 1)) if shared else []
        for at, parent in enumerate(siblings):
            columns = lasts[at + 1 :]
            for start in shorter:
                columns = [last for last in columns if (*start, lasts[at], last) in known]
            if columns:
                yield parent, columns


def _extend(
    parent: Subspace,
    columns: list[int],
    grid: Grid,
    shares: np.ndarray,
    density: float,
    prune: bool,
) -> Iterator[Subspace]:
    """Split the parent's dense units by each of `columns`, and keep the parts that stay dense."""
    total, size = grid.cells.shape[1], len(parent.slots) * grid.intervals
    require_memory(24 * size, f"counting {size:,} units")
    rows, unit = locate(parent, grid)
    first_slot, step = unit * grid.intervals, 1 + _VALUES_AT_ONCE // max(len(rows), size)
    # No less is expected than of an even spread, or else the gaps beside one cluster would seem
    # to attract the rows of every other.
    among = np.maximum(parent.counts, total / grid.intervals ** len(parent.columns))
    tops, needed = shares.max(axis=1), 2 * math.log(len(grid.columns)) + 4
    for some in np.split(columns, range(step, len(columns), step)):
        cells = grid.cells[some] if len(rows) == total else grid.cells[some].take(rows, axis=1)
        counts = np.array([np.bincount(first_slot + line, minlength=size) for line in cells])
        which, slots = np.nonzero(counts / total > density)
        counts = counts[which, slots]
        earlier, last = np.divmod(slots, grid.intervals)
        column = some[which]
        surplus, evidence = _surplus(counts, among[earlier], shares[column, last], tops[column])
        is_kept = np.bincount(which, evidence) > needed if prune else np.bincount(which)
        bounds = np.searchsorted(which, np.arange(len(some) + 1))
        for at in np.flatnonzero(is_kept):
            own = slice(bounds[at], bounds[at + 1])
            parts = (values[own].copy() for values in (slots, counts, surplus))
            yield Subspace((*parent.columns, int(some[at])), parent, *parts)


def _surplus(
    counts: np.ndarray, among: np.ndarray, shares: np.ndarray, top_shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rows beyond those expected, if each of `among` joined with a chance of `shares`; and the
    evidence for them, as a log likelihood ratio. Both are 0 for a unit that does not stand out.
    """
    expected, rest = among * shares, among - counts
    evidence = counts * np.log(counts / expected) - _EVIDENCE_OF_CHANCE
    evidence += rest * np.log(np.maximum(rest, 0.5) / np.maximum(among - expected, 0.5))
    # A cluster that holds most of the rows raises the shares itself, and has little lift left.
    is_lifted = counts > np.minimum(_LIFT * expected, _LIFT_OVER_TOP * among * top_shares)
    stands_out = is_lifted & (evidence > 0)
    return (counts - expected) * stands_out, evidence * stands_out
