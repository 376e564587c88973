"""Score every candidate setting against the targets, and rank the targets by how well it went."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from densweep.engine.hierarchy import Hierarchy
from densweep.stats.overlap import cluster_sizes
from densweep.stats.setting.candidates import EPS_STEP
from densweep.stats.setting.targets import Target

_STRAY_COST = 0.03  # twice as many clusters as groups costs 2%
_TIED, _NEARLY_TIED = 0.997, 0.97  # shares of the best agreement
_NARROW = 0.04  # a target that holds over only this much of log(eps) loses half its merit
_ALTERNATIVE_MERIT = 0.1  # as a share of the best
_SUBSTANTIAL = 0.15  # the least difference between two recommendations
_MOST_SETTINGS = 3


class Setting(NamedTuple):
    eps: float
    min_pts: int
    labels: np.ndarray
    target: Target | None = None  # what it was chosen to reproduce


def score(target: Target, labels: np.ndarray, clusters: int) -> float:
    """The agreement, less a little for each cluster beyond the target's groups."""
    if clusters < 2:
        return 0.0
    return target.agreement(labels, clusters) * min(target.groups / clusters, 1.0) ** _STRAY_COST


class Cells:
    """Every pair of MinPts and eps."""

    def __init__(
        self, hierarchies: dict[int, Hierarchy], eps: Sequence[float], targets: list[Target]
    ) -> None:
        self._hierarchies, self._eps, self._min_pts = hierarchies, eps, sorted(hierarchies)
        self._targets = targets
        shape = len(hierarchies), len(eps)
        self.count = math.prod(shape)
        self._clusters, self._noise_share, self._second_size = np.zeros((3, *shape))
        self._scores = np.zeros((len(targets), *shape))
        for line, step in product(*map(range, shape)):
            self._score(line, step)

    def labels(self, eps: float, min_pts: int) -> np.ndarray:
        return self._hierarchies[min_pts].labels(eps)

    def best_settings(self) -> list[Setting]:
        """The best target's best setting, then those that add most to the ones before them."""
        merits = np.array([*map(self._merit, self._targets, self._scores)])
        worthy = np.flatnonzero(merits > _ALTERNATIVE_MERIT * merits.max(initial=0))
        settings = [self._middle_of_best(self._scores[at], self._targets[at]) for at in worthy]
        novelty = np.ones(len(worthy))
        chosen: list[Setting] = []
        while len(chosen) < _MOST_SETTINGS and novelty.any():
            best = int(np.argmax(merits[worthy] * novelty))
            chosen.append(settings[best])
            novelty = np.minimum(novelty, [_difference(chosen[-1], other) for other in settings])
            novelty[best] = 0
            novelty[novelty < _SUBSTANTIAL] = 0
        return chosen

    def most_even_split(self) -> list[Setting]:
        """The setting with the largest second cluster, if any has two."""
        return [self._middle_of_best(self._second_size)] if self._second_size.any() else []

    def span(self, min_pts: int) -> tuple[float, float]:
        """The last eps with mostly noise, and the first from which there is just one cluster."""
        line = int(np.abs(np.subtract(self._min_pts, min_pts)).argmin())
        noise, clusters = self._noise_share[line], self._clusters[line]
        low = np.flatnonzero(noise > 2 / 3).max(initial=0)
        high = np.flatnonzero((noise > 0.05) | (clusters > 1)).max(initial=low) + 1
        return self._eps[low], self._eps[min(high, len(self._eps) - 1)]

    def _score(self, line: int, step: int) -> None:
        labels = self.labels(self._eps[step], self._min_pts[line])
        sizes = cluster_sizes(labels)
        self._clusters[line, step] = clusters = len(sizes)
        self._noise_share[line, step] = 1 - sizes.sum() / len(labels)
        if clusters > 1:
            self._second_size[line, step] = np.partition(sizes, -2)[-2]
            self._scores[:, line, step] = [score(each, labels, clusters) for each in self._targets]

    def _merit(self, target: Target, scores: np.ndarray) -> float:
        """How much a target tells, if settings reproduce it closely and over a range of eps."""
        best = scores.max()
        step = max(math.log(self._eps[-1] / self._eps[0]) / len(self._eps), math.log(EPS_STEP))
        width = step * (scores >= _NEARLY_TIED * best).sum() / len(self._min_pts)
        return target.worth * best**3 * width / (width + _NARROW)

    def _middle_of_best(self, scores: np.ndarray, target: Target | None = None) -> Setting:
        """Of the tied settings, the middle eps of the MinPts that has most of them."""
        is_tied = scores >= _TIED * scores.max()
        line = is_tied.sum(axis=1).argmax()
        steps = np.flatnonzero(is_tied[line])
        eps, min_pts = self._eps[steps[len(steps) // 2]], self._min_pts[line]
        return Setting(eps, min_pts, self.labels(eps, min_pts), target)


def _difference(one: Setting, other: Setting) -> float:
    def agreement(first: Setting, second: Setting) -> float:
        assert first.target is not None
        rows = first.target.rows
        return Target.of(first.labels[rows], rows).agreement(second.labels, second.labels.max() + 1)

    return 1 - min(agreement(one, other), agreement(other, one))
