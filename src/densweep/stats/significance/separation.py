"""Are there separated groups, beyond what one lump with the same skew and correlation shows?"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.sampling import generator, some_rows
from densweep.engine.source import coded
from densweep.stats.significance import replicates as monte_carlo
from densweep.stats.significance.nulls import Lump
from densweep.stats.significance.preparation import prepare
from densweep.stats.significance.valleys import View, chance_scores, valley_scores
from densweep.stats.significance.views import views

MOST_ROWS, FEWEST_ROWS = 2000, 24
# The null's valleys count from a lower bar than the data's, which can only raise the p-value.
_NULL_BAR = 0.9
# Categories leave valleys in the null too. The data's must be clearly deeper than those.
_BEYOND_THE_NULL = 1.2
_LEAST_SPREAD = 0.15  # of a score: one that the null hardly moves must not magnify a trifle


@dataclass(frozen=True, eq=False)
class Separation:
    """`verdict` is "clusters", "no clusters", or None with a `reason`.

    `statistic` is the clearest valley found, in standard deviations of the null, or 0 if no valley
    is deeper than chance. `null` holds the same for each replicate.
    """

    verdict: str | None
    p_value: float | None
    reason: str | None
    replicates: int
    rows_tested: int
    statistic: float | None = None
    null: np.ndarray = field(default_factory=lambda: np.empty(0), repr=False)


class SeparationTest:
    """The steps of `separation_test`, for callers that draw replicates in batches."""

    def __init__(self, table: np.ndarray, coding: Coding, seed: int) -> None:
        self._seed = seed
        self._are_baskets = coding.metric.name == "jaccard"
        self.rows_tested = 0
        self.reason: str | None = None
        rng = generator(seed, "separation data", 0)
        if coding.metric.name == "precomputed":
            self.reason = "precomputed distances have no columns from which to build a null"
            return
        with monte_carlo.one_blas_thread():
            rows = some_rows(len(table), MOST_ROWS, rng)
            self._data = prepare(table[rows], coding, rng)
            numbers, flags = self._data.parts
            if not numbers.size + flags.size:
                self.reason = "no column varies among the rows"
            elif len(numbers) < FEWEST_ROWS:
                self.reason = (
                    f"the test needs {FEWEST_ROWS} rows, not counting copies, "
                    f"but there are {len(numbers)}"
                )
            else:
                self.rows_tested = len(numbers)
                self._views = views(self._data.parts, self._are_baskets, rng)

    def observed(self) -> np.ndarray:
        """The data's valley scores; empty if there is a `reason`."""
        return np.empty(0) if self.reason else _scores(self._views)

    def draw(self, replicates: range, threads: int | None = None) -> np.ndarray:
        """A row of valley scores for each numbered replicate."""
        if self.reason:
            return np.empty((len(replicates), 0))

        def draw_one(replicate: int) -> np.ndarray:
            rng = generator(self._seed, "separation", replicate)
            return _scores(views(lump.draw(rng), self._are_baskets, rng))

        with monte_carlo.one_blas_thread():
            lump = self._lump
            return monte_carlo.draw_rows(draw_one, replicates, len(self._chance), threads)

    def counted(self, scores: np.ndarray) -> np.ndarray:
        """Which scores are deep enough to be valleys at all, whatever the null shows."""
        return scores >= self._chance

    def conclude(self, observed: np.ndarray, draws: np.ndarray) -> Separation:
        if self.reason or not len(draws):
            return Separation(None, None, self.reason or monte_carlo.NO_REPLICATES, 0, 0)
        scores = monte_carlo.standardised(observed, draws, _LEAST_SPREAD)
        bar = np.maximum(self._chance, _BEYOND_THE_NULL * np.median([observed, *draws], axis=0))
        statistic = float(scores[0].max(initial=0, where=observed >= bar))
        null = scores[1:].max(axis=1, initial=0, where=draws >= _NULL_BAR * bar)
        p_value = monte_carlo.p_value(statistic, null)
        verdict: str | None = "clusters" if p_value <= monte_carlo.LEVEL else "no clusters"
        reason = None
        if len(draws) < monte_carlo.FEWEST_REPLICATES:
            verdict = None
            reason = (
                f"{len(draws)} replicates cannot give a p-value of {monte_carlo.LEVEL} or less; "
                f"that takes at least {monte_carlo.FEWEST_REPLICATES}"
            )
        return Separation(verdict, p_value, reason, len(draws), self.rows_tested, statistic, null)

    @cached_property
    def _lump(self) -> Lump:
        return Lump(*self._data, generator(self._seed, "separation null", 0))

    @cached_property
    def _chance(self) -> np.ndarray:
        return np.concatenate([chance_scores(view) for view in self._views])


def _scores(seen: list[View]) -> np.ndarray:
    return np.concatenate([valley_scores(view) for view in seen])


def separation_test(
    X: Any,
    metric: str = "euclidean",
    *,
    replicates: int = 99,
    seed: int = 0,
    p: float | None = None,
    threads: int | None = None,
) -> Separation:
    """Test whether a density valley parts the rows, with one p-value for the whole search.

    Args:
        X: As for `sweep`: used as given, without scaling. Of a large table, a seeded subsample.
        metric: As for `sweep`. It decides which null suits the columns.
        replicates: How many tables to draw from the null. A verdict takes at least 19.
        seed: Decides the subsample and the draws.
        p: The exponent of `minkowski`.
        threads: How many to use; all available cores if not given. Results do not depend on it.

    Raises:
        InputError: A `ValueError` that names the setting, or the row and column, at fault.
    """
    table, coding = coded(X, metric, p)
    monte_carlo.require_valid(table, coding, replicates, threads)
    test = SeparationTest(table, coding, seed)
    return test.conclude(test.observed(), test.draw(range(replicates), threads))
