"""DIANA: start from one cluster, and keep dividing the one of the largest diameter.

How a cluster divides does not depend on when it does. So all the divisions are made first, and
their order follows from the diameters afterwards.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling.jit import Kernel, as_int, helper
from densweep.methods.hierarchical.dendrogram import (
    Dendrogram,
    Links,
    as_dendrogram,
    chosen_cut,
    most_rows,
    square_distances,
    tree_of,
)
from densweep.methods.shared.engine_calls import run_cancellable
from densweep.methods.shared.method import Data, Method, Needs

# Running sums find the rows that may leave next. Sums made afresh decide among them, so that
# the rounding of earlier steps never breaks a tie.
_DRIFT = 1e-10  # of a running sum, relative to the cluster's largest
_MOST_RIVALS = 16
_MOST_SHRINKAGE = 1e-3  # beyond it, subtraction has cost a running sum too many digits


class _Work(NamedTuple):
    matrix: np.ndarray
    order: np.ndarray  # each cluster is a range of it, within which the rows ascend
    spare: np.ndarray
    # The rest are by row.
    has_left: np.ndarray  # whether it is in the splinter group
    total: np.ndarray  # its running sum of distances to its cluster,
    fresh_total: np.ndarray  # what that was when last made afresh,
    to_splinter: np.ndarray  # and the splinter group's part of it
    gain: np.ndarray


def fit(data: Data, k: int | None = None, height: float | None = None) -> Dendrogram:
    """Division stops at `k` clusters, or else when no diameter exceeds `height`."""
    parameters = chosen_cut(data, k, height)
    matrix, rows = square_distances(data), data.rows
    totals = matrix.sum(axis=1)
    order, spare, has_left = np.arange(rows), np.arange(rows), np.zeros(rows, np.bool_)
    work = _Work(matrix, order, spare, has_left, totals, totals.copy(), *np.zeros((2, rows)))
    links, waiting = Links.blank(rows - 1), np.zeros((rows, 3), np.int64)
    parents = np.zeros(rows - 1, np.int64)
    with data.workers(rows**2 // 16) as workers:
        run_cancellable(workers, "Dividing clusters", _divide_all, work, waiting, parents, links)
    return as_dendrogram(tree_of(links.ascending()), parameters)


@Kernel
def _divide_all(
    work: _Work, waiting: np.ndarray, parents: np.ndarray, links: Links, cancelled: np.ndarray
) -> None:
    """Write the divisions from the last line up, so that parts come before their whole."""
    line, count = len(parents), as_int(len(parents) > 0)
    waiting[0, 0], waiting[0, 1], waiting[0, 2] = 0, len(work.order), line - 1
    while count and not cancelled[0]:
        line, count = line - 1, count - 1
        start, stop, parents[line] = waiting[count, 0], waiting[count, 1], waiting[count, 2]
        members = work.order[start:stop]
        _gather_splinter_group(work, members)
        size = _separate(work, members)
        links.left[line], links.right[line] = members[0], members[size]
        links.height[line] = _longest_between(work.matrix, members[:size], members[size:])
        for first, end in ((start + size, stop), (start, start + size)):
            if end - first > 1:
                waiting[count, 0], waiting[count, 1], waiting[count, 2] = first, end, line
                count += 1
    # A cluster's farthest pair is parted by its own division, or by that of one of its parts.
    for line in range(len(parents)):
        links.height[parents[line]] = max(links.height[parents[line]], links.height[line])


@helper
def _gather_splinter_group(work: _Work, members: np.ndarray) -> None:
    """The most remote row leaves. Then, one by one, so do those that are nearer to the leavers."""
    largest = 0.0
    for row in members:
        work.to_splinter[row] = 0.0
        if work.total[row] < _MOST_SHRINKAGE * work.fresh_total[row]:
            work.total[row] = work.fresh_total[row] = _sums(work, members, row)[0]
        largest = max(largest, work.total[row])
    for leavers in range(len(members) - 1):
        row, gain = _keenest(work, members, leavers, _DRIFT * largest)
        if leavers and gain <= 0:
            return
        work.has_left[row] = True
        for other in members:
            work.to_splinter[other] += work.matrix[row, other]


@helper
def _keenest(work: _Work, members: np.ndarray, leavers: int, drift: float) -> tuple[int, float]:
    """The first row whose mean distance to those who stay most exceeds that to the leavers."""
    stayers, leavers = len(members) - leavers - 1, max(leavers, 1)
    highest = -np.inf
    for row in members:
        gain = (work.total[row] - work.to_splinter[row]) / stayers - work.to_splinter[row] / leavers
        work.gain[row] = -np.inf if work.has_left[row] else gain
        highest = max(highest, work.gain[row])
    best, best_gain, rivals = members[0], -np.inf, 0
    for row in members:
        if work.gain[row] < highest - drift / stayers or (rivals and work.matrix[best, row] == 0):
            continue
        to_rest, to_splinter = _sums(work, members, row)
        gain = to_rest / stayers - to_splinter / leavers
        if gain > best_gain:
            best, best_gain = row, gain
        rivals += 1
        if rivals == _MOST_RIVALS:
            break
    return best, best_gain


@helper
def _sums(work: _Work, members: np.ndarray, row: int) -> tuple[float, float]:
    """Of the distances to the members that stay, and to those that have left."""
    to_rest = to_splinter = 0.0
    for other in members:
        share = work.matrix[row, other] * work.has_left[other]
        to_rest, to_splinter = to_rest + (work.matrix[row, other] - share), to_splinter + share
    return to_rest, to_splinter


@helper
def _separate(work: _Work, members: np.ndarray) -> int:
    """Move the part that holds the first member to the front, and return its size."""
    front, size, others = work.has_left[members[0]], 0, 0
    for row in members:
        to_splinter = work.to_splinter[row]
        work.total[row] = to_splinter if work.has_left[row] else work.total[row] - to_splinter
        if work.has_left[row] == front:
            members[size], size = row, size + 1
        else:
            work.spare[others], others = row, others + 1
        work.has_left[row] = False
    for at in range(others):
        members[size + at] = work.spare[at]
    return size


@helper
def _longest_between(matrix: np.ndarray, some: np.ndarray, others: np.ndarray) -> float:
    if len(some) > len(others):  # fewer lines of the matrix to fetch
        some, others = others, some
    longest = 0.0
    for row in some:
        for other in others:
            longest = max(longest, float(matrix[row, other]))
    return longest


METHOD = Method(
    title="DIANA",
    family="hierarchical",
    citation="Kaufman and Rousseeuw (1990)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=most_rows,
)
