"""The settings that a recommendation is chosen from, as short decimals."""

import math
from collections.abc import Sequence

import numpy as np

from densweep.density.sample import WHOLE_TABLE_MIN_PTS
from densweep.density.scales import Scale, least_min_pts
from densweep.engine.search import INDEX_DEPTH, LARGEST_LISTED_MIN_PTS
from densweep.stats.setting.digits import rounded

LARGE_TABLE = 50_000  # rows
_MIN_PTS = (3, 4, 6, 10, 16, 32, 64)
EPS_STEP = 1.025
_MOST_STEPS, _LARGE_TABLE_STEPS = 160, 60
_GRID_EPS, _GRID_MIN_PTS = 6, 3


def candidate_min_pts(rows: int) -> tuple[int, ...]:
    if rows > LARGE_TABLE:
        return (WHOLE_TABLE_MIN_PTS,)
    return tuple(each for each in _MIN_PTS if least_min_pts(rows) <= each <= rows / 2) or (2,)


def eps_ladder(scales: Sequence[Scale]) -> tuple[float, ...]:
    """Geometric steps that scale with the data, from mostly noise to one cluster."""
    hierarchies = [scale.hierarchy for scale in scales]
    near = [np.quantile(radii, 0.05) for each in hierarchies if len(radii := _positive(each.core))]
    far = [np.quantile(each.entry, [0.99], method="lower") for each in hierarchies]
    high = _positive(np.concatenate([near, *far, *(each.height for each in hierarchies)]))
    # The margins keep the ends off distances that many pairs share.
    farthest = 1.01 * (high.max() if len(high) else 1.0)
    nearest = min([*near, farthest / 4]) / 1.3
    is_large = max(len(each.core) for each in hierarchies) > LARGE_TABLE
    steps = math.ceil(math.log(farthest / nearest, EPS_STEP)) + 1
    steps = min(steps, _LARGE_TABLE_STEPS if is_large else _MOST_STEPS)
    return tuple(sorted({rounded(each, 3) for each in np.geomspace(nearest, farthest, steps)}))


def _positive(distances: np.ndarray) -> np.ndarray:
    return distances[(distances > 0) & (distances < np.inf)]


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
    # A larger one would need a search of its own.
    largest = min(rows, INDEX_DEPTH + 1 if rows > LARGE_TABLE else LARGEST_LISTED_MIN_PTS)
    first = min(chosen[0], 2 * largest) if chosen else 6
    for extra in (first // 2, first * 2, first * 4, first // 4):
        if len(values) < _GRID_MIN_PTS and 2 <= extra <= largest:
            values.add(extra)
    return tuple(sorted(values or {2}))


def _round_near(value: float) -> float:
    return short if abs((short := rounded(value, 1)) / value - 1) < 0.08 else rounded(value, 2)
