"""How sure the deepest density valley between two clusters is, over every eps.

Where two clusters merge, MinPts rows fill a ball of radius eps, while a row that entered at radius
r sits in a density (eps / r) ** dimension times as high. A valley's score is the root of the
Poisson likelihood ratio for "denser in the cluster than at the merge", so it reads like a z-score.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.distances.matrix import distance_matrix
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.linking.index import derive_hierarchy
from densweep.engine.metrics import euclidean
from densweep.engine.search import neighbor_index
from densweep.engine.workers import Workers

_LARGE_SIDE = 0.15  # of the rows

# By MinPts: a score that chance seldom reaches in 200 rows with no valley, and its growth each
# time the rows grow by a factor of e. These were set by simulation.
_CHANCE_IN_A_LUMP = {3: (5.2, 0.5), 6: (3.6, 0.35), 12: (2.5, 0.35), 24: (1.0, 0.7)}
# A projection piles up the rim of a hollow shape.
_CHANCE_IN_A_PROJECTION = {6: (4.3, 0.35), 24: (3.0, 0.1)}
# A lump stays connected around a thin spot, but a curve or a ring is cut by it.
_CHANCE_ON_A_CURVE = {3: (7.0, 0.35), 6: (5.0, 0.35), 12: (4.4, 0.35), 24: (4.2, 0.35)}
_CHANCE_ROWS, _CURVE_DIMENSION = 200, 1.5


class View(NamedTuple):
    """Euclidean points in which to look for valleys, in random order."""

    values: np.ndarray
    is_projection: bool = True

    @property
    def min_pts(self) -> list[int]:
        tried = _CHANCE_IN_A_PROJECTION if self.is_projection else _CHANCE_IN_A_LUMP
        return [each for each in tried if 2 * each <= len(self.values)]


def valley_scores(view: View) -> np.ndarray:
    """Two scores for each of the view's MinPts values."""
    deepest = max(12, *view.min_pts)
    with Workers(1, 0) as workers:  # the replicates are what runs in parallel
        index = neighbor_index(euclidean(view.values), deepest - 1, workers)
        found = {each: derive_hierarchy(index, each, workers) for each in view.min_pts}
    radii = {
        each: _logarithm(index.units.true_distance(index.lists.core_distances(each))).mean()
        for each in (3, 6, deepest)
    }
    # Clusters smaller than the largest MinPts make the dimension look lower than it is.
    dimension = max(1.0, _dimension(radii, 6, deepest), _dimension(radii, 3, 6) / 2)
    return np.ravel([_deepest(found[each], each, dimension) for each in found])


def chance_scores(view: View) -> np.ndarray:
    """For each of `valley_scores`, the least that counts as a valley."""
    weaker_side = _CHANCE_IN_A_PROJECTION if view.is_projection else _CHANCE_IN_A_LUMP
    if _is_curve(view.values):
        weaker_side = _CHANCE_ON_A_CURVE
    # Chance cuts a sparse arm off a dense lump as it cuts a curve.
    levels = [(weaker_side[each], _CHANCE_ON_A_CURVE[each]) for each in view.min_pts]
    base, growth = np.reshape(levels, (-1, 2)).T
    return base + growth * np.log(max(len(view.values) / _CHANCE_ROWS, 1))


def _deepest(hierarchy: Hierarchy, min_pts: int, dimension: float) -> tuple[float, float]:
    """The best merge by its weaker side, and the best by both sides together if both are large.

    The first finds a small cluster, and the second a sparse cluster beside a dense one.
    """
    heights, sizes, log_radii = _merges(hierarchy)
    depths = dimension * np.maximum(sizes * _logarithm(heights) - log_radii, 0)
    weaker = _evidence(sizes, depths, min_pts).min(axis=0)
    both = _evidence(sizes.sum(axis=0), depths.sum(axis=0), min_pts)
    both *= np.minimum(sizes.min(axis=0) / (_LARGE_SIDE * len(hierarchy.core)), 1)
    return weaker.max(initial=0), both.max(initial=0)


def _merges(hierarchy: Hierarchy) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each merge's eps; and for its two sides, their rows and their sum of log entry radii."""
    groups = len(hierarchy.parent)
    sizes = np.bincount(hierarchy.group, minlength=groups).tolist()
    logs = np.bincount(hierarchy.group, _logarithm(hierarchy.entry), groups).tolist()
    merging = np.argsort(hierarchy.height, kind="stable")[: np.isfinite(hierarchy.height).sum()]
    sides: list[float] = []
    for group, parent in zip(merging.tolist(), hierarchy.parent[merging].tolist(), strict=True):
        sides += sizes[group], sizes[parent], logs[group], logs[parent]
        sizes[parent] += sizes[group]
        logs[parent] += logs[group]
    by_merge = np.array(sides).reshape(-1, 4).T.copy()
    return hierarchy.height[merging], by_merge[:2], by_merge[2:]


def _evidence(rows: np.ndarray, depths: np.ndarray, min_pts: int) -> np.ndarray:
    """`depths` sums, over a side's `rows`, the log of their density over the valley's."""
    together = rows + min_pts
    volume = rows * np.exp(-depths / np.maximum(rows, 1)) + min_pts
    return np.sqrt(2 * np.maximum(together * np.log(volume / together) + depths, 0))


def _is_curve(view: np.ndarray) -> bool:
    """Whether, seen from afar, neighbourhoods grow in only one direction."""
    some = view[:500]
    log_radii = _logarithm(np.sort(distance_matrix(euclidean(some)), axis=1)).mean(axis=0)
    radii = dict(enumerate(log_radii, start=1))
    return _dimension(radii, len(some) // 8 + 1, len(some) // 3 + 1) < _CURVE_DIMENSION


def _dimension(log_radii: dict[int, float], few: int, many: int) -> float:
    """The power of the radius by which neighbours grow, between two values of MinPts."""
    return np.log((many - 1) / (few - 1)) / max(log_radii[many] - log_radii[few], 1e-3)


def _logarithm(radii: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(radii, 1e-150))
