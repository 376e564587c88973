"""Each place's outline: the convex hull of its rows on a map of longitude against latitude.

GeoJSON draws straight edges on that map, so a GIS finds every row within its outline.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling.jit import Kernel, helper
from densweep.engine.hierarchy import NOISE

# Corners are whole steps of about a centimetre, in which the test for a left turn is exact.
_STEPS_IN_A_DEGREE = 10_000_000
_POLE, _HALF_TURN, _TURN = (degrees * _STEPS_IN_A_DEGREE for degrees in (90, 180, 360))


class Outlines(NamedTuple):
    """One for each cluster, in ascending order. A point has one corner and a line two.

    Corners run anticlockwise. An outline that crosses the date line goes on past 180 degrees east.
    """

    corners: np.ndarray  # longitude and latitude
    starts: np.ndarray  # where each outline begins among the corners, and where the last one ends

    def at(self, place: int) -> np.ndarray:
        return self.corners[self.starts[place] : self.starts[place + 1]]


def outline_places(labels: np.ndarray, coordinates: np.ndarray) -> Outlines:
    """`coordinates` are latitude and longitude. Rows around a pole get the cap that holds them."""
    rows = np.flatnonzero(labels != NOISE)
    y, x = np.rint(coordinates[rows].astype(np.float64) * _STEPS_IN_A_DEGREE).astype(np.int64).T
    x, y = (x + _HALF_TURN) % _TURN - _HALF_TURN, y.clip(-_POLE, _POLE)
    order = np.argsort(x * _TURN + y)
    order = order[np.argsort(labels[rows[order]], kind="stable")]
    bounds = np.append(0, np.unique_counts(labels[rows]).counts.cumsum())
    corners, starts = np.empty((2 * len(rows), 2), np.int64), np.zeros(len(bounds), np.int64)
    _outline(x[order], y[order], bounds, corners, starts)
    return Outlines(corners[: starts[-1]] / _STEPS_IN_A_DEGREE, starts)


@Kernel
def _outline(
    x: np.ndarray, y: np.ndarray, bounds: np.ndarray, corners: np.ndarray, starts: np.ndarray
) -> None:
    """The rows are sorted by place, then by longitude, then by latitude."""
    for place in range(len(bounds) - 1):
        own_x, own_y = x[bounds[place] : bounds[place + 1]], y[bounds[place] : bounds[place + 1]]
        # A place's west end lies after the widest gap between its longitudes.
        west, widest, south, north = 0, own_x[0] + _TURN - own_x[-1], own_y[0], own_y[0]
        for row in range(1, len(own_x)):
            if own_x[row] - own_x[row - 1] > widest:
                west, widest = row, own_x[row] - own_x[row - 1]
            south, north = min(south, own_y[row]), max(north, own_y[row])
        out = corners[starts[place] :]
        if widest < _HALF_TURN and south > 0:
            count = _band(south, _POLE, out)
        elif widest < _HALF_TURN and north < 0:
            count = _band(-_POLE, north, out)
        else:
            count = _hull(own_x, own_y, west, out)
        starts[place + 1] = starts[place] + count


@helper
def _band(south: int, north: int, out: np.ndarray) -> int:
    out[0, 0] = out[3, 0] = -_HALF_TURN
    out[1, 0] = out[2, 0] = _HALF_TURN
    out[0, 1] = out[1, 1] = south
    out[2, 1] = out[3, 1] = north
    return 4


@helper
def _hull(x: np.ndarray, y: np.ndarray, west: int, out: np.ndarray) -> int:
    """The monotone chain: east along the south side, then back. Return the number of corners."""
    rows, count, kept = len(x), 0, 1
    for step in range(2 * rows - 1):
        if step == rows:
            kept = count  # the south side is finished
        at = west + min(step, 2 * rows - 2 - step)
        next_x, next_y = x[at % rows] + _TURN * (at // rows), y[at % rows]
        if count and out[count - 1, 0] == next_x and out[count - 1, 1] == next_y:
            continue
        while count > kept and not _turns_left(out[count - 2], out[count - 1], next_x, next_y):
            count -= 1
        out[count, 0], out[count, 1] = next_x, next_y
        count += 1
    return max(count - 1, 1)  # the chain ends where it began


@helper
def _turns_left(first: np.ndarray, second: np.ndarray, x: int, y: int) -> bool:
    return (second[0] - first[0]) * (y - first[1]) > (second[1] - first[1]) * (x - first[0])
