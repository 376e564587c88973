"""Are the noise rows more isolated than as many rows marked at random?"""

from typing import TypedDict

import numpy as np

from densweep.engine.sampling import generator

NEIGHBOR = 5  # the yardstick is the distance to the fifth nearest other row
_DRAWS = 999
_EXACT_DRAW_LIMIT = 20_000
_CURVE_POINTS = 1000


class Baseline(TypedDict):
    marked: int
    means: dict[str, float | None]  # of the noise, of as many random rows, and of all rows
    curves: dict[str, list[float]]  # the quantiles of the same three
    draws: list[float]  # the means of many random markings


def random_marking(
    distances: np.ndarray, is_noise: np.ndarray, seed: int, order: list[int] | None = None
) -> Baseline:
    """Mean yardsticks, or None where there are no rows. `order` fixes the one marking reported."""
    rows, marked = len(distances), int(is_noise.sum())
    rng = generator(seed, "marking")
    chosen = rng.permutation(rows)[:marked] if order is None else order[:marked]
    groups = {"noise": distances[is_noise], "random": distances[chosen], "all": distances}
    if not np.isfinite(distances).all():  # too few rows to have a fifth neighbour
        return {"marked": marked, "means": dict.fromkeys(groups), "curves": {}, "draws": []}
    shares = np.linspace(0, 1, min(rows, _CURVE_POINTS))
    return {
        "marked": marked,
        "means": {
            name: float(group.mean()) if len(group) else None for name, group in groups.items()
        },
        "curves": {
            name: np.quantile(group, shares, method="inverted_cdf").tolist()
            for name, group in groups.items()
            if len(group)
        },
        "draws": _random_means(distances, marked, rng).tolist() if marked else [],
    }


def _random_means(distances: np.ndarray, marked: int, rng: np.random.Generator) -> np.ndarray:
    """The mean yardstick of many random markings."""
    rows = len(distances)
    if marked <= _EXACT_DRAW_LIMIT:
        return np.array(
            [rng.choice(distances, marked, replace=False).mean() for _ in range(_DRAWS)]
        )
    # Any window of a shuffled table is a random marking, and its sum is one subtraction.
    means = []
    for _ in range(9):
        totals = np.concatenate([[0], np.cumsum(np.tile(rng.permutation(distances), 2))])
        starts = rng.integers(0, rows, _DRAWS // 9)
        means.append((totals[starts + marked] - totals[starts]) / marked)
    return np.concatenate(means)
