"""A short rule that picks out one cluster's rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from densweep.stats.setting.digits import rounded

_MOST_CONDITIONS = 3
_MOST_LISTED = 3  # categories in one condition
_LEAST_GAIN = 0.01  # in F1; a smaller one is not worth a longer rule
_SAMPLE = 1500  # rows on each side


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str  # <=, >, is or is not
    value: float | list[str]

    def holds(self, frame: pd.DataFrame) -> np.ndarray:
        column = frame[self.column]
        if self.sign in ("<=", ">"):
            return (column <= self.value if self.sign == "<=" else column > self.value).to_numpy()
        is_listed = column.isin(self.value).to_numpy()
        return is_listed if self.sign == "is" else ~is_listed & column.notna().to_numpy()

    def __str__(self) -> str:
        value = " or ".join(self.value) if isinstance(self.value, list) else f"{self.value:.15g}"
        return f"{self.column} {self.sign} {value}"


class Rule(NamedTuple):
    text: str
    accuracy: float  # of all rows, the share that it places on the right side
    precision: float  # of the rows that it picks, the share in the cluster
    recall: float  # of the cluster's rows, the share that it picks


def find_rule(frame: pd.DataFrame, inside: np.ndarray) -> Rule:
    """Add, one at a time, the condition that most raises F1. Columns are floats or categories."""
    rng = np.random.default_rng(0)
    sides = [np.flatnonzero(inside), np.flatnonzero(~inside)]
    samples = [rng.choice(rows, min(len(rows), _SAMPLE), replace=False) for rows in sides]
    weight = np.repeat(
        [len(a) / max(len(b), 1) for a, b in zip(sides, samples, strict=True)],
        list(map(len, samples)),
    )
    rows = np.concatenate(samples)
    sample, hits, misses = frame.iloc[rows], weight * inside[rows], weight * ~inside[rows]

    conditions: list[Condition] = []
    size = hits.sum()
    score = float(_f1(size, misses.sum(), size))
    while len(conditions) < _MOST_CONDITIONS:
        offers = [_best_condition(sample[name], hits, misses, size) for name in frame]
        best, condition = max(offers, key=lambda offer: offer[0], default=(score, None))
        if condition is None or best < score + _LEAST_GAIN * min(1, 2 * score):
            break
        conditions.append(condition)
        kept = condition.holds(sample)
        score, sample, hits, misses = best, sample[kept], hits[kept], misses[kept]

    picked = np.ones(len(frame), np.bool_)
    for condition in conditions:
        picked &= condition.holds(frame)
    right, chosen = int(np.count_nonzero(picked & inside)), int(np.count_nonzero(picked))
    text = " and ".join(map(str, conditions)) or ("any row" if len(frame.columns) else "")
    return Rule(
        text,
        int(np.count_nonzero(picked == inside)) / len(inside),
        right / max(chosen, 1),
        right / len(sides[0]),
    )


def _f1(hits: np.ndarray, misses: np.ndarray, size: float) -> np.ndarray:
    return 2 * hits / (hits + misses + size)


def _best_condition(
    column: pd.Series, hits: np.ndarray, misses: np.ndarray, size: float
) -> tuple[float, Condition | None]:
    is_number = column.dtype.kind == "f"
    known = column.notna().to_numpy()
    raw = column.to_numpy() if is_number else column.cat.codes.to_numpy()
    values, level = np.unique(raw[known], return_inverse=True)
    if len(values) < 2:
        return 0.0, None
    totals = np.array([np.bincount(level, hits[known]), np.bincount(level, misses[known])])
    if not is_number:  # the purest categories first, so that they too are cut in one place
        by_purity = np.argsort(-totals[0] / totals.sum(axis=0), kind="stable")
        values, totals = values[by_purity], totals[:, by_purity]
    below = totals.cumsum(axis=1)[:, :-1]
    above = totals.sum(axis=1, keepdims=True) - below
    scores = np.array([_f1(side[0], side[1], size) for side in (below, above)])
    if is_number:
        side, at = np.unravel_index(scores.argmax(), scores.shape)
        threshold = _roundest_between(values[at], values[at + 1])
        return float(scores[side, at]), Condition(str(column.name), ("<=", ">")[side], threshold)
    scores[0, _MOST_LISTED:-_MOST_LISTED] = 0
    taken = int(scores[0].argmax()) + 1
    sign, codes = (
        ("is", values[:taken]) if 2 * taken <= len(values) + 1 else ("is not", values[taken:])
    )
    listed = sorted(column.cat.categories[codes])
    return float(scores[0, taken - 1]), Condition(str(column.name), sign, listed)


def _roundest_between(low: float, high: float) -> float:
    """The number with the fewest digits from `low` up to, but not including, `high`."""
    for digits in range(1, 16):
        for near in (low / 2 + high / 2, low):
            if low <= (short := rounded(near, digits)) < high:
                return short
    return float(low)
