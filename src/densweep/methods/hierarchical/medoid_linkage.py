"""Medoid linkage: two clusters are as far apart as their medoids are."""

import numpy as np

from densweep.methods.hierarchical.dendrogram import Links

_TIED = 1 + 1e-12  # sums that differ by a smaller factor differ by rounding


def medoid_links(matrix: np.ndarray) -> Links:
    """Among equally good medoids, and equally close pairs of them, the first rows win."""
    links, medoids = Links.blank(len(matrix) - 1), _Medoids(matrix)
    members = dict(enumerate(np.arange(len(matrix))[:, None]))
    totals = np.zeros(len(matrix))  # from each row to the rows of its cluster
    for line in range(len(matrix) - 1):
        one, other = medoids.pop_closest_pair()
        links.left[line], links.right[line], links.height[line] = one, other, matrix[one, other]
        smaller, larger = sorted((members.pop(one), members.pop(other)), key=len)
        for row in smaller:
            across = matrix[row].take(larger)
            totals[row] += across.sum()
            totals[larger] += across
        merged = np.concatenate([larger, smaller])
        sums = totals[merged]
        medoid = int(merged[sums <= sums.min() * _TIED].min())
        members[medoid] = merged
        medoids.add(medoid, is_new=medoid not in (one, other))
    return links


class _Medoids:
    """Each medoid with the nearest of those after it (Müllner, 2011).

    When that one goes, the gap stays as a lower bound, and is renewed only if it is the least.
    """

    def __init__(self, matrix: np.ndarray) -> None:
        self._matrix = matrix
        self._barred = np.zeros(len(matrix))  # infinite for a row that is no medoid
        self._nearest, self._gap = np.zeros(len(matrix), np.intp), np.full(len(matrix), np.inf)
        for row in range(len(matrix)):
            self._look_ahead(row)

    def pop_closest_pair(self) -> tuple[int, int]:
        while self._barred[self._nearest[one := int(self._gap.argmin())]]:
            self._look_ahead(one)
        other = int(self._nearest[one])
        for row in (one, other):
            self._barred[row] = self._gap[row] = np.inf
        return one, other

    def add(self, row: int, is_new: bool) -> None:
        """The bounds of earlier rows still cover a medoid that has only just been popped."""
        self._barred[row] = 0.0
        self._look_ahead(row)
        if is_new:
            offers = self._matrix[row, :row] + self._barred[:row]
            gap, nearest = self._gap[:row], self._nearest[:row]
            is_better = (offers < gap) | ((offers == gap) & (row < nearest))
            gap[is_better], nearest[is_better] = offers[is_better], row

    def _look_ahead(self, row: int) -> None:
        distances = self._matrix[row, row:] + self._barred[row:]
        distances[0] = np.inf
        step = distances.argmin()
        self._nearest[row], self._gap[row] = row + step, distances[step]
