"""Are the columns related? DBSCAN's counts on the table, against tables with shuffled columns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.sampling import generator, shuffle_columns, some_rows
from densweep.engine.search import find_hierarchies
from densweep.engine.settings import eps_values, min_pts_values
from densweep.engine.source import coded
from densweep.stats.setting.digits import rounded
from densweep.stats.significance import replicates as monte_carlo

MOST_ROWS = 1000
_DEFAULT_MIN_PTS = (5, 10)
_CORE_SHARES = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9)  # of shuffled rows, at the derived eps values
_BAND = (0.025, 0.5, 0.975)


class Band(NamedTuple):
    """A count in the data, and its median and central 95% in the shuffled tables."""

    observed: int
    low: float
    median: float
    high: float


class Cell(NamedTuple):
    eps: float
    min_pts: int
    noise: Band
    clusters: Band


@dataclass(frozen=True, eq=False)
class Dependence:
    """`p_value` is None only with a `reason`. The counts in `cells` are among the rows tested.

    `statistic` is the largest departure of any cell's noise or cluster count, up or down, in
    standard deviations of the null. `null` holds the same for each replicate.
    """

    p_value: float | None
    reason: str | None
    replicates: int
    rows_tested: int
    statistic: float | None = None
    null: np.ndarray = field(default_factory=lambda: np.empty(0), repr=False)
    cells: tuple[Cell, ...] = field(default=(), repr=False)


class DependenceTest:
    """The steps of `dependence_test`, for callers that draw replicates in batches."""

    def __init__(
        self,
        table: np.ndarray,
        coding: Coding,
        seed: int,
        eps: float | Iterable[float] | None = None,
        min_pts: int | Iterable[int] | None = None,
    ) -> None:
        self._coding, self._seed = coding, seed
        self._given_eps = () if eps is None else eps_values(eps)
        self._min_pts = _DEFAULT_MIN_PTS if min_pts is None else min_pts_values(min_pts)
        self._is_subsample = len(table) > MOST_ROWS
        # A sample has the same density at a smaller MinPts. Below the default, counts say little.
        share = MOST_ROWS / len(table) if self._is_subsample and min_pts is not None else 1
        self._thinned = {
            each: max(round(each * share), min(each, _DEFAULT_MIN_PTS[0])) for each in self._min_pts
        }
        self.reason: str | None = None
        rng = generator(seed, "dependence data", 0)
        if coding.metric.name == "precomputed":
            self.reason = "precomputed distances have no columns to shuffle"
            return
        self._table = table[some_rows(len(table), MOST_ROWS, rng)]
        if np.count_nonzero(np.fmax.reduce(self._table) > np.fmin.reduce(self._table)) < 2:
            self.reason = "it takes two columns that vary for columns to be related"
        elif len(self._table) <= min(self._thinned.values()):
            self.reason = f"{len(self._table)} rows are too few for MinPts {self._min_pts[0]}"

    def observed(self) -> np.ndarray:
        """The data's noise count and cluster count in each cell; empty if there is a `reason`."""
        return np.empty(0) if self.reason else self._counts(self._table)

    def draw(self, replicates: range, threads: int | None = None) -> np.ndarray:
        """A row of counts for each numbered replicate."""
        if self.reason:
            return np.empty((len(replicates), 0))

        def draw_one(replicate: int) -> np.ndarray:
            rng = generator(self._seed, "dependence", replicate)
            return self._counts(shuffle_columns(self._table, rng))

        return monte_carlo.draw_rows(draw_one, replicates, 2 * len(self._grid), threads)

    def conclude(self, observed: np.ndarray, draws: np.ndarray) -> Dependence:
        if self.reason or not len(draws):
            return Dependence(None, self.reason or monte_carlo.NO_REPLICATES, 0, 0)
        departures = monte_carlo.standardised(observed, draws, least_spread=1.0)
        largest = np.abs(departures).max(axis=1)
        statistic, null = float(largest[0]), largest[1:]
        limits = np.quantile(draws, _BAND, axis=0).T.tolist()
        bands = [Band(int(count), *band) for count, band in zip(observed, limits, strict=True)]
        cells = tuple(
            Cell(*setting, noise, clusters)
            for setting, noise, clusters in zip(self._grid, bands[::2], bands[1::2], strict=True)
        )
        p_value = monte_carlo.p_value(statistic, null)
        return Dependence(p_value, None, len(draws), len(self._table), statistic, null, cells)

    def _counts(self, table: np.ndarray) -> np.ndarray:
        sizes = sorted(set(self._thinned.values()))
        found = find_hierarchies(self._coding.points(table), sizes, self._eps, threads=1)
        counts = [found[self._thinned[min_pts]].counts(eps) for eps, min_pts in self._grid]
        return np.array([(each.noise, each.clusters) for each in counts], np.float64).ravel()

    @property
    def _grid(self) -> list[tuple[float, int]]:
        return [(eps, min_pts) for eps in self._eps for min_pts in self._min_pts]

    @cached_property
    def _eps(self) -> tuple[float, ...]:
        """Radii chosen for a whole table may leave its subsample all noise, so it gets more."""
        if self._given_eps and not self._is_subsample:
            return self._given_eps
        # Sorting forgets how the columns were paired, so the grid cannot favour the data.
        rng = generator(self._seed, "dependence grid", 0)
        points = self._coding.points(shuffle_columns(np.sort(self._table, axis=0), rng))
        (hierarchy,) = find_hierarchies(points, [min(self._thinned.values())], threads=1).values()
        # With MinPts 1 or many equal rows, only the merges show the table's scale.
        radii = hierarchy.core if hierarchy.core.any() else hierarchy.height
        radii = radii[(radii > 0) & np.isfinite(radii)]
        derived = np.quantile(radii, _CORE_SHARES) if len(radii) else [1.0]
        if not hierarchy.core.all():
            derived = [*derived, derived[0] / 2]  # at which only equal rows are neighbours
        return eps_values([*self._given_eps, *(rounded(eps, 3) for eps in derived)])


def dependence_test(
    X: Any,
    metric: str = "euclidean",
    *,
    eps: float | Iterable[float] | None = None,
    min_pts: int | Iterable[int] | None = None,
    replicates: int = 99,
    seed: int = 0,
    p: float | None = None,
    threads: int | None = None,
) -> Dependence:
    """Test whether the columns are related, with one p-value for the whole grid.

    One correlated lump passes this test, so it is no evidence of clusters.

    Args:
        X: As for `sweep`: used as given, without scaling. Of a large table, a seeded subsample.
        metric: As for `sweep`.
        eps: The radii at which to count. If not given, six are derived from the data.
        min_pts: The MinPts values at which to count; 5 and 10 if not given. In a subsample,
            given values are lowered with the rows, but not below 5.
        replicates: How many tables with shuffled columns to draw.
        seed: Decides the subsample and the shuffles.
        p: The exponent of `minkowski`.
        threads: How many to use; all available cores if not given. Results do not depend on it.

    Returns:
        The `p_value`, and in `cells` each setting's counts beside those of the shuffled tables.

    Raises:
        InputError: A `ValueError` that names the setting, or the row and column, at fault.

    Example:
        >>> rng = np.random.default_rng(0)
        >>> X = rng.normal(size=(300, 3)) + 2 * rng.normal(size=(300, 1))
        >>> dependence_test(X).p_value
        0.01
    """
    table, coding = coded(X, metric, p)
    monte_carlo.require_valid(table, coding, replicates, threads)
    test = DependenceTest(table, coding, seed, eps, min_pts)
    return test.conclude(test.observed(), test.draw(range(replicates), threads))
