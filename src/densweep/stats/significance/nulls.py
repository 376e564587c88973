"""Tables like the data but without what a test looks for."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import ndtr, ndtri

from densweep.density.ties import correlations

_MODES_TRIED = 16
_FLAT_TOP = 0.25  # of the rows
_FITTING_ROWS, _FITTING_ROUNDS = 3000, 10


class Parts(NamedTuple):
    """A table's rows, split by the kind of column."""

    numbers: np.ndarray
    flags: np.ndarray  # 0 or 1: an item of a basket, or a level of a category


class Lump:
    """One Gaussian lump, seen through the data's columns (a Gaussian copula).

    A number is a rising function of one hidden coordinate, with the data's skew and tails but only
    one peak. An item is present if its coordinate is high enough, and a category takes the level
    whose coordinate is highest. The hidden correlations reproduce those of the data.
    """

    def __init__(
        self, data: Parts, recorded: np.ndarray, choices: list[slice], rng: np.random.Generator
    ) -> None:
        """`recorded` holds the numbers with their ties. Each of `choices` is a category's flags."""
        self._rows, self._numbers = recorded.shape
        self._choices = choices
        self._quantiles = [one_peaked(np.sort(column)) for column in data.numbers.T]
        # By rank and column: the ranks that share its recorded value.
        self._tie_start, self._tie_stop = _tie_bounds(np.sort(recorded, axis=0))
        ranks = recorded.argsort(axis=0).argsort(axis=0)
        target = correlations(np.hstack([self._scores(ranks), data.flags]))
        shares = data.flags.mean(axis=0)
        self._offsets = ndtri(shares)
        self._mixing = _square_root(target)
        if len(shares) or (self._tie_stop - self._tie_start).max() > 0.05 * self._rows:
            self._fit(target, shares, rng)

    def draw(self, rng: np.random.Generator) -> Parts:
        hidden = rng.standard_normal((self._rows, len(self._mixing))) @ self._mixing
        start, stop = self._ties(self._ranks(hidden))
        # Within a tie the order is random, as it is in the data once their ties are spread.
        positions = start + (stop - start) * rng.random(start.shape)
        knots = np.linspace(0, self._rows, self._rows)
        numbers = np.empty(positions.shape)
        for at, quantiles in enumerate(self._quantiles):
            numbers[:, at] = np.interp(positions[:, at], knots, quantiles)
        return Parts(numbers, self._flags(hidden))

    def _fit(self, target: np.ndarray, shares: np.ndarray, rng: np.random.Generator) -> None:
        """Coarse columns weaken correlations: strengthen the hidden ones until they match."""
        noise = rng.standard_normal((_FITTING_ROWS, len(target)))
        for _ in range(_FITTING_ROUNDS):
            hidden = noise @ self._mixing
            flags = self._flags(hidden)
            seen = correlations(np.hstack([self._scores(self._ranks(hidden)), flags]))
            self._mixing = _square_root(self._mixing.T @ self._mixing + target - seen)
            seen_shares = (flags.sum(axis=0) + 0.5) / (_FITTING_ROWS + 1)
            self._offsets += 0.5 * (ndtri(shares) - ndtri(seen_shares))

    def _ranks(self, hidden: np.ndarray) -> np.ndarray:
        ranks = ndtr(hidden[:, : self._numbers]) * self._rows
        return np.minimum(ranks.astype(np.intp), self._rows - 1)

    def _ties(self, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        columns = np.arange(self._numbers)
        return self._tie_start[ranks, columns], self._tie_stop[ranks, columns]

    def _scores(self, ranks: np.ndarray) -> np.ndarray:
        start, stop = self._ties(ranks)
        return ndtri((start + stop) / (2 * self._rows))

    def _flags(self, hidden: np.ndarray) -> np.ndarray:
        appeal = hidden[:, self._numbers :] + self._offsets
        flags = appeal > 0
        for levels in self._choices:
            flags[:, levels] = appeal[:, levels] == appeal[:, levels].max(axis=1, keepdims=True)
        return flags


def one_peaked(ascending: np.ndarray) -> np.ndarray:
    """The nearest values whose gaps first shrink and then grow, so their density has one peak."""
    gaps = np.diff(ascending)

    def peaking_at(mode: int) -> np.ndarray:
        before = isotonic_regression(gaps[:mode], increasing=False).x
        fitted = np.append(before, isotonic_regression(gaps[mode:]).x)
        # Such a fit overshoots at its peak, and a sharp peak would hide chance valleys.
        is_top = fitted <= np.quantile(fitted, _FLAT_TOP)
        fitted[is_top] = fitted[is_top].mean()
        return ascending[0] + np.append(0.0, np.cumsum(fitted))

    def misfit(values: np.ndarray) -> float:
        return np.abs(np.searchsorted(ascending, values) - np.arange(len(values))).sum()

    modes = np.linspace(1, len(gaps) - 1, _MODES_TRIED).astype(int)
    return min(map(peaking_at, modes), key=misfit)


def _tie_bounds(ascending: np.ndarray) -> np.ndarray:
    bounds = np.empty((2, *ascending.shape), np.intp)
    for at, column in enumerate(ascending.T):
        bounds[:, :, at] = column.searchsorted(column), column.searchsorted(column, "right")
    return bounds


def _square_root(wanted: np.ndarray) -> np.ndarray:
    """The matrix that gives independent noise the wanted correlations, or the nearest possible."""
    variances, axes = np.linalg.eigh(wanted)
    root = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
    return root / np.linalg.norm(root, axis=0)
