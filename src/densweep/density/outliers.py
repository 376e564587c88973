"""How unusual each row is: how far it lies from the rows nearest to it, in a reference sample."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from densweep.engine.blas import one_blas_thread
from densweep.engine.coding import Coding
from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel
from densweep.engine.distances.axes import principal_axes
from densweep.engine.metrics import MINKOWSKI_FAMILY, Points, euclidean
from densweep.engine.pairs import Space, distances_at, space_of
from densweep.engine.sampling import some_rows
from densweep.engine.workers import Workers

_MOST_REFERENCES, _FEWEST_REFERENCES = 1024, 128
_MOST_DISTANCES = 100_000_000  # rows times references, which lowers the references of a long table
_NEIGHBOR_SHARE, _FEWEST_NEIGHBORS = 0.05, 10  # a smaller clump than this is unusual too
_TRIMMED = 0.1  # the share of the references that is too unusual to describe the usual spread
_UNUSUAL_SCORE, _UNUSUAL_SHARE = 3.0, 0.05
_LEAST_SPREAD = 0.1  # of a measure's usual value, lest an even table make a trifle unusual
_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class OutlierModel:
    """Scores training rows and new rows alike. `np.savez(path, **vars(model))` stores it.

    A score is in standard deviations of the usual rows: about 0 for those, and higher for more
    unusual ones. Every `table` is coded by the `coding` that was given to `fit`. For precomputed
    distances, it holds each row's distances to the training rows.
    """

    reference_rows: np.ndarray  # their places among the training rows
    references: np.ndarray  # their coded values; none for precomputed distances
    whitening: np.ndarray  # columns by axes; no axes unless the metric is a norm of the columns
    reach: np.ndarray  # by space and reference: how far it lies from its own neighbours
    usual: np.ndarray  # each measure's median,
    spread: np.ndarray  # and its standard deviation
    threshold: np.ndarray  # one number: the most unusual rows score above it

    @classmethod
    def fit(cls, table: np.ndarray, coding: Coding) -> Self:
        count = np.clip(_MOST_DISTANCES // len(table), _FEWEST_REFERENCES, _MOST_REFERENCES)
        rows = some_rows(len(table), int(count))
        some, unset = table[rows], np.empty((0, 0))
        references = some[:, :0] if coding.metric.name == "precomputed" else some
        model = cls(rows, references, unset, unset, unset, unset, unset)
        if coding.metric.name in MINKOWSKI_FAMILY and table.shape[1] > 1:
            reach, _ = _reach(*model._distances(some, coding))
            usual_rows = some[reach <= np.quantile(reach, 1 - _TRIMMED)]
            model = replace(model, whitening=_whitening(usual_rows))
        spaces = model._distances(some, coding)
        model = replace(model, reach=np.array([_reach(each)[0] for each in spaces]))
        measures = model._measures(spaces)
        usual, high, highest = np.quantile(measures, [0.5, 0.84, 1.0], axis=0)
        # Where nearly all rows are alike, any difference is unusual.
        spread = np.maximum(high - usual, _LEAST_SPREAD * usual)
        spread = np.where(spread > 0, spread, _LEAST_SPREAD * np.where(highest > 0, highest, 1.0))
        model = replace(model, usual=usual, spread=spread)
        least = np.quantile(model._combined(measures), 1 - _UNUSUAL_SHARE)
        return replace(model, threshold=np.array(max(least, _UNUSUAL_SCORE)))

    def scores(self, table: np.ndarray, coding: Coding, threads: int | None = 1) -> np.ndarray:
        """A row's score depends on that row alone."""

        def of_block(start: int) -> np.ndarray:
            spaces = self._distances(table[start : start + _BLOCK], coding)
            return self._combined(self._measures(spaces))

        with Workers(threads, table.size) as workers:
            blocks = workers.map("Scoring rows", of_block, range(0, len(table), _BLOCK))
        return np.concatenate([np.empty(0), *blocks])

    def is_unusual(self, scores: np.ndarray) -> np.ndarray:
        """Marks the most unusual rows: about one training row in twenty at most, and often none."""
        return scores > self.threshold

    def _combined(self, measures: np.ndarray) -> np.ndarray:
        return ((measures - self.usual) / self.spread).mean(axis=1)

    def _measures(self, spaces: list[np.ndarray]) -> np.ndarray:
        """Two for each space: a row's reach, and that as a multiple of its neighbours' reach.

        The second marks a row beside a tight cluster, and spares those of a loose one.
        """
        measures = []
        for distances, of_references in zip(spaces, self.reach, strict=True):
            reach, farthest = _reach(distances)
            of_neighbors = np.empty(len(reach))
            _mean_within(distances, farthest, of_references, of_neighbors)
            # Piles of equal rows have no reach, and no row may be a multiple of nothing.
            slack = _LEAST_SPREAD * of_references.mean() or 1.0
            measures += [reach, (reach + slack) / (of_neighbors + slack)]
        return np.column_stack(measures)

    def _distances(self, table: np.ndarray, coding: Coding) -> list[np.ndarray]:
        """From each row to each reference: in the metric, and if possible after whitening."""
        if coding.metric.name == "precomputed":
            return [np.ascontiguousarray(table[:, self.reference_rows], np.float64)]
        spaces = [coding.stacked(table, self.references)]
        if self.whitening.size:
            centred = spaces[0].values - self.references[0]
            # Unlike BLAS, this rounds a row in the same way wherever it stands in the table.
            spaces.append(euclidean(np.einsum("rc,ca->ra", centred, self.whitening)))
        return [_to_references(points, len(table)) for points in spaces]


def _whitening(rows: np.ndarray) -> np.ndarray:
    """Weights that make the columns uncorrelated, so that breaking their relation stands out."""
    centred = rows - rows.mean(axis=0)
    unit = np.abs(centred).max()
    if unit == 0 or len(rows) <= rows.shape[1]:
        return np.empty((0, 0))
    with one_blas_thread():
        variances, axes = principal_axes((centred / unit).T @ (centred / unit))
    # Few rows underrate the least variances, and an exact relation has none at all.
    return axes / np.sqrt(variances + variances.mean() / len(rows)) / unit


def _reach(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean distance to the farther half of each row's neighbours, and to the farthest.

    The nearer half may be the row itself, or the rest of its clump.
    """
    references = distances.shape[1]
    neighbors = min(max(round(_NEIGHBOR_SHARE * references), _FEWEST_NEIGHBORS), references // 2)
    farther = np.sort(distances, axis=1)[:, (neighbors + 1) // 2 : neighbors + 1]
    return farther.mean(axis=1), farther[:, -1].copy()


@Kernel
def _mean_within(
    distances: np.ndarray, radii: np.ndarray, values: np.ndarray, means: np.ndarray
) -> None:
    """For each row, the mean of the `values` of the references within its radius."""
    for row in range(len(distances)):
        total = count = 0.0
        for reference in range(len(values)):
            if distances[row, reference] <= radii[row]:
                total, count = total + values[reference], count + 1
        means[row] = total / count


def _to_references(points: Points, rows: int) -> np.ndarray:
    """From each of the first `rows` points to each of the others."""
    others = len(points.values) - rows
    lines = np.empty((rows, others + -others % lanes.WIDTH))
    _fill_lines(space_of(points), lines)
    return np.ascontiguousarray(lines[:, :others])


@Kernel
def _fill_lines(space: Space, lines: np.ndarray) -> None:
    for row in range(len(lines)):
        for at in range(0, lines.shape[1], lanes.WIDTH):
            lanes.store(lines[row], at, distances_at(space, len(lines) + at, row))
