"""Turn a complete forest into a hierarchy: back to row order, with the border rows placed."""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling.jit import Kernel, as_position, helper
from densweep.engine.distances.formulas import Units
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.linking.forest import Forest, eldest, merge_height
from densweep.engine.tree.neighbors import Lists
from densweep.engine.workers import Workers

_BLOCK = 32_768


class _Placement(NamedTuple):
    order: np.ndarray  # position -> row
    peak_group: np.ndarray  # position of a peak -> its group
    core: np.ndarray  # the rest are by row, as in Hierarchy
    entry: np.ndarray
    group: np.ndarray


class Claims(NamedTuple):
    rows: np.ndarray
    peaks: np.ndarray
    heights: np.ndarray


class Condenser:
    """Call `place` on lists that cover every position, from any thread, and then `finish`."""

    def __init__(self, forest: Forest, order: np.ndarray) -> None:
        self._forest = forest
        # A peak is a row that, on becoming core, is connected to no elder.
        self._peaks = np.flatnonzero(forest.height > forest.core)
        peak_group = np.full(len(order), len(self._peaks), np.uint32)
        peak_group[self._peaks] = np.arange(len(self._peaks))
        core, entry = np.empty((2, len(order)))
        self._rows = _Placement(order, peak_group, core, entry, np.empty(len(order), np.intp))

    def place(self, lists: Lists) -> Claims:
        """Place the listed rows. The lists must be at least MinPts - 1 deep."""
        room = len(lists.positions) + lists.positions.shape[1]
        while True:
            claims = Claims(np.empty(room, np.intp), np.empty(room, np.uint32), np.empty(room))
            count = _place(self._forest, lists, self._rows, claims)
            if count >= 0:
                return Claims(*(column[:count].copy() for column in claims))
            room *= 4

    def finish(self, placed: list[Claims], units: Units) -> Hierarchy:
        forest, rows, peaks = self._forest, self._rows, self._peaks
        claims = Claims(*(np.concatenate(columns) for columns in zip(*placed, strict=True)))
        founders = np.empty(len(rows.order), np.intp)
        least_core = np.full(len(peaks) + 1, forest.beyond)
        count = _find_founders(rows, least_core, founders)
        founders = founders[:count]
        _point_at_peaks(forest, peaks)
        for start in range(0, len(rows.core), _BLOCK):  # in place, to touch no new memory
            for distances in rows.core[start : start + _BLOCK], rows.entry[start : start + _BLOCK]:
                distances[:] = units.true_distance(distances)
        return Hierarchy(
            core=rows.core,
            entry=rows.entry,
            group=rows.group,
            parent=np.append(rows.peak_group[forest.parent[peaks]], len(peaks)),
            height=units.true_distance(np.append(forest.height[peaks], np.inf)),
            founder_groups=rows.group[founders],
            founder_core=rows.core[founders],
            claim_rows=claims.rows,
            claim_groups=rows.peak_group[claims.peaks].astype(np.intp),
            claim_heights=units.true_distance(claims.heights),
        )


def condense(
    forest: Forest, order: np.ndarray, lists: Lists, units: Units, workers: Workers
) -> Hierarchy:
    """For lists that are all in memory."""
    condenser = Condenser(forest, order)
    placed = workers.map(
        "Placing border rows",
        lambda bounds: condenser.place(lists.between(*bounds)),
        workers.ranges(len(order)),
    )
    return condenser.finish(placed, units)


@Kernel
def _place(forest: Forest, lists: Lists, rows: _Placement, claims: Claims) -> int:
    """Return the number of claims, or -1 if they need more room."""
    count = 0
    for line in range(len(lists.positions)):
        if count + lists.positions.shape[1] > len(claims.rows):
            return -1
        position = as_position(lists.start + line)
        core, row = forest.core[position], rows.order[position]

        # Until a row is core, all rows within eps of it are nearer than its core distance.
        entry, host, nearer = core, position, 0
        while nearer < lists.positions.shape[1] and lists.distances[line, nearer] < core:
            other = lists.positions[line, nearer]
            reach = max(lists.distances[line, nearer], forest.core[other])
            entry, host = (reach, other) if reach < entry else (entry, host)
            nearer += 1
        if entry < forest.beyond:
            host = eldest(forest, host, entry)
        rows.core[row], rows.entry[row], rows.group[row] = core, entry, rows.peak_group[host]

        first_claim = count
        for rank in range(nearer if entry < core else 0):
            other = lists.positions[line, rank]
            reach = max(lists.distances[line, rank], forest.core[other])
            follows_host = (forest.parent[other] == host) & (forest.height[other] <= reach)
            if (reach < core) & (not follows_host):
                peak = eldest(forest, other, reach)
                if _is_new(forest, claims, first_claim, count, host, peak, reach):
                    claims.rows[count], claims.peaks[count] = row, peak
                    claims.heights[count] = reach
                    count += 1
    return count


@helper
def _is_new(
    forest: Forest, claims: Claims, first: int, stop: int, host: int, peak: int, reach: float
) -> bool:
    """Whether the peak's cluster is none of those that already reach the row at `reach`."""
    for claim in range(first, stop):
        if claims.peaks[claim] == peak and claims.heights[claim] <= reach:
            return False
    return merge_height(forest, host, peak) > reach


@Kernel
def _find_founders(rows: _Placement, least_core: np.ndarray, founders: np.ndarray) -> int:
    """Rows that become core sooner than every earlier row of their group."""
    count = 0
    for row in range(len(rows.core)):
        core, group = rows.core[row], rows.group[row]
        founders[count] = row
        count += core < least_core[group]
        least_core[group] = min(core, least_core[group])
    return count


@Kernel
def _point_at_peaks(forest: Forest, peaks: np.ndarray) -> None:
    for peak in peaks:
        if forest.height[peak] < forest.beyond:
            forest.parent[peak] = eldest(forest, as_position(peak), forest.height[peak])
