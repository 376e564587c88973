"""For each of many rows, the nearest among a few."""

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel
from densweep.engine.compiling.lanes import WIDTH
from densweep.engine.pairs import Space, distances_at, space_of


def nearest_among(few: np.ndarray, many: np.ndarray, coding: Coding) -> np.ndarray:
    """Both are coded tables. A tie goes to the first."""
    space = space_of(coding.stacked(many, few))
    nearest = lanes.padded(len(many))
    _find_nearest(space, len(many), nearest)
    return nearest.astype(np.intp)


@Kernel
def _find_nearest(space: Space, many: int, nearest: np.ndarray) -> None:
    for start in range(0, many, WIDTH):
        least, found = lanes.full(np.inf), lanes.full(0.0)
        for row in range(many, space.rows):
            distances = distances_at(space, start, row)
            found = lanes.where(distances < least, lanes.full(float(row - many)), found)
            least = lanes.smaller(distances, least)
        lanes.store(nearest, start, found)
