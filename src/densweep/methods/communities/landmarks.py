"""Landmarks: a bounded sample of distinct rows, among which any row can find its neighbours."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from densweep.density.copies import distinct_rows
from densweep.engine.coding import Coding
from densweep.engine.metrics import euclidean
from densweep.engine.pairs import space_of
from densweep.engine.sampling import generator
from densweep.engine.source import take
from densweep.engine.workers import Workers
from densweep.methods.communities.neighbors import Neighbors, smallest
from densweep.methods.communities.projection import can_project, fit_projection, project
from densweep.methods.partitioning.restarts import one_library_thread
from densweep.methods.shared.checks import require_moderate, require_perceptible
from densweep.methods.shared.engine_calls import distances_to
from densweep.methods.shared.method import Data
from densweep.methods.voting.projection import Projection

Result = TypeVar("Result")

_BLOCK = 256  # rows; the same for any thread count, because it may change how products round
_AXIS_VALUES, _FEWEST_AXIS_ROWS = 10_000_000, 2000  # the sample that the axes are fitted to
_RECALL_ROWS, _RECALL_LANDMARKS = 100, 5000


class Landmarks(NamedTuple):
    # Projected or coded rows. For precomputed distances, their positions in the fitted table.
    points: np.ndarray
    projection: Projection | None = None

    def take(self, chosen: np.ndarray) -> "Landmarks":
        return self._replace(points=self.points[chosen])

    def distances(self, table: np.ndarray, coding: Coding) -> np.ndarray:
        """A line for each of a few coded rows."""
        return self._as_distances(self._measurer(coding)(table))

    def nearest(
        self, table: np.ndarray, rows: np.ndarray, coding: Coding, count: int, threads: int | None
    ) -> Neighbors:
        """The nearest landmarks of these `rows` of a coded table."""
        measure, count = self._measurer(coding), min(count, len(self.points))
        parts = _by_block(lambda block: smallest(measure(block), count), table, rows, threads)
        positions, values = map(np.concatenate, zip(*parts, strict=True))
        return Neighbors(positions, self._as_distances(values))

    def _measurer(self, coding: Coding) -> Callable[[np.ndarray], np.ndarray]:
        """Gives lines of distances. With a projection, it gives their squares."""
        if coding.metric.name == "precomputed":
            return lambda table: table[:, self.points]
        if not (projection := self.projection):
            return lambda table: _exact_distances(table, self.points, coding)
        # |x - y|² = x·(-2y) + |x|² + |y|², which makes all the squares one matrix product.
        right = np.column_stack([-2 * self.points, _squares_and_ones(self.points)[:, ::-1]]).T

        def squares(table: np.ndarray) -> np.ndarray:
            points = project(projection, table, coding)
            return np.column_stack([points, _squares_and_ones(points)]) @ right

        return squares

    def _as_distances(self, values: np.ndarray) -> np.ndarray:
        values = np.maximum(values, 0)
        require_moderate(float(values.max()))
        return np.sqrt(values) if self.projection else values


def choose_landmarks(data: Data, most: int) -> tuple[Landmarks, np.ndarray]:
    """Also their rows. They are shuffled, so that the table's order does not decide ties."""
    rng = generator(data.seed, "landmarks")
    rows = rng.choice(data.rows, min(most, data.rows), replace=False)
    if data.metric == "euclidean":
        require_perceptible(data.table)
    if data.metric == "precomputed":
        rows = np.sort(rows)
        rows = rng.permutation(rows[distinct_rows(take(data.source, rows)).first])
        return Landmarks(rows), rows
    if not can_project(data):
        rows = np.sort(rows)
        points = data.coding.points(_widened(data.table[rows]))
        rows = rng.permutation(rows[distinct_rows(points).first])
        return Landmarks(data.table[rows]), rows
    with one_library_thread():
        projection = fit_projection(data.table[rows[: _axis_rows(data)]], data.coding)
    projected = np.concatenate(
        _by_block(partial(project, projection, coding=data.coding), data.table, rows, data.threads)
    )
    kept = distinct_rows(euclidean(projected)).first
    return Landmarks(projected[kept], projection), rows[kept]


def recall(data: Data, landmarks: Landmarks, rows: np.ndarray, count: int) -> float:
    """The share of a landmark's `count` nearest others, in all columns, that the search finds."""
    if not landmarks.projection or len(rows) == 1:
        return 1.0
    among = np.arange(min(len(rows), _axis_rows(data), _RECALL_LANDMARKS))
    exact, found = (
        each.nearest(data.table, rows[:_RECALL_ROWS], data.coding, count + 1, data.threads)
        .without_self()
        .positions
        for each in (Landmarks(data.table[rows[among]]), landmarks.take(among))
    )
    return float((exact[:, :, None] == found[:, None]).any(axis=2).mean())


def _axis_rows(data: Data) -> int:
    return max(_AXIS_VALUES // data.width, _FEWEST_AXIS_ROWS)


def _by_block(
    task: Callable[[np.ndarray], Result], table: np.ndarray, rows: np.ndarray, threads: int | None
) -> Sequence[Result]:
    blocks = np.split(rows, range(_BLOCK, len(rows), _BLOCK))
    with one_library_thread(), Workers(threads, len(rows) * table.shape[1]) as workers:
        return workers.map("Finding neighbours", lambda block: task(table[block]), blocks)


def _exact_distances(table: np.ndarray, others: np.ndarray, coding: Coding) -> np.ndarray:
    space = space_of(coding.stacked(_widened(table), others))
    return distances_to(space, np.arange(len(table)))[:, len(table) :]


def _widened(table: np.ndarray) -> np.ndarray:
    """The engine measures in double precision."""
    return table.astype(np.float64) if table.dtype == np.float32 else table


def _squares_and_ones(points: np.ndarray) -> np.ndarray:
    return np.column_stack([np.square(points).sum(axis=1), np.ones_like(points[:, 0])])
