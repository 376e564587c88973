"""A table's density at several scales of smoothing, and the groups that each scale supports."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from densweep.density.chance import chance_level
from densweep.density.valleys import Valleys, find_peaks, find_valleys
from densweep.engine.distances.matrix import distance_matrix
from densweep.engine.hierarchy import NOISE, Hierarchy, roots
from densweep.engine.linking.index import Index, derive_hierarchy
from densweep.engine.sampling import some_rows
from densweep.engine.search import LARGEST_LISTED_MIN_PTS, find_hierarchies, neighbor_index
from densweep.engine.source import Source, row_count, take
from densweep.engine.workers import Workers

MIN_PTS = (3, 6, 12, 24, 48, 256)
_BROADEST = 1 / 4  # of the rows, in one neighbourhood
_BREADTH_ROWS = 180
_FEW_DIMENSIONS = 3.5  # in more, a neighbourhood beyond the lists is too wide to show a valley


class Grouping(NamedTuple):
    labels: np.ndarray  # -1 for a row that belongs to no group
    strengths: np.ndarray  # each group's evidence, as a multiple of the chance level


class Scale(NamedTuple):
    """The density as one MinPts sees it."""

    min_pts: int
    dimension: float
    hierarchy: Hierarchy
    valleys: Valleys
    chance: float  # the evidence that one mass with no valley seldom reaches
    neighbors: Index | None = None

    @property
    def strength(self) -> float:
        """The clearest valley's evidence, as a multiple of the chance level."""
        return self.valleys.clearest / self.chance

    def grouping(self, strength: float = 1.0) -> Grouping:
        """The finest groups that have this strength; either none, or at least two."""
        labels, evidence = find_peaks(self.hierarchy, self.valleys, strength * self.chance)
        if self.neighbors is not None and len(evidence):
            labels = _with_slopes(labels, self.hierarchy.core, self.neighbors)
        return Grouping(labels, evidence / self.chance)


def least_min_pts(rows: int) -> float:
    """Below this, chance gaps break up a cluster whatever its density."""
    return math.log(rows) / 2


def find_scales(
    source: Source,
    threads: int | None = 1,
    min_pts: Sequence[int] = MIN_PTS,
    breadth: float | None = None,
) -> list[Scale]:
    """A scale for each MinPts that suits the rows, from one search. Fine ones come first."""
    rows = row_count(source)
    ladder = [each for each in min_pts if least_min_pts(rows) <= each <= _BROADEST * rows] or [3]
    listed = [each for each in ladder if each <= LARGEST_LISTED_MIN_PTS]
    with Workers(threads, 0 if threads == 1 else rows * listed[-1]) as workers:
        index = neighbor_index(source, listed[-1] - 1, workers)
        hierarchies = {each: derive_hierarchy(index, each, workers) for each in listed}
    nearest = index.units.true_distance(index.lists.core_distances(2))
    radii = {2: nearest[np.argsort(index.order)]}
    radii |= {each: hierarchy.core for each, hierarchy in hierarchies.items()}
    overall = dimension_between(radii, 2, listed[-1])
    # Evenly spaced rows can feign any dimension over a short range.
    dimensions = {
        more: min(dimension_between(radii, fewer, more), 2 * overall)
        for fewer, more in zip(radii, listed, strict=False)
    }
    if (deep := ladder[len(listed) :]) and dimensions[listed[-1]] < _FEW_DIMENSIONS:
        hierarchies |= find_hierarchies(source, deep, threads=threads)
        radii |= {each: hierarchies[each].core for each in deep}
        dimensions |= {each: dimension_between(radii, listed[-1], each) for each in deep}
    scales, breadth, in_order = [], breadth or breadth_of(source), list(dimensions.values())
    for at, (each, hierarchy) in enumerate(hierarchies.items()):
        # Several rings can look broad from afar, and show how thin they are only from nearer.
        thinnest = min(breadth, float(np.mean(in_order[at + 2 :] or in_order[-1])))
        valleys = find_valleys(hierarchy, each, dimensions[each])
        chance = chance_level(rows, each, thinnest)
        scales.append(Scale(each, dimensions[each], hierarchy, valleys, chance, index))
    return scales


def breadth_of(source: Source) -> float:
    """The dimension seen from afar: from a sixth of the rows to a third. A line or a ring has 1."""
    some = take(source, some_rows(row_count(source), _BREADTH_ROWS))
    distances = np.sort(some if isinstance(some, np.ndarray) else distance_matrix(some), axis=1)
    fewer, more = max(len(distances) // 6, 3), max(len(distances) // 3, 6)
    if len(distances) < more:
        return 1.0
    return dimension_between({each: distances[:, each - 1] for each in (fewer, more)}, fewer, more)


def dimension_between(radii: dict[int, np.ndarray], fewer: int, more: int) -> float:
    """The power of the radius with which a neighbourhood grows from `fewer` to `more` rows."""
    inner, outer = radii[fewer], radii[more]
    known = (inner > 0) & (outer < np.inf)
    growth = np.log(outer[known] / inner[known]).mean() if known.any() else 0.0
    expected = (1 / np.arange(fewer - 1, more - 1)).sum()  # for random rows on a line
    return max(float(expected / growth), 1.0) if growth > 0 else 1.0


def _with_slopes(labels: np.ndarray, core: np.ndarray, index: Index) -> np.ndarray:
    """Each row below the peaks follows its nearest neighbour that is denser or in a peak."""
    loose = np.flatnonzero(labels[index.order] == NOISE)
    neighbors = index.order[index.lists.positions[loose]]
    loose = index.order[loose]
    leads = (core[neighbors] < core[loose, None]) | (labels[neighbors] != NOISE)
    first = neighbors[np.arange(len(loose)), leads.argmax(axis=1)]
    leader = np.arange(len(labels))
    leader[loose] = np.where(leads.any(axis=1), first, loose)
    return labels[roots(leader)]
