"""Groupings that the density supports, for a DBSCAN setting to reproduce.

Unlike one setting, a target may take each of its groups at a different eps.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from densweep.engine.hierarchy import NOISE, Hierarchy, roots
from densweep.engine.linking.index import Index, derive_hierarchy
from densweep.engine.sampling import some_rows
from densweep.engine.search import neighbor_index
from densweep.engine.source import Source, row_count, take
from densweep.engine.workers import Workers
from densweep.stats.setting.branches import Branch, prominent_branches

_MIN_PTS = (4, 8, 16, 32, 64)
_STRICTNESS = (16, 8, 4, 2, 1, 0.5)  # multiples of the evidence that chance reaches
_SHAPE_ROWS = 400
_BACKGROUND_SHARE = 0.04  # a Gaussian's tail holds fewer rows this thin:
_BACKGROUND_DENSITY = 1 / 9  # relative to the usual density of their group
_EDGE_DENSITY = 1 / 4  # where a group ends, if there is a background


class Target(NamedTuple):
    labels: np.ndarray
    credibility: float  # below 1 if chance could explain some of its groups


class Survey(NamedTuple):
    has_clusters: bool
    targets: list[Target]
    nearest: float  # a low estimate of the distance between neighbours,
    farthest: float  # and the eps at which nearly all rows are one cluster
    dimension: float


def least_min_pts(rows: int) -> float:
    """Below this, chance gaps break up a cluster whatever its density."""
    return math.log(rows) / 2


def survey(source: Source, workers: Workers) -> Survey:
    rows = row_count(source)
    ladder = [each for each in _MIN_PTS if least_min_pts(rows) <= each <= rows / 2]
    ladder = [3, *ladder] if rows < 16 else ladder
    index = neighbor_index(source, ladder[-1] - 1, workers)
    hierarchies = {each: derive_hierarchy(index, each, workers) for each in ladder}
    overall = _dimension(index, 2, ladder[-1])
    caution = _caution(source, workers)
    targets: list[Target] = []
    has_clusters = False
    for min_pts, hierarchy in hierarchies.items():
        # Evenly spaced rows can feign any dimension over a short range.
        dimension = min(_dimension(index, max(min_pts // 2, 2), min_pts), 2 * overall)
        # About the most that simulated Gaussian, uniform and skewed masses reach in a plane.
        chance = math.log(2 + math.e * rows / min_pts) * (0.2 + 8.3 / min_pts)
        branches_with = partial(prominent_branches, hierarchy, min_pts, dimension)
        has_clusters = has_clusters or bool(branches_with(chance * caution))
        count = 0
        for strictness in sorted({*_STRICTNESS, min(caution, 1)}, reverse=True):
            if len(branches := branches_with(chance * strictness)) > count:
                count = len(branches)
                labels = _fill(branches, hierarchy, index)
                labels[_background(labels, branches, hierarchy, overall)] = NOISE
                beyond_chance = np.array([each.evidence for each in branches]) / chance
                targets.append(Target(labels, float(np.minimum(beyond_chance, 1).mean())))
    return Survey(has_clusters, targets, *_span(index, hierarchies), overall)


def _dimension(index: Index, fewer: int, more: int) -> float:
    """The power of the radius with which a neighbourhood grows from `fewer` to `more` rows."""
    inner, outer = (index.units.true_distance(index.lists.core_distances(m)) for m in (fewer, more))
    known = (inner > 0) & (outer < np.inf)
    growth = np.log(outer[known] / inner[known]).mean() if known.any() else 0.0
    expected = (1 / np.arange(fewer - 1, more - 1)).sum()  # for random rows on a line
    return max(float(expected / growth), 1.0) if growth > 0 else 1.0


def _caution(source: Source, workers: Workers) -> float:
    """A factor on the evidence, by the shape of the whole table.

    One chance gap severs a line or a ring, while in many dimensions there is always a way round.
    """
    rows = some_rows(row_count(source), _SHAPE_ROWS)
    reach = max(len(rows) // 6, 8)
    index = neighbor_index(take(source, rows), reach - 1, workers)
    dimension = _dimension(index, reach // 4, reach)
    on_a_line = max(0.65 * math.log(row_count(source)), 3.0)
    return float(np.interp(dimension, (1.2, 1.5, 2.5, 5.0), (on_a_line, 1.0, 1.0, 0.6)))


def _fill(branches: list[Branch], hierarchy: Hierarchy, index: Index) -> np.ndarray:
    """Label the branches' rows, and let each other row follow its nearest denser neighbour."""
    rows = len(index.order)
    labels = np.full(rows, NOISE)
    for number, branch in enumerate(branches):
        labels[branch.rows] = number
    loose = np.flatnonzero(labels[index.order] == NOISE)
    neighbors = index.order[index.lists.positions[loose]]
    loose = index.order[loose]
    leads = (hierarchy.core[neighbors] < hierarchy.core[loose, None]) | (labels[neighbors] != NOISE)
    first = neighbors[np.arange(len(loose)), leads.argmax(axis=1)]
    leader = np.arange(rows)
    leader[loose] = np.where(leads.any(axis=1), first, loose)
    return labels[roots(leader)]


def _background(
    labels: np.ndarray, branches: list[Branch], hierarchy: Hierarchy, dimension: float
) -> np.ndarray:
    """The rows outside every group. None, unless more rows are thin than tails would explain."""
    usual = np.array([np.median(hierarchy.core[branch.rows]) for branch in branches])[labels]
    # Past two dimensions, a Gaussian's radii vary about as much but its densities far more.
    power = -1 / min(dimension, 2)
    is_thin = hierarchy.entry > usual * _BACKGROUND_DENSITY**power
    has_background = is_thin.mean() > _BACKGROUND_SHARE
    return has_background & (hierarchy.entry > usual * _EDGE_DENSITY**power)


def _span(index: Index, hierarchies: dict[int, Hierarchy]) -> tuple[float, float]:
    near = _positive(index.units.true_distance(index.lists.distances[:, :2]))
    last_entry = np.quantile(hierarchies[max(hierarchies)].entry, [0.99], method="lower")
    far = _positive(np.concatenate([last_entry, *(each.height for each in hierarchies.values())]))
    nearest = float(np.quantile(near, 0.1)) if near.size else np.inf
    farthest = float(far.max()) if far.size else nearest if near.size else 1.0
    return min(nearest, farthest / 4), farthest


def _positive(distances: np.ndarray) -> np.ndarray:
    return distances[(distances > 0) & (distances < np.inf)]
