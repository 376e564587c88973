"""Score every candidate setting against the targets, and rank the targets by how well it went."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from densweep.engine.hierarchy import Hierarchy
from densweep.engine.sampling import some_rows
from densweep.stats.overlap import agreement, cluster_sizes
from densweep.stats.setting.candidates import EPS_STEP
from densweep.stats.setting.targets import Target

Setting = tuple[float, int]

_SCORED_ROWS = 5000
_STRAY_COST = 0.03  # twice as many clusters as groups costs 2%
_TIED, _NEARLY_TIED = 0.997, 0.97  # shares of the best agreement
_NARROW = 0.04  # a target that holds over only this much of log(eps) loses half its merit
_ALTERNATIVE_MERIT = 0.1  # as a share of the best
_SUBSTANTIAL = 0.15  # the least difference between two recommendations
_MOST_SETTINGS = 3


class Cells:
    """Every pair of MinPts and eps. The targets label the table's `sampled` rows."""

    def __init__(
        self,
        hierarchies: dict[int, Hierarchy],
        eps: Sequence[float],
        sampled: np.ndarray,
        targets: list[Target],
    ) -> None:
        self._hierarchies, self._eps, self._min_pts = hierarchies, eps, sorted(hierarchies)
        scored = some_rows(len(sampled), _SCORED_ROWS)
        self._rows = sampled[scored]
        self._targets = [each._replace(labels=each.labels[scored]) for each in targets]
        shape = len(hierarchies), len(eps)
        self.count = math.prod(shape)
        self._clusters, self._noise_share, self._second_size = np.zeros((3, *shape))
        self._agreement = np.zeros((len(targets), *shape))
        for line, step in product(*map(range, shape)):
            self._score(line, step)

    def labels(self, eps: float, min_pts: int) -> np.ndarray:
        return self._hierarchies[min_pts].labels(eps)

    def best_settings(self) -> list[Setting]:
        """The best target's best setting, then those that add most to the ones before them."""
        merits = np.array([*map(self._merit, self._targets, self._agreement)])
        worthy = np.flatnonzero(merits > _ALTERNATIVE_MERIT * merits.max(initial=0))
        settings = [self._middle_of_best(self._agreement[at]) for at in worthy]
        labels = [self.labels(*setting)[self._rows] for setting in settings]
        novelty = np.ones(len(worthy))
        chosen: list[Setting] = []
        while len(chosen) < _MOST_SETTINGS and novelty.any():
            best = int(np.argmax(merits[worthy] * novelty))
            chosen.append(settings[best])
            novelty = np.minimum(novelty, [_difference(labels[best], other) for other in labels])
            novelty[best] = 0
            novelty[novelty < _SUBSTANTIAL] = 0
        return chosen

    def most_even_split(self) -> list[Setting]:
        """The setting with the largest second cluster, if any has two."""
        return [self._middle_of_best(self._second_size)] if self._second_size.any() else []

    def span(self, min_pts: int) -> tuple[float, float]:
        """The last eps with mostly noise, and the first from which there is just one cluster."""
        line = self._min_pts.index(min_pts)
        noise, clusters = self._noise_share[line], self._clusters[line]
        low = np.flatnonzero(noise > 2 / 3).max(initial=0)
        high = np.flatnonzero((noise > 0.05) | (clusters > 1)).max(initial=low) + 1
        return self._eps[low], self._eps[min(high, len(self._eps) - 1)]

    def _score(self, line: int, step: int) -> None:
        labels = self.labels(self._eps[step], self._min_pts[line])
        sizes = cluster_sizes(labels)
        self._clusters[line, step] = clusters = len(sizes)
        self._noise_share[line, step] = 1 - sizes.sum() / len(labels)
        if clusters < 2:
            return
        self._second_size[line, step] = np.partition(sizes, -2)[-2]
        labels = labels[self._rows]
        for at, target in enumerate(self._targets):
            wanted_share = min((target.labels.max() + 1) / clusters, 1.0)
            overlap = agreement(target.labels, labels)
            self._agreement[at, line, step] = overlap * wanted_share**_STRAY_COST

    def _merit(self, target: Target, agreements: np.ndarray) -> float:
        """How much a target tells, if settings reproduce it closely and over a range of eps."""
        sizes = cluster_sizes(target.labels)
        shares = sizes[sizes > 0] / sizes.sum()
        extra_groups = math.expm1(-shares @ np.log(shares))  # k - 1 for k groups of one size
        best = agreements.max()
        step = max(math.log(self._eps[-1] / self._eps[0]) / len(self._eps), math.log(EPS_STEP))
        width = step * (agreements >= _NEARLY_TIED * best).sum() / len(self._min_pts)
        return extra_groups * target.credibility * best**3 * width / (width + _NARROW)

    def _middle_of_best(self, scores: np.ndarray) -> Setting:
        """Of the tied settings, the middle eps of the MinPts that has most of them."""
        is_tied = scores >= _TIED * scores.max()
        line = is_tied.sum(axis=1).argmax()
        steps = np.flatnonzero(is_tied[line])
        return self._eps[steps[len(steps) // 2]], self._min_pts[line]


def _difference(one: np.ndarray, other: np.ndarray) -> float:
    return 1 - min(agreement(one, other), agreement(other, one))
