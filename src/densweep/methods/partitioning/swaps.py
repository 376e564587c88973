"""PAM's BUILD and SWAP (Kaufman and Rousseeuw, 1990), on a running account of every swap.

Making a candidate row a medoid in place of another changes the total distance by two terms: one
for adding the candidate, and one for then removing the medoid (Schubert and Rousseeuw, 2021).
Both are sums over the rows, and a row's part depends only on its two nearest medoids. So after a
step, only the rows whose nearest medoids changed are counted again.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_position, helper
from densweep.engine.compiling.lanes import WIDTH, Lanes
from densweep.engine.memory import require_memory
from densweep.engine.pairs import Space, distances_at
from densweep.engine.workers import Workers
from densweep.methods.partitioning.medoids import Nearest, nearest_medoids, swap_medoid
from densweep.methods.shared.checks import require_moderate
from densweep.methods.shared.engine_calls import distances_to

_ROUNDING = 1e-12  # changes that differ by less than this share of the total distance are equal
_CANDIDATES_IN_A_TASK = 32 * WIDTH


class Account(NamedTuple):
    """What each swap would add to the total distance, with a column for each candidate."""

    adding: np.ndarray
    removing: np.ndarray  # a line for each slot
    first_candidate: int

    @staticmethod
    def empty(slots: int, candidates: int, first_candidate: int = 0) -> "Account":
        require_memory(8 * slots * candidates, f"weighing {slots:,} x {candidates:,} swaps")
        sums = np.zeros((1 + slots, candidates + -candidates % WIDTH))
        return Account(sums[0], sums[1:], first_candidate)

    def best_swap(self, rows: int, total: float) -> tuple[int, int] | None:
        """The slot and the row that lower `total` most, if any do; the first row, if some tie."""
        changes = (self.adding + self.removing.min(axis=0))[: rows - self.first_candidate]
        column = int(_lowest(changes, total)[0])
        if not changes[column] < -_ROUNDING * total:
            return None
        return int(self.removing[:, column].argmin()), self.first_candidate + column


class _Entry(NamedTuple):
    """One row of `Nearest`."""

    slot: int
    first: float
    second: float


def build(space: Space, k: int, workers: Workers) -> np.ndarray:
    """Add the row that helps most, `k` times, or until every row is at distance 0 from a medoid."""
    account, rows = Account.empty(1, space.rows), np.arange(space.rows)
    nothing = Nearest.zeros(space.rows)
    # With no other medoid to go to, a row's part in `removing` is its distance to the candidate.
    _revise(
        space, account, rows, nothing, nothing._replace(second=nothing.second + np.inf), workers
    )
    sums = account.removing[0, : space.rows]
    require_moderate(sums.max() / space.rows)
    medoids = [_lowest(sums, sums.min())[-1]]
    counted, first = nothing.first, distances_to(space, medoids)[0]
    while len(medoids) < k and first.any():
        rows = np.flatnonzero(first != counted)
        former, present = (Nearest(nothing.slot, d, d).take(rows) for d in (counted, first))
        _revise(space, account, rows, former, present, workers)
        changes = np.where(first > 0, account.adding[: space.rows], np.inf)
        medoids.append(_lowest(changes, first.sum())[-1])  # of tied rows, R takes the last
        counted, first = first, np.minimum(first, distances_to(space, medoids[-1:])[0])
    return np.array(medoids, np.int64)


def improve(space: Space, start: np.ndarray, workers: Workers) -> np.ndarray:
    """Make the best swap, until none lowers the total distance."""
    medoids, account = start.copy(), Account.empty(len(start), space.rows)
    nearest = nearest_medoids(space, medoids)
    rows, former = np.arange(space.rows), Nearest.zeros(space.rows)
    best, least = start, np.inf
    # The total is measured afresh, so that rounding in the account can never cause a cycle.
    while (total := nearest.first.sum()) < least:
        best, least = medoids.copy(), total
        _revise(space, account, rows, former, nearest.take(rows), workers)
        if swap := account.best_swap(space.rows, total):
            rows, former = swap_medoid(space, medoids, nearest, *swap)
    return best


def _lowest(values: np.ndarray, total: float) -> np.ndarray:
    return np.flatnonzero(values <= values.min() + _ROUNDING * total)


def _revise(
    space: Space,
    account: Account,
    rows: np.ndarray,
    former: Nearest,
    present: Nearest,
    workers: Workers,
) -> None:
    """Threads share out the candidates, so that each sum is always taken in the same order."""

    def task(start: int) -> None:
        stop = min(start + _CANDIDATES_IN_A_TASK, space.rows)
        recount(space, account, start, stop, rows, former, present)

    workers.map("Weighing swaps", task, range(0, space.rows, _CANDIDATES_IN_A_TASK))


@Kernel
def recount(
    space: Space,
    account: Account,
    start: int,
    stop: int,
    rows: np.ndarray,
    former: Nearest,
    present: Nearest,
) -> None:
    """Replace the parts of `rows` in the candidates' sums. An entry of zeros has no part."""
    for at in range(len(rows)):
        was, now = _entry(former, at), _entry(present, at)
        for candidate in range(start, stop, WIDTH):
            distances = distances_at(space, candidate, rows[at])
            column = candidate - account.first_candidate
            _add(account.adding, column, _saved(distances, was) - _saved(distances, now))
            if was.first < was.second:
                _add(account.removing[was.slot], column, _lost(distances, was) * -1.0)
            if now.first < now.second:
                _add(account.removing[now.slot], column, _lost(distances, now))


@helper
def _entry(nearest: Nearest, at: int) -> _Entry:
    return _Entry(as_position(nearest.slot[at]), nearest.first[at], nearest.second[at])


@helper
def _saved(distances: Lanes, entry: _Entry) -> Lanes:
    """A row moves to a candidate that is nearer than its medoid."""
    return lanes.larger(lanes.full(entry.first) - distances, 0.0)


@helper
def _lost(distances: Lanes, entry: _Entry) -> Lanes:
    """Any other row, if its medoid goes, moves to the candidate or to its second medoid."""
    return lanes.larger(lanes.smaller(distances, entry.second) - entry.first, 0.0)


@helper
def _add(sums: np.ndarray, column: int, terms: Lanes) -> None:
    lanes.store(sums, column, lanes.load(sums, column) + terms)
