"""Rows that sum up the others: totals, means, medians and the like, found by their arithmetic."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_MOST_ROWS = 12  # of summaries in one block
_LEAST_DATA_ROWS = 3
_SMALL_CELLS = 50_000
_TOTAL = r"(?:sub|zwischen)?(?:totale?s?|totaal|summ?[ea]?|gesamt|toplam)"
_NAMES = re.compile(
    rf"\b(?:(?P<sum>{_TOTAL})|(?P<mean>average|avg|mean)|(?P<median>median)"
    r"|(?P<min>min(?:imum)?)|(?P<max>max(?:imum)?)|(?P<deviation>std|stdev)"
    r"|(?P<count>count|rows|records))\b",
    re.IGNORECASE,
)
# How often a row of data may match a statistic by luck, with an odd label and without one.
_LUCK_IF_ODD, _LUCK = 1e-3, 1e-5


class _Row(NamedTuple):
    numbers: np.ndarray
    statistic: str | None  # that its label names
    is_odd: bool  # whether its label is unlike those above it


def summary_rows(numbers: np.ndarray, labels: Sequence[pa.ChunkedArray]) -> np.ndarray:
    """Which rows sum up others: subtotals, and blocks at the end or the start.

    `numbers` has a row for each numeric column. `labels` are the columns with any words in them.
    """
    numbers[np.isinf(numbers)] = np.nan
    is_summary = _subtotals(numbers, labels)
    for step in 1, -1:
        rows = np.flatnonzero(~is_summary)[::step]
        if len(numbers) and len(rows) > _LEAST_DATA_ROWS:
            values = numbers[:, rows] if is_summary.any() else numbers[:, ::step]
            texts = [column.take(rows[-200:]).to_pylist() for column in labels]
            is_summary[rows[len(rows) - _block_at_end(values, texts) :]] = True
    return is_summary


def _subtotals(numbers: np.ndarray, labels: Sequence[pa.ChunkedArray]) -> np.ndarray:
    """Rows named as totals that add up the rows since the last such row."""
    is_named, is_subtotal = np.zeros((2, numbers.shape[1]), bool)
    pattern = rf"(?i)\b{_TOTAL}\b"
    for column in labels:
        if pc.any(pc.match_substring_regex(column[:5000], pattern)).as_py():
            is_named |= pc.match_substring_regex(column, pattern).to_numpy()
    start = 0
    for row in np.flatnonzero(is_named).tolist() if is_named.mean() < 0.5 else []:
        given = numbers[:, row]
        is_sum = np.isclose(np.nansum(numbers[:, start:row], axis=1), given, rtol=1e-4, atol=0)
        is_subtotal[row] = 2 * np.sum(is_sum & (given != 0)) >= max(np.isfinite(given).sum(), 1)
        start = row + 1
    return is_subtotal & (2 * is_subtotal.sum() > is_named.sum() > 1)


def _block_at_end(numbers: np.ndarray, texts: list[list[str]]) -> int:
    """The most rows that all could be summaries of the rows above, if one of them surely is."""
    length = numbers.shape[1]
    most = min(_MOST_ROWS, length - _LEAST_DATA_ROWS, length // 2)
    is_known = ~np.isnan(numbers[:, :-most])
    sums, counts = numbers[:, :-most].sum(axis=1, where=is_known), is_known.sum(axis=1)
    for size in range(most, 0, -1):
        block = [_row(numbers, texts, size, at) for at in range(-size, 0)]
        # Sums and means cost nothing here, and spare a long table the other statistics.
        is_likely = all(row.is_odd or row.statistic for row in block) or any(
            _is_most(_is_sum(row.numbers, sums) | _is_near(row.numbers, sums / counts), row)
            for row in block
        )
        if is_likely or (size == 1 and numbers.size < _SMALL_CELLS):
            above = _Statistics(numbers[:, :-size])
            is_sure = list(map(above.surely_has, block))
            others = (row for row, sure in zip(block, is_sure, strict=True) if not sure)
            if any(is_sure) and all(map(above.may_have, others)):
                return size
        first = block[0].numbers
        sums, counts = sums + np.nan_to_num(first), counts + ~np.isnan(first)
    return 0


def _row(numbers: np.ndarray, texts: list[list[str]], size: int, at: int) -> _Row:
    """A label is odd if it is new where the others repeat, or lacks the digits that they have."""
    statistic, is_odd = None, False
    for column in texts:
        cell, above = column[at], column[:-size]
        if cell not in above:
            name = _NAMES.search(cell)
            statistic = name.lastgroup if name else statistic
            is_odd |= not cell or 4 * len(set(above)) <= len(above)
            is_odd |= not _has_digit(cell) and all(map(_has_digit, above))
    return _Row(numbers[:, at], statistic, is_odd)


class _Statistics:
    """What a summary of these rows would hold."""

    def __init__(self, numbers: np.ndarray) -> None:
        self.numbers, self.counts = numbers, np.isfinite(numbers).sum(axis=1)
        known = np.where(self.counts[:, None] > 1, numbers, 0)
        deviation = np.nanstd(known, axis=1, ddof=1)
        levels = {"min": 0, "lower": 0.25, "median": 0.5, "upper": 0.75, "max": 1}
        quantile = np.nanquantile if np.isnan(known).any() else np.quantile
        self.values = dict(zip(levels, quantile(known, [*levels.values()], axis=1), strict=True))
        self.values |= {
            "sum": np.nansum(known, axis=1),
            "mean": np.nanmean(known, axis=1),
            "count": self.counts,
            "deviation": deviation,
            "population's deviation": np.nanstd(known, axis=1),
            "variance": deviation**2,
            "error": deviation / np.sqrt(self.counts),
        }
        self.is_varied = np.array([len(np.unique(column[:500])) > 10 for column in known])

    def surely_has(self, row: _Row) -> bool:
        values, given = self.values, row.numbers
        is_total = _is_sum(given, values["sum"]) & ((self.numbers != 0).sum(axis=1) > 2)
        is_total &= (given > values["max"]) | (given < values["min"])
        if row.statistic == "sum" and is_total.any():
            return True
        if row.statistic and row.statistic != "sum":
            slack = 0.1 * values["deviation"] if row.statistic == "mean" else 0
            is_match = _is_near(given, values[row.statistic], slack)
            # Max and Min are also people, and they may well tick the highest or the lowest box.
            is_telling = row.statistic not in ("min", "max") or (is_match & self.is_varied).any()
            if is_telling and _is_most(is_match, row):
                return True
        is_middle = max((_is_near(given, values[name]) for name in ("mean", "median")), key=sum)
        # A column's extremes, and the middle of a few levels, are ordinary values.
        alike = _is_near(given[:, None], self.numbers).mean(axis=1)
        spread = values["upper"] - values["lower"]
        chances = np.fmin(np.maximum(alike, _rounding(given) / spread), 1)
        chances = np.where(is_middle & (self.is_varied | row.is_odd) & (alike < 0.25), chances, 1)
        chances = np.where(is_total, np.where(self.counts < 10, 1e-3, 1e-6), chances)
        is_beyond_luck = chances.prod() < (_LUCK_IF_ODD if row.is_odd else _LUCK)
        return bool(is_beyond_luck) and _is_most(is_total | is_middle, row)

    def may_have(self, row: _Row) -> bool:
        is_match = max((_is_near(row.numbers, each) for each in self.values.values()), key=sum)
        is_known = np.isfinite(row.numbers)
        if row.is_odd or row.statistic:
            return _is_most(is_match, row) or not is_known.any()
        return bool(is_match[is_known].all() and np.sum(is_match & self.is_varied) > 1)


def _is_near(given: np.ndarray, exact: np.ndarray, slack: np.ndarray | float = 0) -> np.ndarray:
    """Whether `exact` rounds to the digits that are given."""
    return np.abs(exact - given) <= _rounding(given) + slack


def _rounding(given: np.ndarray) -> np.ndarray:
    """Half a unit of the last digit, but never so much that 0 or 1 passes for any small number."""
    is_rounded = [np.round(given, digits) == given for digits in range(6)]
    digits = np.argmax([*is_rounded, np.ones(given.shape, bool)], axis=0)
    return np.minimum(0.5001 * 10.0**-digits, np.where(given == 0, 0.005, 0.1 * np.abs(given)))


def _is_sum(given: np.ndarray, sums: np.ndarray) -> np.ndarray:
    return _is_near(given, sums, 1e-4 * np.abs(given))  # it may have been taken before rounding


def _is_most(is_match: np.ndarray, row: _Row) -> bool:
    return bool(2 * is_match.sum() > np.isfinite(row.numbers).sum())


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))
