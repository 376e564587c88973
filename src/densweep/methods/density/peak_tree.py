"""The peaks of the density at one MinPts, ranked by the evidence for the valleys between them."""

from typing import NamedTuple

import numpy as np

from densweep.engine.hierarchy import NOISE, roots
from densweep.engine.linking.index import Index, derive_hierarchy
from densweep.engine.workers import Workers

_LEAST_VOLUME = 1e-9  # keeps the evidence for a pile of equal rows finite
_NEGLIGIBLE = 0.01
JURY = 10  # neighbours, whose groups say how certain a row's is


class Fork(NamedTuple):
    """Two branches of the tree, where they meet."""

    evidence: float  # for the lower of their peaks; at 1, chance explains it half of the time
    sides: list[np.ndarray]  # their core rows


class Neighbors(NamedTuple):
    """Each row's nearest other rows, nearest first."""

    rows: np.ndarray
    distances: np.ndarray

    @staticmethod
    def of(index: Index) -> "Neighbors":
        place = np.argsort(index.order)
        distances = index.units.true_distance(index.lists.distances[place])
        return Neighbors(index.order[index.lists.positions[place]], distances)

    def growth(self, rank: int) -> np.ndarray:
        """By row: how fast the radius grows past that neighbour, which is 1 over the dimension."""
        depth = self.distances.shape[1]
        with np.errstate(divide="ignore", invalid="ignore"):
            growth = np.log(self.distances[:, -1] / self.distances[:, min(rank, depth) - 1])
            return np.nan_to_num(growth / (1 / np.arange(rank, depth)).sum(), nan=1, posinf=1)

    def agreement(self, groups: np.ndarray) -> np.ndarray:
        """By row: the share of its nearest rows that are in its group."""
        return (groups[self.rows[:, :JURY]] == groups[:, None]).mean(axis=1)


def chance_evidence(rows: int, min_pts: int, dimension: float) -> float:
    """As fitted by benchmarks/answer_constants.py. One chance gap severs a line, but no plane."""
    return 0.4 * rows ** (2 / 3) * min_pts**-1.4 * (2 / min(dimension, 2)) ** 3


class PeakTree:
    def __init__(self, index: Index, neighbors: Neighbors, min_pts: int) -> None:
        self.min_pts = min_pts
        self._tree = derive_hierarchy(index, min_pts, Workers(1, 0))
        self._neighbors = neighbors.rows
        self._growth = neighbors.growth(max(min_pts // 2, 1))
        self.radii = self._tree.core
        self.rows = len(self.radii)
        self.forks = self._find_forks()  # from the densest on

    def labels(self, count: int) -> np.ndarray:
        """The `count` clearest peaks. Every other row follows its nearest denser neighbour.

        A row from which that leads to no peak is noise.
        """
        kept = np.argsort([-fork.evidence for fork in self.forks], kind="stable")[: count - 1]
        labels = np.full(self.rows, NOISE if len(kept) else 0)
        for number, rows in enumerate(side for at in sorted(kept) for side in self.forks[at].sides):
            if (labels[rows] == NOISE).all():
                labels[rows] = number
        loose = np.flatnonzero(labels == NOISE)
        near = self._neighbors[loose]
        leads = (self.radii[near] < self.radii[loose, None]) | (labels[near] != NOISE)
        first = near[np.arange(len(loose)), leads.argmax(axis=1)]
        leader = np.arange(self.rows)
        leader[loose] = np.where(leads.any(axis=1), first, loose)
        return labels[roots(leader)]

    def dimension(self, rows: np.ndarray) -> float:
        return float(1 / np.clip(self._growth[rows].mean(), 0.02, 1))

    def _find_forks(self) -> list[Fork]:
        """A branch keeps the evidence that any part of it had, so that the forks nest."""
        tree, forks = self._tree, []
        sizes = np.bincount(tree.group, minlength=len(tree.parent))
        members = np.split(np.argsort(tree.group, kind="stable"), np.cumsum(sizes)[:-1])
        best = np.zeros(len(sizes))
        for child in np.argsort(tree.height, kind="stable").tolist():
            parent, height = tree.parent[child], tree.height[child]
            if height == np.inf:
                break
            sides = []
            # The smaller side comes first: it nearly always fails, and is the cheaper to weigh.
            for group in sorted((child, parent), key=lambda group: len(members[group])):
                sides.append(members[group][self.radii[members[group]] < height])
                best[group] = max(best[group], self._evidence(sides[-1], height))
                if best[group] < _NEGLIGIBLE:
                    break
            else:
                forks.append(Fork(min(best[child], best[parent]), sides))
            best[parent] = max(best[parent], best[child])
            members[parent] = np.concatenate([members[parent], members[child]])
        return forks

    def _evidence(self, rows: np.ndarray, height: float) -> float:
        """The log likelihood ratio of two Poisson densities against one, over what chance gives.

        The valley has MinPts rows within `height`, and each of the branch's rows as many within
        its own radius. The branch's densest rows are set against the valley, as many as is best.
        """
        fewest = max(round(np.log(self.rows)), 3)
        if len(rows) < fewest:
            return 0.0
        dimension = self.dimension(rows)
        volumes = np.maximum((np.sort(self.radii[rows]) / height) ** dimension, _LEAST_VOLUME)
        counts, volumes = np.arange(1, len(rows) + 1), np.cumsum(volumes)
        both = counts + self.min_pts
        ratios = counts * np.log(counts / volumes) - both * np.log(both / (volumes + self.min_pts))
        return ratios[fewest - 1 :].max() / chance_evidence(self.rows, self.min_pts, dimension)
