"""How a column differs between a cluster and the other rows.

A profile's `contrast` says from 0 to 1 how well the column tells the cluster from the rest.
"""

from bisect import bisect_right
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from densweep.stats.overlap import Overlaps, cluster_sizes, is_largest

_RANKED_ROWS = 10_000  # of a cluster; more would change its contrast by less than 0.001


class Members:
    """The rows in the order of their clusters, with the noise first."""

    def __init__(self, labels: np.ndarray) -> None:
        self.labels, self.sizes = labels, cluster_sizes(labels)
        # NumPy sorts small integers in linear time.
        self.order = np.argsort(
            labels.astype(np.min_scalar_type(-len(self.sizes) - 1)), kind="stable"
        )
        self._ends = len(labels) - self.sizes.sum() + self.sizes.cumsum()

    def of(self, cluster: int) -> slice:
        return slice(self._ends[cluster] - self.sizes[cluster], self._ends[cluster])


class NumberProfile:
    def __init__(self, column: pd.Series, members: Members) -> None:
        self._name = column.name
        grouped = column.to_numpy()[members.order]
        self._everyone = _sorted_known(grouped)
        self._clusters = [
            _sorted_known(grouped[members.of(at)]) for at in range(len(members.sizes))
        ]

    def typical(self) -> pd.Series:
        return pd.Series([float(f"{_median(own):.15g}") for own in self._clusters], dtype=float)

    def contrast(self, cluster: int) -> float:
        """From the chance that one of its rows is above one of the rest, as Mann and Whitney."""
        own = self._clusters[cluster]
        others = len(self._everyone) - len(own)
        if not len(own) or not others:
            return 0.0
        step = len(own) // _RANKED_ROWS + 1
        some = own[step // 2 :: step]
        below, up_to = self._lower_than(some, own), self._lower_than(some, own, or_equal=True)
        return float(abs((below + up_to).mean() / others - 1))

    def trait(self, cluster: int) -> str:
        values = self._clusters[cluster]
        measure, own, rest = "median", _median(values), self._median_of_others(values)
        if own == rest:
            others = len(self._everyone) - len(values)
            measure, own, rest = "mean", values.mean(), (self._total - values.sum()) / others
        shown = _told_apart(own, rest)
        direction = "high" if own > rest else "low"
        return f"{direction} {self._name} ({measure} {shown[0]}; other rows {shown[1]})"

    @cached_property
    def _total(self) -> float:
        return float(self._everyone.sum())

    def _lower_than(
        self, values: np.ndarray, own: np.ndarray, or_equal: bool = False
    ) -> np.ndarray:
        """How many rows outside the cluster lie below each of the values."""
        side: Literal["left", "right"] = "right" if or_equal else "left"
        return self._everyone.searchsorted(values, side) - own.searchsorted(values, side)

    def _median_of_others(self, own: np.ndarray) -> float:
        def others_up_to(value: np.ndarray) -> int:
            return int(self._lower_than(value, own, or_equal=True))

        others = len(self._everyone) - len(own)
        places = (
            bisect_right(self._everyone, rank, key=others_up_to)
            for rank in ((others - 1) // 2, others // 2)
        )
        return float(sum(self._everyone[place] / 2 for place in places))


class CategoryProfile:
    def __init__(self, column: pd.Series, members: Members) -> None:
        self._name, self._levels = column.name, column.cat.categories
        self._clusters = len(members.sizes)
        codes = column.cat.codes.to_numpy(np.int64)
        self._counts = Overlaps.between(members.labels, codes)
        self._totals = np.bincount(codes[codes >= 0], minlength=len(self._levels))

    def typical(self) -> pd.Series:
        cluster, level, rows = self._counts
        is_commonest = is_largest(cluster, rows)
        commonest = pd.Series(self._levels[level[is_commonest]], cluster[is_commonest], "string")
        return commonest.reindex(range(self._clusters))

    def contrast(self, cluster: int) -> float:
        _, share, elsewhere = self._most_telling(cluster)
        return share - elsewhere

    def trait(self, cluster: int) -> str:
        level, share, elsewhere = self._most_telling(cluster)
        return f"{self._name} is {level} ({share:.0%}; other rows {elsewhere:.0%})"

    def _most_telling(self, cluster: int) -> tuple[str, float, float]:
        """A category, and its share of the cluster's rows and of the others."""
        is_own = self._counts.first == cluster
        levels, rows = self._counts.second[is_own], self._counts.rows[is_own]
        others = self._totals.sum() - rows.sum()
        if not len(rows) or not others:
            return "", 0.0, 0.0
        share, elsewhere = rows / rows.sum(), (self._totals[levels] - rows) / others
        best = (share - elsewhere).argmax()
        return self._levels[levels[best]], share[best], elsewhere[best]


def _sorted_known(values: np.ndarray) -> np.ndarray:
    ascending = np.sort(values)
    return ascending[: ascending.searchsorted(np.nan)]


def _median(ascending: np.ndarray) -> float:
    middle = len(ascending) // 2
    return float(ascending[middle] / 2 + ascending[~middle] / 2) if len(ascending) else np.nan


def _told_apart(one: float, other: float) -> tuple[str, str]:
    """With four digits, or as many as it takes for the two to differ."""
    for digits in range(4, 16):
        if (shown := (_readable(one, digits), _readable(other, digits)))[0] != shown[1]:
            break
    return shown


def _readable(number: float, digits: int) -> str:
    """Never with an exponent, for a number of everyday size."""
    return f"{number:,.0f}" if 10**digits <= abs(number) < 1e15 else f"{number:.{digits}g}"
