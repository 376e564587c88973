"""Cells that lie far from the rest of their column: codes for missing, and wild values."""

from typing import NamedTuple

import numpy as np

_NINES = [10**digits - 1 for digits in range(2, 11)]
_WRITTEN_CODES = [
    *(-1, -9, -999.25, -(2**15), 1 - 2**15, -(2**31), 1 - 2**31),
    *(2**15 - 1, 2**16 - 1, 2**31 - 1, 2**32 - 1),
    *(sign * (nines // 9 * digit) for sign in (1, -1) for nines in _NINES[1:4] for digit in (7, 8)),
    *(sign * (nines - less) for sign in (1, -1) for nines in _NINES for less in (0, 1, 2)),
    *(sign * (nines + more) for sign in (1, -1) for nines in _NINES[:4] for more in (0.9, 0.99)),
]
# A float32 column holds the fractions a little differently.
_CODES = np.union1d(_WRITTEN_CODES, [np.float32(code) for code in _WRITTEN_CODES if code % 1])
_FILL_VALUES = 1e18  # from here on, as in 1e20, 9.96921e36 and the largest float
_MOST_FILL_VALUES = 3  # in one column; more are measurements of that size
_SHORT_CODES = 100

_FEWEST_ROWS = 12
_WILD_SHARE, _WILD_COUNT = 0.05, 3  # up to the larger of these, cells are "a few"
_LEAST_JUMP = 4.0
_TAIL_JUMPS = 9.0  # a smooth tail makes a jump this many times its usual one in 1 of 1,000 columns
_MOST_SLIPS, _SLIPS_SHARE = 15, 0.02  # more distinct values than both of these are a group
_LEAST_GROUP = 5
_GROUP_WIDTH = 0.75  # a group's interquartile range, over the reach of the other values
_LEAST_INFLATION = 1.05


class Fences(NamedTuple):
    """Beyond these, a value that looks like a code for missing is one."""

    low: float
    high: float

    def is_code(self, values: np.ndarray) -> np.ndarray:
        is_code = (values < min(self.low, 0)) | (values > max(self.high, 0))
        is_code[is_code] = _looks_like_code(values[is_code])
        return is_code


def find_fences(values: np.ndarray) -> Fences | None:
    """None if the column's own values are so large that no code could be told from them."""
    values = values[np.isfinite(values)]
    is_suspect = _looks_like_code(values)
    if is_suspect.all() or len(set(values[np.abs(values) >= _FILL_VALUES])) > _MOST_FILL_VALUES:
        return None
    # A suspect within the fences is a measurement, and so may widen them.
    while True:
        fences = _fences_around(values[~is_suspect])
        is_code = is_suspect & fences.is_code(values)
        if is_code.sum() == is_suspect.sum():
            return fences if max(-fences.low, fences.high) < _FILL_VALUES / 1000 else None
        is_suspect = is_code


def without_codes(values: np.ndarray, fences: Fences | None) -> np.ndarray:
    return np.where(fences.is_code(values), np.nan, values) if fences else values


def is_wild(values: np.ndarray) -> np.ndarray:
    """The few cells beyond a gap that the column's tail does not explain, if they widen it."""
    known = values[~np.isnan(values)]
    wild = np.zeros(len(values), np.bool_)
    if not len(known):
        return wild
    center, reach = _center_and_reach(known)
    with np.errstate(over="ignore", invalid="ignore"):
        is_far = np.abs(known - center) > reach
        if is_far.any() and not known.std() <= _LEAST_INFLATION * known[~is_far].std():
            wild[~np.isnan(values)] = is_far
    return wild


def _looks_like_code(values: np.ndarray) -> np.ndarray:
    is_huge = (np.abs(values) >= _FILL_VALUES) & np.isfinite(values)
    return is_huge | (_CODES.take(_CODES.searchsorted(values), mode="clip") == values)


def _fences_around(ordinary: np.ndarray) -> Fences:
    center, reach = _center_and_reach(ordinary)
    reach = reach or _SHORT_CODES  # beside one other value, -1 or 99 may be a flag's level
    # A negative code is less likely to be a measurement than a positive one.
    low, high = center - 2 * reach, center + 3 * reach
    # -999 is no income, however widely incomes spread, and -1 is no code among other negatives.
    low = max(low, -10) if ordinary.min() >= 0 else min(low, -10)
    if np.mean(ordinary <= center + reach / 4) > 0.9:  # a long tail may reach 99 by chance
        high = max(high, min(center + 10 * reach, _SHORT_CODES))
    return Fences(low, high)


def _center_and_reach(values: np.ndarray) -> tuple[float, float]:
    """The median, and how far from it the values lie that are not wild.

    In a smooth tail, however heavy, the logarithm of the ratio between the ith and the next
    largest distance, times i, has one exponential distribution (Hill's estimator is its mean).
    """
    center = float(np.partition(values, len(values) // 2)[len(values) // 2])
    with np.errstate(over="ignore"):
        distances = np.abs(values - center)
    size = min(max(len(values) // 10, 30), len(values) // 2) + 1
    tail = np.sort(np.partition(distances, -size)[-size:])[::-1]
    # In a column that is nearly all one value, the few others cannot be judged.
    if len(values) >= _FEWEST_ROWS and tail[-1] > 0:
        jumps = -np.diff(np.log(tail))
        is_jump = jumps > np.log(_LEAST_JUMP)
        scaled = jumps * np.arange(1, len(jumps) + 1)
        is_jump &= scaled > _TAIL_JUMPS * scaled[~is_jump].sum() / max(np.sum(~is_jump), 1)
        few = max(int(_WILD_SHARE * len(values)), _WILD_COUNT)
        for reach in tail[np.flatnonzero(is_jump[:few])[::-1] + 1]:
            if not _is_group(values[distances > reach], reach, len(values)):
                return center, float(reach)
    return center, float(tail[0])


def _is_group(far: np.ndarray, reach: float, rows: int) -> bool:
    """Slipped decimal points are few and scatter widely, and a code does not scatter at all."""
    distinct = len(np.unique(far))
    low, high = np.quantile(far, [0.25, 0.75], method="nearest")
    is_compact = len(far) >= _LEAST_GROUP and distinct > 1 and high - low <= _GROUP_WIDTH * reach
    return is_compact or distinct > max(_MOST_SLIPS, _SLIPS_SHARE * rows)
