"""Every DBSCAN result at one MinPts, in a form that NumPy alone cuts at any eps."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

NOISE = -1


class Counts(NamedTuple):
    """What a sweep table says of one cell. All but `clusters` count rows."""

    clusters: int
    noise: int
    core: int
    border: int
    largest: int

    @staticmethod
    def of(labels: np.ndarray, is_core: np.ndarray) -> "Counts":
        noise, *sizes = np.bincount(labels - NOISE).tolist()
        core = int(np.count_nonzero(is_core))
        return Counts(len(sizes), noise, core, len(labels) - noise - core, max(sizes, default=0))


class Hierarchy(NamedTuple):
    """Rows gather in *groups*, one around each peak of density, and groups merge as eps grows.

    The last group is a placeholder for rows that never join a cluster.
    """

    core: np.ndarray  # by row: the least eps at which it is core
    entry: np.ndarray  # by row: the least eps at which it is not noise
    group: np.ndarray  # by row: the group that it enters
    parent: np.ndarray  # by group: the group that it merges into,
    height: np.ndarray  # and at which eps
    founder_groups: np.ndarray  # for each row that at some eps is its group's first core row,
    founder_core: np.ndarray  # in row order: its group and its core distance
    claim_rows: np.ndarray  # border rows that another cluster reaches as well:
    claim_groups: np.ndarray  # a group of that cluster,
    claim_heights: np.ndarray  # and the eps from which it reaches them

    @staticmethod
    def all_noise(rows: int) -> "Hierarchy":
        """For a MinPts above the number of rows."""
        never, group = np.full(rows, np.inf), np.zeros(rows, np.intp)
        founders, claims = (group[:0], never[:0]), (group[:0], group[:0], never[:0])
        return Hierarchy(never, never, group, group[:1], never[:1], *founders, *claims)

    @staticmethod
    def load(path: Path) -> "Hierarchy":
        with np.load(path) as saved:
            return Hierarchy(**saved)

    def save(self, path: Path) -> None:
        np.savez(path, **self._asdict())

    def labels(self, eps: float) -> np.ndarray:
        """Each row's cluster, or -1 for noise."""
        cluster = self._number_clusters(eps)
        # Arithmetic on a mask is several times faster than selecting with it.
        labels = (cluster - NOISE).take(self.group)
        labels *= self.entry <= eps
        labels += NOISE
        claims = np.flatnonzero(self.claim_heights <= eps)
        np.minimum.at(labels, self.claim_rows[claims], cluster[self.claim_groups[claims]])
        return labels

    def counts(self, eps: float) -> Counts:
        return Counts.of(self.labels(eps), self.core <= eps)

    def _number_clusters(self, eps: float) -> np.ndarray:
        """Each group's cluster, numbered in the order of the clusters' first core rows."""
        root = roots(np.where(self.height <= eps, self.parent, np.arange(len(self.parent))))
        founded = root.take(self.founder_groups[np.flatnonzero(self.founder_core <= eps)])
        turn = np.arange(len(founded))
        first_turn = np.full(len(root), len(founded))
        np.minimum.at(first_turn, founded, turn)
        in_order = founded[np.flatnonzero(first_turn.take(founded) == turn)]
        number = np.full(len(root), NOISE, np.int32)
        number[in_order] = np.arange(len(in_order))
        return number.take(root)


def roots(parent: np.ndarray) -> np.ndarray:
    """The top of each node's tree. A top is its own parent."""
    while not np.array_equal(parent, higher := parent.take(parent)):
        parent = higher
    return parent


def load_core_distances(path: Path) -> np.ndarray:
    """Of a saved hierarchy, without reading the rest."""
    with np.load(path) as saved:
        return saved["core"]
