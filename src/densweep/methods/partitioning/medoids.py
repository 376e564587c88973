"""Each row's nearest medoids, and the partition that they make."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel
from densweep.engine.compiling.lanes import WIDTH
from densweep.engine.memory import require_memory
from densweep.engine.pairs import Space, distances_at, distances_from, space_of
from densweep.engine.workers import Workers
from densweep.methods.shared.budget import MOST_STORED_ROWS, pair_nanoseconds
from densweep.methods.shared.checks import require_moderate
from densweep.methods.shared.engine_calls import distances_to
from densweep.methods.shared.method import Clustering, Data, by_first_row

_WORTH_STORING = 2.5  # nanoseconds for a distance


@dataclass(frozen=True, eq=False, repr=False)
class Medoids(Clustering):
    medoids: np.ndarray  # for each cluster, the number of the row that stands for it
    cost: float  # the mean distance from a row to its medoid


class Nearest(NamedTuple):
    """An entry for each row."""

    slot: np.ndarray  # its medoid's place in the list of medoids; a float, to fit in lanes
    first: np.ndarray  # the distance to that medoid
    second: np.ndarray  # the distance to the next nearest one

    @staticmethod
    def zeros(rows: int) -> "Nearest":
        return Nearest(lanes.padded(rows), lanes.padded(rows), lanes.padded(rows))

    def take(self, rows: np.ndarray) -> "Nearest":
        return Nearest(self.slot[rows], self.first[rows], self.second[rows])


def plain_space(data: Data) -> Space:
    require_memory(data.table.nbytes, "a working copy of the table")
    return space_of(data.source)


def space_for_many_passes(data: Data, workers: Workers) -> Space:
    """Most distances are quicker to measure again than to fetch from memory."""
    space = plain_space(data)
    if pair_nanoseconds(data) < _WORTH_STORING or data.rows > MOST_STORED_ROWS:
        return space
    require_memory(16 * data.rows**2, f"storing the distances between {data.rows:,} rows")
    # The matrix is symmetric, and its transpose is already in the order of a `Space`.
    return space_of(distances_from(space, np.arange(data.rows), workers).T)


def nearest_medoids(space: Space, medoids: np.ndarray) -> Nearest:
    nearest = Nearest.zeros(space.rows)
    _assign(space, medoids, np.arange(0, space.rows, WIDTH), nearest)
    require_moderate(nearest.first.max())
    return nearest


def filled_up(space: Space, medoids: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """`medoids` and more, up to `k`. The farther a row is from them, the likelier it is drawn.

    There are fewer than `k` only if the table has no more distinct rows.
    """
    if len(medoids) == k:
        return medoids
    chosen, first = list(medoids), nearest_medoids(space, medoids).first
    while len(chosen) < k and first.any():
        chosen.append(rng.choice(space.rows, p=first / first.sum()))
        first = np.minimum(first, distances_to(space, chosen[-1:])[0])
    return np.array(chosen, np.int64)


def swap_medoid(
    space: Space, medoids: np.ndarray, nearest: Nearest, slot: int, row: int
) -> tuple[np.ndarray, Nearest]:
    """Put `row` in `slot`, in place. Returns the rows that it affects, and their former entries."""
    reach = distances_to(space, [medoids[slot], row]).min(axis=0)
    affected = np.flatnonzero(reach <= nearest.second)
    former = nearest.take(affected)
    medoids[slot] = row
    _assign(space, medoids, np.flatnonzero(np.bincount(affected // WIDTH)) * WIDTH, nearest)
    return affected, former


def as_partition(space: Space, medoids: np.ndarray, parameters: dict[str, Any]) -> Medoids:
    """A row that is equally near to several medoids joins the one that comes first in the table."""
    medoids = np.sort(medoids)
    nearest = nearest_medoids(space, medoids)
    slots = nearest.slot.astype(np.intp)
    slots[medoids] = np.arange(len(medoids))  # with missing values, two may be at distance 0
    labels = by_first_row(slots)
    by_label = medoids[np.argsort(labels[medoids])]
    return Medoids(labels, parameters, by_label, float(nearest.first.mean()))


@Kernel
def _assign(space: Space, medoids: np.ndarray, starts: np.ndarray, nearest: Nearest) -> None:
    """Fill in the sixteen entries from each of `starts` on."""
    for start in starts:
        slot, first, second = lanes.full(0.0), lanes.full(np.inf), lanes.full(np.inf)
        for at in range(len(medoids)):
            distances = distances_at(space, start, medoids[at])
            slot = lanes.where(distances < first, at, slot)
            second = lanes.smaller(second, lanes.larger(first, distances))
            first = lanes.smaller(first, distances)
        lanes.store(nearest.slot, start, slot)
        lanes.store(nearest.first, start, first)
        lanes.store(nearest.second, start, second)
