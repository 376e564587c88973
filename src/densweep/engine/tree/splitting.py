"""Order rows by splitting them again and again along their widest column."""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_int, helper
from densweep.engine.metrics import Points
from densweep.engine.workers import Workers

START, STOP, AXIS = range(3)  # the columns of a table of nodes
_SAMPLE = 32
# With many columns, small boxes prune little, and full leaves matter more than tidy splits.
_WIDE, PACKED_ROWS = 12, 192


class Slabs(NamedTuple):
    """Runs of rows that share a group and one window of time.

    The tree parts slabs before it looks at any column. A row's neighbours then lie in its own slab
    and the two beside it, whatever eps is.
    """

    order: np.ndarray  # the rows, slab after slab
    numbers: np.ndarray  # of the slab at each place in that order


def slabs_of(points: Points) -> Slabs:
    rows, window = len(points.values), points.measure.window
    numbers = np.zeros(rows, np.uint32)
    if points.stamps is None:
        return Slabs(np.arange(rows, dtype=np.uint32), numbers)
    group, time = points.stamps.T
    with np.errstate(over="ignore"):
        period = np.floor(time / window) if window else time
    order = np.lexsort((period, group))
    group, period = group[order], period[order]
    np.cumsum((group[1:] != group[:-1]) | (period[1:] != period[:-1]), out=numbers[1:])
    return Slabs(order.astype(np.uint32), numbers)


def split_rows(
    coordinates: np.ndarray, slabs: Slabs, workers: Workers
) -> tuple[np.ndarray, np.ndarray]:
    """The rows in tree order, and the nodes as ranges of it, each parent before its children."""
    rows = len(coordinates)
    share = workers.share(rows)

    def divide(bounds: tuple[int, int]) -> np.ndarray:
        """Split a large range once, and a small one down to its leaves."""
        start, stop = bounds
        size = stop - start
        largest = lanes.WIDTH if size <= share else size - 1
        nodes, pending = np.empty((2, 2 * min(size, share) + 1, 3), np.int64)
        part = Slabs(slabs.order[start:stop], slabs.numbers[start:stop])
        count = _split(coordinates, part, largest, nodes, pending, np.empty(size, np.uint32))
        return nodes[:count] + np.array([start, start, 0])

    tables, ranges = [], [(0, rows)]
    while ranges:
        divided, ranges = workers.map("Sorting rows", divide, ranges), []
        for nodes in divided:
            if nodes[0, STOP] - nodes[0, START] > share:
                ranges += [(int(start), int(stop)) for start, stop, _ in nodes[1:]]
                nodes = nodes[:1]
            tables.append(nodes)
    tables.sort(key=lambda nodes: (nodes[0, START], -nodes[0, STOP]))
    return slabs.order, np.concatenate(tables)


@Kernel
def _split(
    coordinates: np.ndarray,
    slabs: Slabs,
    largest: int,
    nodes: np.ndarray,
    pending: np.ndarray,
    spare: np.ndarray,
) -> int:
    """Split until no range has more than `largest` rows. Return the number of nodes."""
    pending[0, START], pending[0, STOP] = 0, len(slabs.order)
    count, waiting = 0, 1
    while waiting:
        waiting -= 1
        start, stop, axis = pending[waiting, START], pending[waiting, STOP], 0
        if stop - start > largest:
            rows = slabs.order[start:stop]
            if slabs.numbers[start] != slabs.numbers[stop - 1]:
                middle = start + _central_boundary(slabs.numbers[start:stop])
            else:
                axis, below = _split_by_column(coordinates, rows, spare)
                middle = start + below
            if coordinates.shape[1] >= _WIDE and len(rows) <= PACKED_ROWS:
                leaves = (middle - start + lanes.WIDTH // 2) // lanes.WIDTH
                middle = start + min(max(leaves, 1), (len(rows) - 1) // lanes.WIDTH) * lanes.WIDTH
            pending[waiting, START] = middle
            pending[waiting + 1, START], pending[waiting + 1, STOP] = start, middle
            waiting += 2
        nodes[count, START], nodes[count, STOP], nodes[count, AXIS] = start, stop, axis
        count += 1
    return count


@helper
def _central_boundary(numbers: np.ndarray) -> int:
    """The start of a slab that is nearest to the middle. There must be two slabs or more."""
    left = right = len(numbers) // 2
    while numbers[left - 1] == numbers[right]:
        left, right = max(left - 1, 1), min(right + 1, len(numbers) - 1)
    return left if numbers[left - 1] != numbers[left] else right


@helper
def _split_by_column(
    coordinates: np.ndarray, rows: np.ndarray, spare: np.ndarray
) -> tuple[int, int]:
    """Reorder the rows. Return the column, and how many rows make the first part."""
    axis, pivot = _choose_plane(coordinates, rows, 1 + len(rows) // _SAMPLE)
    if np.isnan(pivot):
        axis, pivot = _choose_plane(coordinates, rows, as_int(1))
    if np.isnan(pivot):  # all rows are the same
        return axis, len(rows) // 2
    return axis, _partition(coordinates[:, axis], pivot, rows, spare)


@helper
def _choose_plane(coordinates: np.ndarray, rows: np.ndarray, stride: int) -> tuple[int, float]:
    """The widest column of every `stride`-th row, and a value with rows above and not above it.

    Splitting by value, not at the median, keeps equal values together and follows gaps.
    """
    axis, pivot, widest = 0, np.nan, 0.0
    for column in range(coordinates.shape[1]):
        low, high = np.inf, -np.inf
        for at in range(0, len(rows), stride):
            value = coordinates[rows[at], column]
            low, high = min(low, value), max(high, value)
        if high - low > widest:
            middle = low / 2 + high / 2
            axis, pivot, widest = column, middle if low < middle < high else low, high - low
    return axis, pivot


@helper
def _partition(values: np.ndarray, pivot: float, rows: np.ndarray, spare: np.ndarray) -> int:
    """Move rows above the pivot to the end, without branching. Return how many are not."""
    below = above = 0
    for row in rows:
        rows[below] = spare[above] = row
        is_above = values[row] > pivot
        below += 1 - is_above
        above += is_above
    for at in range(above):
        rows[below + at] = spare[at]
    return below
