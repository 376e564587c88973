"""How sure the deepest density valley between two clusters is, over every eps.

Where two clusters merge, MinPts rows fill a ball of radius eps, while a row that entered at radius
r sits in a density (eps / r) ** dimension times as high. A valley's score is the root of the
Poisson likelihood ratio for "denser in the cluster than at the merge", so it reads like a z-score.
"""

import numpy as np

from densweep.engine.hierarchy import Hierarchy
from densweep.engine.matrix import distance_matrix
from densweep.engine.metrics import Metric, Points, as_points
from densweep.engine.search import find_hierarchies

MIN_PTS = (3, 6, 12, 24)
SCORES = 2
_LARGE_SIDE = 0.15  # of the rows

# By MinPts: scores that chance seldom reaches in 300 rows without a valley. A lump can be crossed
# around a thin spot, but a curve cannot, so chance cuts curves and rings far more deeply.
_CHANCE_IN_A_LUMP = (5.0, 3.5, 2.5, 1.3)
_CHANCE_ON_A_CURVE = (7.0, 5.0, 4.4, 4.2)
_CHANCE_ROWS, _CHANCE_GROWTH = 300, 0.35  # more rows give chance more tries: per factor of e
_CURVE_DIMENSION = 1.5


def valley_scores(view: np.ndarray) -> np.ndarray:
    """`SCORES` rows, with a column for each of `MIN_PTS`."""
    usable = [each for each in MIN_PTS if 2 * each <= len(view)]
    found = find_hierarchies(_euclidean(view), usable, threads=1)
    radii = {each: _logarithm(found[each].core).mean() for each in usable}
    coarse, fine = _dimension(radii, usable[1], usable[-1]), _dimension(radii, *usable[:2])
    # Clusters smaller than the largest MinPts make the dimension look lower than it is.
    dimension = max(1.0, coarse, fine / 2)
    scores = np.zeros((SCORES, len(MIN_PTS)))
    for at, each in enumerate(usable):
        scores[:, at] = _deepest(found[each], each, dimension)
    return scores


def chance_scores(view: np.ndarray, is_projection: bool) -> np.ndarray:
    """The least score that counts as a valley, for each of `MIN_PTS`.

    A projection is held to a curve's standard, because it piles up the rim of a hollow shape.
    """
    chance = _CHANCE_ON_A_CURVE if is_projection or _is_curve(view) else _CHANCE_IN_A_LUMP
    return np.add(chance, _CHANCE_GROWTH * np.log(max(len(view) / _CHANCE_ROWS, 1)))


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
    some = view[:: -(-len(view) // 500)]
    log_radii = _logarithm(np.sort(distance_matrix(_euclidean(some)), axis=1)).mean(axis=0)
    radii = dict(enumerate(log_radii, start=1))
    return _dimension(radii, len(some) // 8 + 1, len(some) // 3 + 1) < _CURVE_DIMENSION


def _dimension(log_radii: dict[int, float], few: int, many: int) -> float:
    """The power of the radius by which neighbours grow, between two values of MinPts."""
    return np.log((many - 1) / (few - 1)) / max(log_radii[many] - log_radii[few], 1e-3)


def _logarithm(radii: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(radii, 1e-150))


def _euclidean(view: np.ndarray) -> Points:
    return as_points(np.ascontiguousarray(view), Metric(), np.ones(0))
