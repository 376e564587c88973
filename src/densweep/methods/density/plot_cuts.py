"""Clusters from OPTICS's reachability plot. Each is a run of steps, given by its first and last."""

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.methods.density.reachability import Reachability
from densweep.methods.density.seed_list import NOBODY
from densweep.methods.density.steep_areas import innermost, steep_valleys
from densweep.stats.setting.digits import rounded

_EPS_TRIED = 60
_CHANCE_DEPTH = 0.25  # a shallower valley counts against a cut; chance gaps in a ring reach it


def run_sizes(runs: np.ndarray) -> np.ndarray:
    return runs[:, 1] - runs[:, 0] + 1


class Plot:
    """What the ordering found, by step."""

    def __init__(self, found: Reachability, min_pts: int) -> None:
        self.min_pts = min_pts
        self.reach = found.reachability[found.ordering]
        self._core = found.core_distances[found.ordering]
        self._step_of_row = np.argsort(found.ordering)
        source = found.predecessor[found.ordering]
        self._reached_from = np.where(source == NOBODY, NOBODY, self._step_of_row[source])

    def below(self, eps: float, min_size: int) -> np.ndarray:
        """A row that is not reached within eps starts a cluster if it is core; else it is noise."""
        unreached = np.flatnonzero(self.reach > eps)
        runs = np.column_stack([unreached, np.append(unreached[1:], len(self.reach)) - 1])
        return runs[(self._core[unreached] <= eps) & (run_sizes(runs) >= min_size)]

    def steep(self, xi: float, min_size: int) -> np.ndarray:
        return innermost(steep_valleys(self.reach, self._reached_from, xi, self.min_pts, min_size))

    def clearest_eps(self, min_size: int, max_eps: float) -> float:
        """The eps with the best `_clarity`; if none gives two clusters, one that reaches far."""
        heights = self.reach[(self.reach > 0) & (self.reach < np.inf)]
        if not len(heights):
            return min(1.0, max_eps)  # every eps gives the same clusters
        # A peak too near either end to part two clusters is an outlier's, and may be of any height.
        inner = self.reach[min_size : len(self.reach) - min_size + 1]
        low = np.quantile(heights, 0.1) / 1.02
        high = 1.02 * inner[inner < np.inf].max(initial=low)
        least = heights.min()
        tried = least / 1.02, *np.geomspace(low, high, _EPS_TRIED)
        ladder = {min(rounded(eps, 3), max_eps) for eps in tried}
        rims = np.minimum(np.append(self.reach, np.inf), max_eps)
        totals = np.cumsum(np.minimum(self.reach, max(ladder)))

        def score(eps: float) -> tuple[float, float]:
            runs = self.below(eps, min_size)
            clarity = _clarity(runs, rims, totals)
            if eps < least and clarity > 0:
                # Piles of equal rows are as deep as can be, but mean little unless most rows pile.
                clarity *= (run_sizes(runs).sum() / len(totals)) ** 2
            return clarity, eps

        return max(ladder, key=score)

    def labels(self, runs: np.ndarray) -> np.ndarray:
        """By row, with the clusters numbered from left to right."""
        labels = np.full(len(self.reach), NOISE, np.int32)
        for cluster, (first, last) in enumerate(runs.tolist()):
            labels[first : last + 1] = cluster
        return labels[self._step_of_row]


def _clarity(runs: np.ndarray, rims: np.ndarray, totals: np.ndarray) -> float:
    """The entropy of the clusters' sizes, with each cluster weighted by its valley's depth.

    Depth is 1 - its mean reachability / its lower rim. Depth alone would favour one split in two,
    and entropy alone crumbs. `totals` are the plot's cumulative sums.
    """
    if len(runs) < 2:
        return -np.inf
    (first, last), shares = runs.T, run_sizes(runs) / len(totals)
    floors = (totals[last] - totals[first]) / np.maximum(last - first, 1)
    depths = np.where(last > first, 1 - floors / np.minimum(rims[first], rims[last + 1]), 0.0)
    return float(np.sum((_CHANCE_DEPTH - depths) * shares * np.log(shares)))
