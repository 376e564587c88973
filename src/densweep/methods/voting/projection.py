"""From a table's columns to a few coordinates, in a way that can be repeated for new rows."""

from typing import NamedTuple

import numpy as np

MOST_AXES = 20
_ROWS_FOR_AN_AXIS = 8
FARTHEST = 1e3  # in the table's usual radii; a row beyond would swamp the others' digits
_LONGEST_PULL = 3  # in usual radii, so that no outlier takes an axis for itself
_TAIL = 0.01
_SKEW = 2.0  # how many times longer than the lower tail the upper one must be, to take logs
_LEAST_OFFSET = 0.002  # of the range; a smaller one would set a pile of zeros far apart


class Taming(NamedTuple):
    """Pulls each column's outliers in, and puts a skewed column on a log scale."""

    low: np.ndarray
    high: np.ndarray
    offset: np.ndarray  # is added before the log is taken; 0 means no log
    stretch: np.ndarray  # gives each column its spread back

    @staticmethod
    def fit(table: np.ndarray) -> "Taming":
        """The offset makes the tails equally long, so a column's own zero need not be known."""
        low, high = np.quantile(table, [_TAIL, 1 - _TAIL], axis=0, method="nearest")
        below, above = np.median(table, axis=0) - low, high - np.median(table, axis=0)
        is_skewed = above > _SKEW * below
        even = below**2 / np.where(is_skewed, above - below, 1)
        offset = np.where(is_skewed, np.maximum(even, _LEAST_OFFSET * (high - low)), 0)
        spread = Taming(low, high, offset, np.ones(len(low))).apply(table).std(axis=0)
        return Taming(low, high, offset, table.std(axis=0) / np.where(spread > 0, spread, np.inf))

    def apply(self, table: np.ndarray) -> np.ndarray:
        tamed, logged = np.clip(table, self.low, self.high) - self.low, self.offset > 0
        tamed[:, logged] = np.log1p(tamed[:, logged] / self.offset[logged])
        return tamed * self.stretch


class Projection(NamedTuple):
    origin: np.ndarray
    axes: np.ndarray  # columns x coordinates

    @staticmethod
    def fit(table: np.ndarray) -> "Projection":
        """Onto the columns that vary or, if they are many, their widest principal axes."""
        origin = np.median(table, axis=0)
        centered = table - origin
        radii = np.linalg.norm(centered, axis=1)
        if not radii.any():
            return Projection(origin, np.zeros((len(origin), 1)))
        radius = np.median(radii[radii > 0])
        varying = np.flatnonzero(centered.any(axis=0))
        most = min(MOST_AXES, max(len(table) // _ROWS_FOR_AN_AXIS, 4))
        if len(varying) <= most:
            return Projection(origin, np.equal.outer(np.arange(len(origin)), varying) / radius)
        return Projection(origin, widest_axes(centered, radii, radius, most))

    def apply(self, table: np.ndarray, farthest: float = FARTHEST) -> np.ndarray:
        return np.clip((table - self.origin) @ self.axes, -farthest, farthest)


def widest_axes(
    centered: np.ndarray, radii: np.ndarray, radius: float, count: int, precision: type = np.float64
) -> np.ndarray:
    """Columns x axes, scaled by the usual `radius`. `radii` are the rows' own."""
    from sklearn.utils.extmath import randomized_svd

    near = centered / np.maximum(radii, _LONGEST_PULL * radius)[:, None]
    near -= near.mean(axis=0)
    axes = randomized_svd(near.astype(precision, copy=False), count, n_iter=4, random_state=0)[2]
    return axes.T.astype(np.float64) / radius
