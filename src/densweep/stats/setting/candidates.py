"""The settings that a recommendation is chosen from, as short decimals."""

import math
from collections.abc import Sequence

import numpy as np

from densweep.engine.search import INDEX_DEPTH, LARGEST_LISTED_MIN_PTS
from densweep.stats.setting.digits import rounded
from densweep.stats.setting.sample import Sample
from densweep.stats.setting.targets import Survey, least_min_pts

LARGE_TABLE = 50_000  # rows
_MIN_PTS = (3, 4, 6, 10, 16, 32, 64)
EPS_STEP = 1.025
_MOST_STEPS, _LARGE_TABLE_STEPS = 160, 40
_MOST_NEIGHBORS = (
    20_000_000  # rows times MinPts; beyond it, a larger MinPts is not worth its search
)
_GRID_EPS, _GRID_MIN_PTS = 6, 3


def candidate_min_pts(rows: int, sample: Sample, survey: Survey) -> tuple[int, ...]:
    values = {each for each in _MIN_PTS if least_min_pts(rows) <= each <= rows / 2} or {2}
    if rows > LARGE_TABLE:
        # In few dimensions neighbours are cheap, and a small MinPts frays clusters into crumbs.
        least, budget = (32, 4 * _MOST_NEIGHBORS) if survey.dimension < 3 else (16, _MOST_NEIGHBORS)
        values = {each for each in values if least <= each <= max(least, budget / rows)}
    if sample.repeats >= 2:  # a pile of equal rows must not be core on its own
        piles = (rounded(sample.repeats * each, 1) for each in (2, 4, 8, 16, 32))
        values |= {int(each) for each in piles if each <= min(rows / 2, _MOST_NEIGHBORS / rows)}
    return tuple(sorted(values))


def candidate_eps(rows: int, min_pts: int, sample: Sample, survey: Survey) -> tuple[float, ...]:
    """A geometric ladder that scales with the data, from mostly noise to one cluster."""
    # Rows lie closer together in the table than in a sample of it.
    closer = (min_pts / 2 * len(sample.rows) * sample.repeats / rows) ** (1 / survey.dimension)
    # The margins keep the ends off distances that many pairs share.
    low, high = survey.nearest * min(closer, 1.0) / 1.01, survey.farthest * 1.01
    steps = min(math.ceil(math.log(high / low, EPS_STEP)) + 1, _MOST_STEPS)
    steps, digits = (_LARGE_TABLE_STEPS, 2) if rows > LARGE_TABLE else (steps, 3)
    return tuple(sorted({rounded(each, digits) for each in np.geomspace(low, high, steps)}))


def readable_eps(chosen: Sequence[float], low: float, high: float) -> tuple[float, ...]:
    """The chosen values, the two ends, and round values in the widest gaps between them."""
    values = set(chosen)
    low = min([low, *(each / 1.5 for each in chosen)])
    high = max([high, *(each * 1.5 for each in chosen)])
    values |= {_round_near(low / 1.1), _round_near(high * 1.1)}
    for _ in range(_GRID_EPS - len(values)):
        ordered = np.array(sorted(values))
        at = np.argmax((ordered[1:] / ordered[:-1]).round(6))
        values.add(_round_near(math.sqrt(ordered[at]) * math.sqrt(ordered[at + 1])))
    return tuple(sorted(values))


def readable_min_pts(chosen: Sequence[int], rows: int) -> tuple[int, ...]:
    """The chosen values, filled up with halves and doubles of the first."""
    values = set(chosen)
    first = chosen[0] if chosen else 6
    # A larger one would slow the search.
    affordable = INDEX_DEPTH + 1 if rows > LARGE_TABLE else LARGEST_LISTED_MIN_PTS
    largest = min(rows, max(first, affordable))
    for extra in (first // 2, first * 2, first * 4, first // 4):
        if len(values) < _GRID_MIN_PTS and 2 <= extra <= largest:
            values.add(extra)
    return tuple(sorted(values or {2}))


def _round_near(value: float) -> float:
    return short if abs((short := rounded(value, 1)) / value - 1) < 0.08 else rounded(value, 2)
