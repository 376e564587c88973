"""BIRCH's clustering features.

A feature sums up some rows by their count, their mean and their sum of squared deviations from it.
Unlike the paper's sums of squares, these lose no digits far from the origin (Lang and Schubert,
2020). A table of features has a column for each, so that a kernel can measure sixteen at once.
"""

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, helper
from densweep.engine.compiling.lanes import WIDTH, Lanes
from densweep.engine.pairs import occupied
from densweep.engine.workers import Workers

# The lines of a table of features. LINK is free for the table's owner: in a tree, it is the child.
COUNT, SCATTER, LINK, MEAN = range(4)
_ROWS_IN_A_TASK = 64 * WIDTH


def blank_features(*shape: int) -> np.ndarray:
    return lanes.padded(int(np.prod(shape))).reshape(shape)


def features_of(rows: np.ndarray) -> np.ndarray:
    features = blank_features(MEAN + rows.shape[1], len(rows))
    features[COUNT], features[MEAN:] = 1.0, rows.T
    return features


def nearest_features(rows: np.ndarray, features: np.ndarray, workers: Workers) -> np.ndarray:
    """For each row, the first of the features whose mean is nearest."""
    by_feature, nearest = np.ascontiguousarray(features.T), lanes.padded(len(rows))

    def search(first: int) -> None:
        some, tile = rows[first : first + _ROWS_IN_A_TASK], blank_features(len(features), WIDTH)
        _find_nearest(some, by_feature, tile, nearest[first:])

    workers.map("Labelling rows", search, range(0, len(rows), _ROWS_IN_A_TASK))
    return nearest.astype(np.int32)


@Kernel
def _find_nearest(
    rows: np.ndarray, by_feature: np.ndarray, tile: np.ndarray, nearest: np.ndarray
) -> None:
    for start in range(0, len(rows), WIDTH):
        for lane in range(min(WIDTH, len(rows) - start)):
            for column in range(rows.shape[1]):
                tile[MEAN + column, lane] = rows[start + lane, column]
        best, bound = lanes.full(0.0), lanes.full(np.inf)
        for which in range(len(by_feature)):
            squares = squares_at(tile, 0, by_feature.T, which)
            best, bound = lanes.where(squares < bound, which, best), lanes.smaller(squares, bound)
        lanes.store(nearest, start, best)


@helper
def copy(target: np.ndarray, at: int, source: np.ndarray, which: int) -> None:
    for line in range(len(target)):
        target[line, at] = source[line, which]


@helper
def absorb(target: np.ndarray, at: int, source: np.ndarray, which: int) -> None:
    count = target[COUNT, at] + source[COUNT, which]
    share, squares = source[COUNT, which] / count, 0.0
    for line in range(MEAN, len(target)):
        step = source[line, which] - target[line, at]
        target[line, at] += step * share
        squares += step * step
    target[SCATTER, at] += source[SCATTER, which] + squares * share * target[COUNT, at]
    target[COUNT, at] = count


@helper
def squares_at(table: np.ndarray, start: int, source: np.ndarray, which: int) -> Lanes:
    """Squared distances from one feature's mean to those of `table` from `start` on."""
    total = lanes.full(0.0)
    for line in range(MEAN, len(table)):
        steps = lanes.load(table[line], start) - source[line, which]
        total = total + steps * steps
    return total


@helper
def least(values: Lanes, start: int, count: int, best: int, bound: float) -> tuple[int, float]:
    """Update the first least of `count` values with the sixteen from `start` on."""
    lower = (values < bound) & occupied(count, start)
    while lower:
        lane = lanes.first_lane(lower)
        best, bound = start + lane, lanes.lane(values, lane)
        lower &= values < bound
    return best, bound
