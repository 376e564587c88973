"""A flat map on which each row lies near its neighbours. Long distances on it mean little.

Edges of the neighbour graph pull their rows together and random pairs push apart, as in LargeVis
(Tang, Liu, Zhang and Mei, 2016) and UMAP (McInnes, Healy and Melville, 2018).
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from densweep.engine.compiling.jit import Kernel, helper
from densweep.engine.distances.axes import principal_axes
from densweep.engine.sampling import generator, some_rows
from densweep.methods.communities.landmarks import choose_landmarks
from densweep.methods.partitioning.restarts import one_library_thread
from densweep.methods.shared.method import Data

MOST_ROWS = 3000
_NEIGHBORS = 15
_ANCHORS = 100
_START_SPREAD = 4.0
_ROUNDS, _PUSHES = 200, 5
_LONGEST_MOVE = 4.0


class NeighborMap(NamedTuple):
    rows: np.ndarray  # the rows shown: all, or a seeded sample
    points: np.ndarray  # x and y for each; equal rows share a point


def neighbor_map(data: Data, most_rows: int = MOST_ROWS) -> NeighborMap:
    """It sees no labels, so clusters that lie apart on it were not put there by being clusters."""
    rows = some_rows(data.rows, most_rows)
    shown = data.take(rows)
    landmarks, distinct = choose_landmarks(shown, len(rows))
    if len(distinct) == 1:
        return NeighborMap(rows, np.zeros((len(rows), 2)))
    every_row = np.arange(len(rows))
    nearest = landmarks.nearest(shown.table, every_row, data.coding, _NEIGHBORS + 1, data.threads)
    graph = nearest.take(distinct).without_self().graph()
    anchors = landmarks.take(np.arange(min(len(distinct), _ANCHORS)))
    with one_library_thread():
        points = _rough_map(anchors.distances(shown.table[distinct], data.coding))
    _settle(points, graph.tocoo(), generator(data.seed, "map"))
    places = nearest.positions[:, 0]
    places[distinct] = np.arange(len(distinct))
    return NeighborMap(rows, points[places])


def _rough_map(to_anchors: np.ndarray) -> np.ndarray:
    """The two widest axes of the rows' distances to a few anchors, which set the overall plan."""
    # The cap keeps a far row from squeezing the others into one spot.
    capped = np.minimum(to_anchors, 3 * np.quantile(to_anchors, 0.9), dtype=np.float64)
    capped -= capped.mean(axis=1, keepdims=True)
    capped -= capped.mean(axis=0)
    points = capped @ principal_axes(capped.T @ capped)[1][:, :2]
    return points * _START_SPREAD / (points[:, 0].std() or 1)


def _settle(points: np.ndarray, graph: coo_array, rng: np.random.Generator) -> None:
    points += rng.normal(0, 0.01, points.shape)  # rows at one spot would push in no direction
    edges = np.column_stack(graph.coords).astype(np.int64)
    for rate in np.linspace(1, 0, _ROUNDS, endpoint=False):
        drawn = edges[rng.random(graph.nnz) < graph.data]
        _pull_and_push(points, drawn, rng.integers(len(points), size=(len(drawn), _PUSHES)), rate)


@Kernel
def _pull_and_push(
    points: np.ndarray, edges: np.ndarray, strangers: np.ndarray, rate: float
) -> None:
    """Steps up the likelihood, if rows at distance d are neighbours with chance 1 / (1 + d²)."""
    for at in range(len(edges)):
        row, neighbor = edges[at, 0], edges[at, 1]
        x, y = points[row, 0] - points[neighbor, 0], points[row, 1] - points[neighbor, 1]
        pull = 2 / (1 + x * x + y * y)
        _move(points, row, -pull * x, -pull * y, rate)
        _move(points, neighbor, pull * x, pull * y, rate)
        for push_at in range(_PUSHES):
            stranger = strangers[at, push_at]
            x, y = points[row, 0] - points[stranger, 0], points[row, 1] - points[stranger, 1]
            push = 2 / ((0.001 + x * x + y * y) * (1 + x * x + y * y))
            _move(points, row, push * x, push * y, rate)


@helper
def _move(points: np.ndarray, row: int, x: float, y: float, rate: float) -> None:
    points[row, 0] += rate * min(max(x, -_LONGEST_MOVE), _LONGEST_MOVE)
    points[row, 1] += rate * min(max(y, -_LONGEST_MOVE), _LONGEST_MOVE)
