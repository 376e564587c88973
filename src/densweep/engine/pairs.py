"""True distances between any rows, for algorithms that need more than each row's neighbours."""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, helper
from densweep.engine.compiling.lanes import WIDTH, Lanes
from densweep.engine.distances.formulas import (
    ARC,
    SHARE,
    SQUARE_ROOT,
    SQUARES,
    Columns,
    Measure,
    Units,
    reduced_distance,
)
from densweep.engine.memory import require_memory
from densweep.engine.source import Source, row_count
from densweep.engine.workers import Workers

_STORED = -1  # the formula of distances that the user computed
_ROWS_IN_A_TASK = 128


class Space(NamedTuple):
    """Rows laid out so that a kernel can measure from one of them to sixteen at once."""

    measure: Measure
    units: Units
    rows: int
    columns: np.ndarray  # column after column, each `rows` long; for a matrix, its columns


def space_of(source: Source) -> Space:
    if isinstance(source, np.ndarray):
        measure, units, table = Measure(_STORED, len(source), SQUARES, 0), Units(), source
    else:
        measure, units, table = source.measure, source.units, source.stamped(source.values)
    columns = lanes.padded(table.size)
    columns.reshape(table.shape[::-1])[:] = table.T
    if isinstance(source, np.ndarray):
        columns[:: len(source) + 1] = 0.0
    return Space(measure, units, row_count(source), columns)


@helper
def distances_at(space: Space, start: int, row: int) -> Lanes:
    """From `row` to the rows from `start` on. Lanes past the last row hold any value."""
    if space.measure.formula == _STORED:
        return lanes.load(space.columns, row * space.rows + start)
    reduced = reduced_distance(
        space.measure,
        Columns(space.columns, start, space.rows),
        Columns(space.columns, row, space.rows),
    )
    return lanes.where(_lane_of(row, start), 0.0, true_distance(space.units, reduced))


@helper
def _lane_of(row: int, start: int) -> int:
    return 1 << (row - start) if 0 <= row - start < WIDTH else 0


@helper
def occupied(rows: int, start: int) -> int:
    """The mask of the lanes from `start` on that hold one of `rows` rows."""
    return (1 << min(rows - start, WIDTH)) - 1


@helper
def true_distance(units: Units, reduced: Lanes) -> Lanes:
    """`Units.true_distance`, inside a kernel."""
    if units.root == SQUARE_ROOT:
        return lanes.sqrt(reduced)
    if units.root == ARC:
        arc = lanes.arcsin(lanes.smaller(lanes.sqrt(reduced) / 2.0, 1.0)) * (2 * units.constant)
        return lanes.where(reduced < np.inf, arc, np.inf)
    return reduced / units.constant if units.root == SHARE else reduced


def distances_from(space: Space, rows: np.ndarray, workers: Workers) -> np.ndarray:
    """A line for each of `rows`: its distance to every row."""
    require_memory(
        8 * len(rows) * space.rows, f"a table of {len(rows):,} x {space.rows:,} distances"
    )
    rows, lines = np.array(rows, np.int64), np.empty((len(rows), space.rows))
    workers.map(
        "Measuring distances",
        lambda at: _fill_lines(space, rows[at : at + _ROWS_IN_A_TASK], lines[at:]),
        range(0, len(rows), _ROWS_IN_A_TASK),
    )
    return lines


@Kernel
def _fill_lines(space: Space, rows: np.ndarray, lines: np.ndarray) -> None:
    for at in range(len(rows)):
        for start in range(0, space.rows, WIDTH):
            distances = distances_at(space, start, rows[at])
            if start + WIDTH <= space.rows:
                lanes.store(lines[at], start, distances)
            else:
                for lane in range(space.rows - start):
                    lines[at, start + lane] = lanes.lane(distances, lane)
