"""The groupings that the peaks of the density suggest, at several MinPts."""

from functools import partial

import numpy as np
from scipy.spatial import KDTree

from densweep.engine.hierarchy import NOISE
from densweep.engine.metrics import euclidean
from densweep.engine.search import neighbor_index
from densweep.methods.density.peak_tree import Neighbors, PeakTree
from densweep.methods.shared.method import members_of
from densweep.methods.voting.ballot import Candidate
from densweep.methods.voting.embedding import Embedding
from densweep.methods.voting.labeller import Exemplars, Placement

MIN_PTS = (4, 6, 10, 16)
DEPTH = 63
_PAIR_VALUES = 3e8  # what a search may compare, if the tree can skip no pair
_LEAST_WEIGHT = 0.003
_THIN = 4.0  # a noise row's radius, over the median of its cluster


def chance_of_being_real(evidence: np.ndarray) -> np.ndarray:
    """As fitted by benchmarks/answer_constants.py."""
    return 1 - 1 / (1 + evidence**3)


class PeakCandidates:
    def __init__(self, embedding: Embedding, min_pts: tuple[int, ...] = MIN_PTS) -> None:
        width = embedding.points.shape[1]
        affordable = len(embedding.points) if width <= 4 else int(np.sqrt(_PAIR_VALUES / width))
        self._embedding = embedding = embedding.first(affordable)
        rows = len(embedding.points)
        depth = max(min(max(DEPTH, *min_pts), rows - 1), 1)
        with embedding.data.workers(rows * depth) as workers:
            index = neighbor_index(euclidean(embedding.unrounded), depth, workers)
        self._neighbors = Neighbors.of(index)
        sizes = sorted({min(each, depth + 1) for each in min_pts})
        self._trees = [PeakTree(index, self._neighbors, each) for each in sizes]
        self.dimension = self._trees[-1].dimension(np.arange(rows))

    def plausible(self, k: int | None = None) -> list[Candidate]:
        """Also any with k groups, however weak. The weights add up to about 1.

        A cut counts if its weakest valley is real, the next is not, and the two differ widely.
        """
        found = []
        for tree in self._trees:
            evidence = np.array([*sorted((fork.evidence for fork in tree.forks), reverse=True), 0])
            real, logs = chance_of_being_real(evidence), np.log(evidence + 0.1)
            weights = real[:-1] * (1 - real[1:]) * (logs[:-1] - logs[1:])
            weights = np.append(1 - real[0], real[0] * weights / (weights.sum() or 1))
            for count, weight in enumerate(weights / len(self._trees), 1):
                if weight >= _LEAST_WEIGHT or count == k:
                    found.append(self._candidate(tree, count, weight))
        return found

    def cut(self, k: int) -> Candidate:
        """The k clearest peaks at the first MinPts, or as many as there are."""
        return self._candidate(self._trees[0], k, 1.0)

    def _candidate(self, tree: PeakTree, count: int, weight: float) -> Candidate:
        groups, points = tree.labels(count), self._embedding.unrounded
        if (is_lost := groups == NOISE).any():
            groups[is_lost] = groups[~is_lost][KDTree(points[~is_lost]).query(points[is_lost])[1]]
        groups = np.unique(groups[self._embedding.first_copy], return_inverse=True)[1]
        labeller = partial(self._labeller, tree, groups)
        return Candidate("peaks", {"min_pts": tree.min_pts}, groups, weight, labeller)

    def _labeller(self, tree: PeakTree, groups: np.ndarray) -> Exemplars:
        usual = np.array([np.median(tree.radii[rows]) for rows in members_of(groups)])
        is_thin = (tree.radii > _THIN * usual[groups])[self._embedding.first_copy]
        labels = np.where(is_thin, NOISE, groups)
        certainty = self._neighbors.agreement(groups)
        placed = Placement(labels, groups, certainty)
        return Exemplars.of(self._embedding.data, self._embedding.rows, placed)
