"""The pairs of sparse rows that lie within a radius, found without writing the rows out.

Each row meets the others column by column, so two rows cost only what they share. The sums run in
the order of the dense formulas, and so give the same floats.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from densweep.engine.compiling.jit import Kernel, helper
from densweep.engine.distances.formulas import rounding_error
from densweep.engine.inputs.arrays import checked_sparse
from densweep.engine.memory import require_memory
from densweep.engine.workers import Workers

_PAIRS_IN_A_TASK = 2**20
_BYTES_FOR_A_PAIR = 80  # by the time that the pairs have been clustered


class _Compressed(NamedTuple):
    """A matrix by rows or by columns. Line i has the entries from `starts[i]` to the next start."""

    starts: np.ndarray
    places: np.ndarray
    values: np.ndarray

    @staticmethod
    def of(matrix: Any) -> "_Compressed":
        starts, places = matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32)
        return _Compressed(starts, places, matrix.data)


class _Table(NamedTuple):
    rows: _Compressed
    lengths: np.ndarray  # of each row


class _Search(NamedTuple):
    asking: _Table
    others: _Table
    columns: _Compressed  # of the others
    width: int
    radius: float
    is_cosine: bool
    is_among_itself: bool


def radius_graph(
    rows: Any, others: Any | None, metric: str, radius: float, threads: int | None
) -> sparse.csr_array:
    """The cosine or Euclidean distances up to `radius`, with those of 0 stored too.

    Without `others`, each row is set against the rows before it, so each pair is there once.
    """
    is_cosine = metric == "cosine"
    prepared = _scaled if is_cosine else checked_sparse
    asking = prepared(rows)
    asked = asking if others is None else prepared(others)
    ours = _table(asking, is_cosine)
    theirs = ours if others is None else _table(asked, is_cosine)
    count, width = asked.shape
    columns = _Compressed.of(asked.tocsc())
    search = _Search(ours, theirs, columns, width, float(radius), is_cosine, others is None)
    step = max(1, _PAIRS_IN_A_TASK // max(count, 1))
    counts = np.zeros(asking.shape[0] + 1, np.int64)

    def find(start: int) -> tuple[np.ndarray, np.ndarray]:
        own = counts[start + 1 : start + 1 + step]
        near, distances = np.empty(len(own) * count, np.int32), np.empty(len(own) * count)
        found = _find_near(search, start, np.zeros((3, count)), own, near, distances)
        pairs = int(counts.sum())
        require_memory(_BYTES_FOR_A_PAIR * pairs, f"keeping {pairs:,} pairs within eps {radius}")
        return near[:found].copy(), distances[:found].copy()

    with Workers(threads, asking.nnz) as workers:
        blocks = workers.map("Finding neighbours", find, range(0, asking.shape[0], step))
    near, distances = map(np.concatenate, zip(*blocks, strict=True))
    return sparse.csr_array((distances, near, counts.cumsum()), (asking.shape[0], count))


def both_ways(graph: sparse.csr_array) -> sparse.coo_array:
    """Each pair also from its other row. A sum with the transpose would lose the zeros."""
    pairs = graph.tocoo()
    ends = np.append(pairs.row, pairs.col), np.append(pairs.col, pairs.row)
    return sparse.coo_array((np.tile(pairs.data, 2), ends), graph.shape)


def _scaled(rows: Any) -> sparse.csr_array:
    """Scaling by a power of two changes no digit, and keeps the squares from overflowing."""
    matrix = checked_sparse(rows)
    largest, owners = np.zeros(matrix.shape[0]), _owners(matrix)
    np.maximum.at(largest, owners, np.abs(matrix.data))
    matrix.data = np.ldexp(matrix.data, -np.frexp(largest)[1][owners])
    return matrix


def _table(matrix: sparse.csr_array, is_cosine: bool) -> _Table:
    rows, width = matrix.shape
    with np.errstate(over="ignore"):
        sums = 3 * _owners(matrix) + _sum_for(matrix.indices, width)
        even, odd, last = np.bincount(sums, matrix.data**2, 3 * rows).reshape(-1, 3).T
        lengths = np.sqrt(even + odd + last)
    return _Table(_Compressed.of(matrix), np.where(is_cosine & (lengths == 0), 1.0, lengths))


def _owners(matrix: sparse.csr_array) -> np.ndarray:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


@helper
def _sum_for(column: Any, width: int) -> Any:
    """As in `formulas.dot`: 0 for even columns, 1 for odd ones, and 2 for one that is left over."""
    return column % 2 + 2 * (column == width - width % 2)


@Kernel
def _find_near(
    search: _Search,
    start: int,
    sums: np.ndarray,
    counts: np.ndarray,
    near: np.ndarray,
    distances: np.ndarray,
) -> int:
    """List what is near each of the rows from `start` on. `sums` are zero between two rows."""
    found, error = 0, rounding_error(search.width)
    for row in range(start, start + len(counts)):
        before, length = found, search.asking.lengths[row]
        end = row if search.is_among_itself else len(search.others.lengths)
        _add_products(search, row, end, sums)
        for other in range(end):
            dot = sums[0, other] + sums[1, other] + sums[2, other]
            sums[0, other] = sums[1, other] = sums[2, other] = 0.0
            if search.is_cosine:
                distance = 1.0 - max(dot / (length * search.others.lengths[other]), -1.0)
                distance = 0.0 if distance < error else distance
            else:
                # The dot product only rules pairs out, since it cancels far from the origin.
                squares = length**2 + search.others.lengths[other] ** 2
                if np.inf > squares * (1 - 4 * error) - 2 * dot > search.radius**2 + 1e-300:
                    continue
                distance = _euclidean(search.asking.rows, row, search.others.rows, other)
            if distance <= search.radius:
                near[found], distances[found] = other, distance
                found += 1
        counts[row - start] = found - before
    return found


@helper
def _add_products(search: _Search, row: int, end: int, sums: np.ndarray) -> None:
    rows, columns = search.asking.rows, search.columns
    for at in range(rows.starts[row], rows.starts[row + 1]):
        column, value = np.int64(rows.places[at]), rows.values[at]
        own = sums[_sum_for(column, search.width)]
        for entry in range(columns.starts[column], columns.starts[column + 1]):
            if columns.places[entry] >= end:
                break
            own[columns.places[entry]] += value * columns.values[entry]


@helper
def _euclidean(ours: _Compressed, row: int, theirs: _Compressed, other: int) -> float:
    at, end = np.int64(ours.starts[row]), np.int64(ours.starts[row + 1])
    their_at, their_end = np.int64(theirs.starts[other]), np.int64(theirs.starts[other + 1])
    total = 0.0
    while at < end or their_at < their_end:
        column = ours.places[at] if at < end else 2**32
        their_column = theirs.places[their_at] if their_at < their_end else 2**32
        difference = 0.0
        if column <= their_column:
            difference, at = ours.values[at], at + 1
        if their_column <= column:
            difference, their_at = difference - theirs.values[their_at], their_at + 1
        total += difference * difference
    return np.sqrt(total)
