"""The subscribers of a fictional utility, and their split into three shares."""

import math
from collections.abc import Iterator
from functools import reduce
from operator import add
from typing import Any

from densweep.lesson.stream import READINGS, SPLIT, permutation, pick, stream

# Id and region are not clustered: region indicators would be a hidden weight on density.
MEASURES = ["mean_usage", "usage_range", "household", "satisfaction", "periods", "usage_per_person"]

_REGION_WEIGHTS = (0.28, 0.22, 0.18, 0.14, 0.18)
_BASE_USAGE = (21, 17, 26, 14, 23)
_HOUSEHOLD_WEIGHTS = (0.06, 0.24, 0.30, 0.24, 0.11, 0.05)
_SATISFACTION_WEIGHTS = (0.08, 0.14, 0.27, 0.34, 0.17)
_PERIOD_WEIGHTS = (0.05, 0.12, 0.21, 0.62)
_LEAVING, _ZERO_READING = 0.046, 0.038
_FIRST_ID = 10_001


def subscribers(seed: int, candidates: int) -> Iterator[dict[str, Any]]:
    """A row for each candidate who stays and has a reading, in id order."""
    for candidate in range(candidates):
        draws = stream(seed + candidate)
        region = pick(draws, _REGION_WEIGHTS)
        household = pick(draws, _HOUSEHOLD_WEIGHTS) + 1
        satisfaction = pick(draws, _SATISFACTION_WEIGHTS) + 1
        if next(draws) < _LEAVING:
            continue
        identifier = _FIRST_ID + candidate
        readings = list(_readings(stream(seed + READINGS + identifier), _BASE_USAGE[region]))
        if not readings:
            continue
        # From Python 3.12, sum() compensates for rounding, and so can round a mean the other way.
        mean_usage = round(reduce(add, readings) / len(readings), 2)
        yield {
            "id": identifier,
            "region": "ABCDE"[region],
            "mean_usage": mean_usage,
            "usage_range": round(max(readings) - min(readings), 2),
            "household": household,
            "satisfaction": satisfaction,
            "periods": len(readings),
            "usage_per_person": round(mean_usage / household, 3),
        }


def _readings(draws: Iterator[float], base: int) -> Iterator[float]:
    for period in range(pick(draws, _PERIOD_WEIGHTS)):
        if next(draws) < _ZERO_READING:
            yield 0.0
        else:
            usage = base * math.exp(bell(draws) * 0.62) * (1 - period * 0.05)
            yield math.floor(usage * 100 + 0.5) / 100
        next(draws)


def bell(draws: Iterator[float]) -> float:
    """Roughly normal, around 0."""
    return next(draws) + next(draws) + next(draws) - 1.5


def split(rows: int, seed: int) -> tuple[list[int], list[int], list[int]]:
    """The training, validation and test rows: 60, 20 and 20 percent."""
    order = permutation(rows, seed + SPLIT)
    training, validation = rows * 3 // 5, rows // 5
    return order[:training], order[training : training + validation], order[training + validation :]
