"""Lists of nearest neighbours, and the graph that they make."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from densweep.engine.compiling.jit import Kernel

_STRETCH = 32  # values that are tested together, in vector registers


class Neighbors(NamedTuple):
    """A line for each row, nearest first."""

    positions: np.ndarray
    distances: np.ndarray

    def take(self, rows: np.ndarray) -> "Neighbors":
        return Neighbors(self.positions[rows], self.distances[rows])

    def without_self(self) -> "Neighbors":
        """For rows that were searched among themselves. Rounding may put a row anywhere."""
        rows = len(self.positions)
        is_self = self.positions == np.arange(rows)[:, None]
        is_self[:, -1] |= ~is_self.any(axis=1)
        return Neighbors(*(each[~is_self].reshape(rows, -1) for each in self))

    def graph(self) -> csr_array:
        """Symmetric. An edge weighs by its rank alone, so dense and sparse groups count alike."""
        rows, count = self.positions.shape
        weights = np.tile(1 / np.arange(2, count + 2), rows)
        starts = np.repeat(np.arange(rows), count)
        listed = csr_array((weights, (starts, self.positions.ravel())), (rows, rows))
        return listed + listed.T

    def dimension(self) -> float:
        """Around the usual row: twice the neighbours lie 2 ** (1 / dimension) times as far."""
        near, far = self.distances[:, (self.distances.shape[1] - 1) // 2], self.distances[:, -1]
        shrinkage = np.median(np.divide(near, far, out=np.ones(len(far)), where=near > 0))
        return float(-1 / np.log2(shrinkage)) if shrinkage < 1 else np.inf


def smallest(lines: np.ndarray, count: int) -> Neighbors:
    """The `count` smallest values of each line. A tie goes to the first."""
    shape = len(lines), count
    found = Neighbors(np.zeros(shape, np.int32), np.full(shape, np.inf, lines.dtype))
    _keep_smallest(np.ascontiguousarray(lines), *found)
    return found


@Kernel
def _keep_smallest(lines: np.ndarray, positions: np.ndarray, values: np.ndarray) -> None:
    last = values.shape[1] - 1
    for row in range(len(lines)):
        for start in range(0, lines.shape[1], _STRETCH):
            stretch, bound = lines[row, start : start + _STRETCH], values[row, last]
            if len(stretch) == _STRETCH:
                below = 0
                for at in range(_STRETCH):
                    below += stretch[at] < bound
                if not below:
                    continue
            for at in range(len(stretch)):
                if stretch[at] < values[row, last]:
                    place = last
                    while place and stretch[at] < values[row, place - 1]:
                        values[row, place] = values[row, place - 1]
                        positions[row, place] = positions[row, place - 1]
                        place -= 1
                    values[row, place], positions[row, place] = stretch[at], start + at
