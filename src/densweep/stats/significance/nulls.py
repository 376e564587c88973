"""Tables like the data but without what a test looks for."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import isotonic_regression
from scipy.special import ndtr, ndtri

from densweep.density.ties import correlations, largest_pile

_MODES_TRIED = 16
_FLAT_TOP = 0.25  # of the rows
_SMOOTHING = 0.4  # of the hidden coordinate's standard deviation
_FITTING_ROWS, _FITTING_ROUNDS = 3000, 10


class Parts(NamedTuple):
    """A table's rows, split by the kind of column."""

    numbers: np.ndarray
    flags: np.ndarray  # 0 or 1: an item of a basket, or a level of a category


class Lump:
    """One Gaussian lump, seen through the data's columns (a Gaussian copula).

    A number is a rising function of one hidden coordinate, with the data's skew and tails but only
    one peak. An item is present if its coordinate is high enough, and a category takes the level
    whose coordinate is highest. A pile has a coordinate of its own, since whether an amount is zero
    can have other causes than how large it is. The hidden correlations reproduce those of the data.
    """

    def __init__(
        self, data: Parts, recorded: np.ndarray, choices: list[slice], rng: np.random.Generator
    ) -> None:
        """`recorded` holds the numbers with their ties. Each of `choices` is a category's flags."""
        self._rows, self._numbers = recorded.shape
        self._choices = choices
        self._quantiles = [_smoothed(one_peaked(np.sort(column))) for column in data.numbers.T]
        # By rank and column: the ranks that share its recorded value.
        self._tie_start, self._tie_stop = _tie_bounds(np.sort(recorded, axis=0))
        piles = np.array([largest_pile(column) for column in recorded.T], np.intp)
        self._pile_start, self._pile_rows = piles.reshape(-1, 2).T
        self._piled = np.flatnonzero(self._pile_rows)
        ranks = recorded.argsort(axis=0).argsort(axis=0)
        flags = np.hstack([data.flags, self._is_in_pile(ranks)[:, self._piled]])
        self._items = data.flags.shape[1]
        target = correlations(np.hstack([self._scores(ranks), flags]))
        shares = flags.mean(axis=0)
        self._offsets = ndtri(shares)
        self._mixing = _square_root(target)
        if len(shares) or (self._tie_stop - self._tie_start).max() > 0.05 * self._rows:
            self._fit(target, shares, rng)

    def draw(self, rng: np.random.Generator) -> Parts:
        hidden = rng.standard_normal((self._rows, len(self._mixing))) @ self._mixing
        flags = self._flags(hidden)
        start, stop = self._ties(self._ranks(hidden, flags))
        # Within a tie the order is random, as it is in the data once their ties are spread.
        positions = start + (stop - start) * rng.random(start.shape)
        knots = np.linspace(0, self._rows, self._rows)
        numbers = np.empty(positions.shape)
        for at, quantiles in enumerate(self._quantiles):
            numbers[:, at] = np.interp(positions[:, at], knots, quantiles)
        return Parts(numbers, flags[:, : self._items])

    def _fit(self, target: np.ndarray, shares: np.ndarray, rng: np.random.Generator) -> None:
        """Coarse columns weaken correlations: strengthen the hidden ones until they match."""
        noise = rng.standard_normal((_FITTING_ROWS, len(target)))
        for _ in range(_FITTING_ROUNDS):
            hidden = noise @ self._mixing
            flags = self._flags(hidden)
            seen = correlations(np.hstack([self._scores(self._ranks(hidden, flags)), flags]))
            self._mixing = _square_root(self._mixing.T @ self._mixing + target - seen)
            seen_shares = (flags.sum(axis=0) + 0.5) / (_FITTING_ROWS + 1)
            self._offsets += 0.5 * (ndtri(shares) - ndtri(seen_shares))

    def _ranks(self, hidden: np.ndarray, flags: np.ndarray) -> np.ndarray:
        others = self._rows - self._pile_rows
        ranks = np.minimum((ndtr(hidden[:, : self._numbers]) * others).astype(np.intp), others - 1)
        ranks += np.where(ranks >= self._pile_start, self._pile_rows, 0)
        piled, is_in_pile = self._piled, flags[:, self._items :]
        ranks[:, piled] = np.where(is_in_pile, self._pile_start[piled], ranks[:, piled])
        return ranks

    def _is_in_pile(self, ranks: np.ndarray) -> np.ndarray:
        return (self._pile_start <= ranks) & (ranks < self._pile_start + self._pile_rows)

    def _ties(self, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        columns = np.arange(self._numbers)
        return self._tie_start[ranks, columns], self._tie_stop[ranks, columns]

    def _scores(self, ranks: np.ndarray) -> np.ndarray:
        """Normal scores among the rows outside a column's pile, and 0 for those in it."""
        start, stop = self._ties(ranks)
        middle = (start + stop) / 2 - np.where(start > self._pile_start, self._pile_rows, 0)
        share = middle / (self._rows - self._pile_rows)
        return ndtri(np.where(self._is_in_pile(ranks), 0.5, share))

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


def _smoothed(ascending: np.ndarray) -> np.ndarray:
    """The same without steps in the density, which leave valleys along correlated columns."""
    gaps = np.diff(ascending)
    hidden = ndtri(np.arange(1, len(ascending)) / len(ascending))
    grid, step = np.linspace(hidden[0], hidden[-1], len(gaps), retstep=True)
    logs = np.interp(grid, hidden, np.log(np.maximum(gaps, 1e-12 * gaps.mean())))
    logs = gaussian_filter1d(logs, _SMOOTHING / step, mode="nearest")
    return ascending[0] + np.append(0.0, np.cumsum(np.exp(np.interp(hidden, grid, logs))))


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
