"""Rows that sum up the others: totals, means, medians and the like, found by their arithmetic."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_MOST_ROWS = 12  # of summaries in one block
_LEAST_DATA_ROWS = 3
_SMALL_CELLS = 50_000
_TOTAL = r"(sub|zwischen)?(totale?s?|totaal|summ?[ea]?|gesamt|toplam)"
_NAMED = re.compile(
    rf"\b({_TOTAL}|average|avg|mean|median|min(imum)?|max(imum)?|std|stdev|sd|count)\b", re.I
)
# How often a row of data may match a statistic by luck, with a label unlike the others and without.
_LUCK_IF_LABELLED, _LUCK = 1e-2, 1e-5


def summary_rows(numbers: np.ndarray, labels: Sequence[pa.ChunkedArray]) -> np.ndarray:
    """Which rows sum up others: subtotals, and blocks at the end or the start.

    `numbers` has a row for each numeric column. `labels` are the columns with any words in them.
    """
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
    for column in labels:
        if pc.any(pc.match_substring_regex(column[:5000], _TOTAL, ignore_case=True)).as_py():
            is_named |= pc.match_substring_regex(column, _TOTAL, ignore_case=True).to_numpy()
    start = 0
    for row in np.flatnonzero(is_named) if is_named.mean() < 0.5 else []:
        given = numbers[:, row]
        is_sum = np.isclose(np.nansum(numbers[:, start:row], axis=1), given, rtol=1e-4, atol=0)
        is_subtotal[row] = 2 * np.sum(is_sum & (given != 0)) >= max(np.isfinite(given).sum(), 1)
        start = int(row) + 1
    is_proven = 2 * is_subtotal.sum() > is_named.sum() > 1
    return is_subtotal & is_proven


def _block_at_end(numbers: np.ndarray, texts: list[list[str]]) -> int:
    """The most rows that all match a statistic of the rows above, one of them beyond luck."""
    length = numbers.shape[1]
    most = min(_MOST_ROWS, length - _LEAST_DATA_ROWS, length // 2)
    upper = numbers[:, : length - most]
    has_gaps = np.isnan(upper.sum(axis=1)).any()
    sums = np.nansum(upper, axis=1) if has_gaps else upper.sum(axis=1)
    counts = np.isfinite(upper).sum(axis=1)
    found = 0
    for size in range(most, 0, -1):
        above, block = numbers[:, :-size], numbers[:, -size:].T
        named = [any(_NAMED.search(cell) for cell in _new(texts, size, at)) for at in range(size)]
        odd = [named[at] or _is_odd(texts, size, at) for at in range(size)]
        quick = np.array([sums, sums / np.maximum(counts, 1)])
        is_likely = all(odd) or any(
            _agrees(_matching(row, quick).max(axis=0), row) for row in block
        )
        if is_likely or (size == 1 and numbers.size < _SMALL_CELLS):
            lucks = _lucks(above, block, named, odd)
            if all(luck < np.inf for luck in lucks) and min(lucks) < 1:
                found = size
                break
        sums, counts = sums + np.nan_to_num(block[0]), counts + np.isfinite(block[0])
    return found


def _new(texts: list[list[str]], size: int, at: int) -> list[str]:
    """The words in a row of the block that no row above it has."""
    return [column[at - size] for column in texts if column[at - size] not in column[:-size]]


def _is_odd(texts: list[list[str]], size: int, at: int) -> bool:
    """Whether a cell is new where the others repeat, or lacks the digits that all others have."""
    for column in texts:
        cell, above = column[at - size], column[:-size]
        have_digits = all(re.search(r"\d", each) for each in above)
        if cell not in above and (not cell or 4 * len(set(above)) <= len(above)):
            return True
        if have_digits and not re.search(r"\d", cell):
            return True
    return False


def _rounding(row: np.ndarray) -> np.ndarray:
    """Half a unit of each number's last digit."""
    places = np.array([np.round(row, digits) == row for digits in range(7)] + [row == row])
    return 0.5001 * 10.0 ** -np.minimum(places.argmax(axis=0), 6)


def _matching(row: np.ndarray, statistics: np.ndarray) -> np.ndarray:
    tolerance = np.tile(_rounding(row), (len(statistics), 1))
    tolerance[0] += 1e-4 * np.abs(row)  # a sum may have been taken before rounding
    return np.abs(statistics - row) <= tolerance


def _agrees(is_match: np.ndarray, row: np.ndarray) -> bool:
    return bool(2 * is_match.sum() > np.isfinite(row).sum())


def _lucks(above: np.ndarray, block: np.ndarray, named: list[bool], odd: list[bool]) -> list[float]:
    """For each row, below 1 if it is surely a summary, and infinite if it cannot be one."""
    counts = np.isfinite(above).sum(axis=1)
    above, block, counts = above[counts > 1], block[:, counts > 1], counts[counts > 1]
    if not len(above):
        return [np.inf]
    sums, deviation = np.nansum(above, axis=1), np.nanstd(above, axis=1, ddof=1)
    median, low, high, *quartiles = np.nanquantile(above, [0.5, 0, 1, 0.25, 0.75], axis=1)
    spreads = [deviation, np.nanstd(above, axis=1), deviation**2, deviation / np.sqrt(counts)]
    statistics = np.array([sums, sums / counts, median, low, high, *quartiles, *spreads, counts])
    is_varied = np.array([len(np.unique(column[:500])) > 10 for column in above])
    lucks = []
    for row, is_named, is_odd in zip(block, named, odd, strict=True):
        matches = _matching(row, statistics)
        is_total = matches[0] & ((row > high) | (row < low)) & ((above != 0).sum(axis=1) > 2)
        near_mean = np.abs(row - statistics[1]) <= 0.1 * deviation
        is_match = matches[matches.sum(axis=1).argmax()] | is_total | matches[1]
        if is_named and (is_total.any() or _agrees(is_match | near_mean, row)):
            lucks.append(0.0)
        elif not _agrees(is_match, row):
            lucks.append(1.0 if is_named and not np.isfinite(row).any() else np.inf)
        else:
            # A column's extremes, and the middle of a few levels, are ordinary values.
            is_middle = matches[1 + matches[1:3].sum(axis=1).argmax()] & (is_varied | is_odd)
            alike = (np.abs(above - row[:, None]) <= _rounding(row)[:, None]).sum(axis=1)
            shares = np.where(is_middle & (4 * alike < counts), (alike + 0.5) / counts, 1)
            luck = np.where(is_total, np.where(counts < 10, 1e-3, 1e-6), shares).prod()
            is_like_data = not is_odd and not (is_total | is_middle).any()
            luck /= _LUCK_IF_LABELLED if is_odd else _LUCK
            lucks.append(np.inf if is_like_data and np.all(alike > 1) else luck)
    return lucks
