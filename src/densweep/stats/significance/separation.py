"""Are there separated groups, beyond what one lump with the same skew and correlation shows?"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from densweep.density.sample import (
    SAMPLE_ROWS,
    WHOLE_TABLE_MIN_PTS,
    hides_small_groups,
    whole_table_scale,
)
from densweep.density.ties import largest_pile
from densweep.density.views import View
from densweep.engine.blas import one_blas_thread
from densweep.engine.coding import Coding
from densweep.engine.sampling import generator, some_rows
from densweep.engine.search import Search
from densweep.engine.source import coded
from densweep.stats.overlap import cluster_sizes
from densweep.stats.significance import looks
from densweep.stats.significance import replicates as monte_carlo
from densweep.stats.significance.looks import Look
from densweep.stats.significance.nulls import Lump
from densweep.stats.significance.preparation import Prepared, prepare

FEWEST_ROWS = 24
NULL_ROWS = 1000
# Scores are in units of the chance level for their rows, so few rows can stand for many.
_NULL_MEASUREMENT_ROWS = 300
# Categories leave valleys in the null too. The data's must be clearly deeper than those.
_BEYOND_THE_NULL = 1.2
# The null only resembles coded columns, and piles least, so the data's valleys there count less.
_MISFIT, _PILE_MISFIT = 1.15, 1.25
_PLANE_LOOKS, _MORE_LOOKS_BAR = 2, 1.1  # more views than a plane has are more chances to pass
_SMALL_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Separation:
    """The result of `separation_test`.

    Attributes:
        verdict: "clusters", "no clusters", or None with a `reason`.
        p_value: The share of all tables, the data and the replicates, with so clear a valley.
        statistic: The clearest valley, as a multiple of what chance reaches; 0 if it is below 1.
        null: The same for each replicate.
        groups: With "clusters", each group's share of the rows, largest first. Rows that belong
            to no group are in none of the shares.
        view: With "clusters", where those groups showed. `view.describe(names)` puts it in words.
    """

    verdict: str | None
    p_value: float | None
    reason: str | None
    replicates: int
    rows_tested: int
    statistic: float | None = None
    null: np.ndarray = field(default_factory=lambda: np.empty(0), repr=False)
    groups: tuple[float, ...] = ()
    view: View | None = None

    @property
    def has_one_main_mass(self) -> bool:
        """Whether all groups but the largest together hold under a twentieth of the rows."""
        return bool(self.groups) and sum(self.groups[1:]) < _SMALL_SHARE * sum(self.groups)


class SeparationTest:
    """The steps of `separation_test`, for callers that draw replicates in batches."""

    def __init__(self, table: np.ndarray, coding: Coding, seed: int) -> None:
        self._table, self._coding, self._seed = table, coding, seed
        self._are_baskets = coding.metric.name == "jaccard"
        self.reason: str | None = None
        generator(seed, "separation")  # refuses a bad seed, also where there is nothing to test
        if coding.metric.name == "precomputed":
            self.reason = "precomputed distances have no columns from which to build a null"
            return
        self._data = self._prepared(NULL_ROWS)
        if len(self._data.recorded) < FEWEST_ROWS and len(table) > NULL_ROWS:
            self._data = self._prepared(SAMPLE_ROWS)  # nearly all rows are copies
        numbers, flags = self._data.parts
        if not numbers.size + flags.size:
            self.reason = "no column varies among the rows"
        elif len(numbers) < FEWEST_ROWS:
            self.reason = (
                f"the test needs {FEWEST_ROWS} rows, not counting copies, "
                f"but there are {len(numbers)}"
            )

    def observed(self, search: Search | None = None) -> list[Look]:
        """The looks at the data; none if there is a `reason`. `search` spares a large table one."""
        if self.reason:
            return []
        rng = generator(self._seed, "separation blur")
        many = self._prepared(SAMPLE_ROWS) if len(self._table) > NULL_ROWS else self._data
        with one_blas_thread():
            found = looks.at_measurements(many.parts.numbers, many)
            found += looks.at_codes(self._data.parts, self._data, self._are_baskets, rng)
        search = search or Search(self._coding.points(self._table))
        # Whitening mixes the columns, and so hides the steps in which they were recorded.
        if hides_small_groups(search.source) and self._coding.metric.name != "mahalanobis":
            (hierarchy,) = search.hierarchies([WHOLE_TABLE_MIN_PTS]).values()
            scale = whole_table_scale(search.source, hierarchy)
            found.append(Look(looks.WHOLE_TABLE, View("distances"), [scale]))
        return found

    def draw(self, replicates: range, threads: int | None = None) -> np.ndarray:
        """A row of scores for each numbered replicate."""
        if self.reason:
            return np.empty((len(replicates), 0))

        def draw_one(replicate: int) -> np.ndarray:
            rng = generator(self._seed, "separation", replicate)
            parts = lump.draw(rng)
            found = looks.at_measurements(parts.numbers[:_NULL_MEASUREMENT_ROWS], self._data)
            found += looks.at_codes(parts, self._data, self._are_baskets, rng)
            return looks.scores_of(found)

        with one_blas_thread():
            lump = self._lump
            return monte_carlo.draw_rows(draw_one, replicates, looks.PLACES, threads)

    def conclude(self, observed: list[Look], draws: np.ndarray) -> Separation:
        if self.reason or not len(draws):
            return Separation(None, None, self.reason or monte_carlo.NO_REPLICATES, 0, 0)
        scores = np.vstack([looks.scores_of(observed), draws])
        has_pile = any(largest_pile(column)[1] for column in self._data.recorded.T)
        scores[0, looks.CODED] /= _PILE_MISFIT if has_pile else _MISFIT
        # Each look answers to its own null, so that a noisy one cannot drown the others.
        usual, high = np.quantile(scores, [0.5, 1 - 2 * monte_carlo.LEVEL], axis=0, method="lower")
        least = _MORE_LOOKS_BAR if len(observed) > _PLANE_LOOKS else 1.0
        bars = np.maximum(np.maximum(_BEYOND_THE_NULL * usual, high), least)
        clearest = (scores / bars).max(axis=1)
        clearest[clearest < 1] = 0.0
        statistic, null = float(clearest[0]), clearest[1:]
        p_value = monte_carlo.p_value(statistic, null)
        rows = max(len(look.scales[0].hierarchy.core) for look in observed)
        figures = len(draws), rows, statistic, null
        if len(draws) < monte_carlo.FEWEST_REPLICATES:
            reason = (
                f"{len(draws)} replicates cannot give a p-value of {monte_carlo.LEVEL} or less; "
                f"that takes at least {monte_carlo.FEWEST_REPLICATES}"
            )
            return Separation(None, p_value, reason, *figures)
        if p_value > monte_carlo.LEVEL:
            return Separation("no clusters", p_value, None, *figures)
        # A group counts if its valley alone would have given this verdict.
        enough = np.clip(np.quantile(null, 1 - monte_carlo.LEVEL), 1, statistic * (1 - 1e-9))
        return Separation("clusters", p_value, None, *figures, *_groups(observed, enough * bars))

    def _prepared(self, most_rows: int) -> Prepared:
        rng = generator(self._seed, "separation data", most_rows)
        with one_blas_thread():
            rows = some_rows(len(self._table), most_rows, rng)
            return prepare(self._table[rows], self._coding, rng)

    @cached_property
    def _lump(self) -> Lump:
        return Lump(*self._data[:3], generator(self._seed, "separation null", 0))


def _groups(observed: list[Look], bars: np.ndarray) -> tuple[tuple[float, ...], View]:
    """The shares of the finest grouping that passes, and its view. The plainer view wins a tie."""
    found = [
        (scale.grouping(bars[look.place] ** 2), look)
        for look in observed
        for scale in look.scales
        if scale.strength >= bars[look.place] ** 2
    ]
    (labels, _), look = max(
        found, key=lambda each: (len(each[0].strengths), -each[1].place, each[0].strengths.min())
    )
    return tuple(sorted((cluster_sizes(labels) / len(labels)).tolist(), reverse=True)), look.view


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
        X: As for `sweep`: used as given, without scaling.
        metric: As for `sweep`. It decides which null suits the columns.
        replicates: How many tables to draw from the null. A verdict takes at least 19.
        seed: Decides the samples and the draws.
        p: The exponent of `minkowski`.
        threads: How many to use; all available cores if not given. Results do not depend on it.

    Returns:
        The `verdict` and `p_value`; and with "clusters", the `groups` and the `view` of them.

    Raises:
        InputError: A `ValueError` that names the setting, or the row and column, at fault.

    Example:
        >>> X = np.random.default_rng(0).normal(size=(400, 2))
        >>> X[:100] += 8
        >>> result = separation_test(X)
        >>> result.verdict, result.groups
        ('clusters', (0.75, 0.25))
    """
    table, coding = coded(X, metric, p)
    monte_carlo.require_valid(table, coding, replicates, threads)
    test = SeparationTest(table, coding, seed)
    search = None if test.reason else Search(coding.points(table), threads=threads)
    return test.conclude(test.observed(search), test.draw(range(replicates), threads))
