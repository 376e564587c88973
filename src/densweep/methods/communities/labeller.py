"""Label any row by a vote of its nearest landmarks. A labeller is a few plain arrays."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from densweep.engine.coding import Coding
from densweep.methods.communities.landmarks import Landmarks
from densweep.methods.communities.projection import Projection

_VOTERS = 10
_ROWS_AT_ONCE = 32_768


class Memberships(NamedTuple):
    """By row. Each finer cluster lies within one cluster, and each cluster in a coarser one."""

    labels: np.ndarray
    coarser: np.ndarray
    finer: np.ndarray
    certainty: np.ndarray  # the share of the nearest landmarks that are in the row's cluster


class Labeller(NamedTuple):
    landmarks: Landmarks
    levels: np.ndarray  # 3 x landmarks: the cluster, the coarser one and the finer one

    def label(self, table: np.ndarray, coding: Coding, threads: int | None = None) -> Memberships:
        """`table` is coded like the fitted one. Precomputed, it holds distances to those rows."""
        followed, certainty = np.empty(len(table), np.intp), np.empty(len(table), np.float32)
        for start in range(0, len(table), _ROWS_AT_ONCE):
            rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(table)))
            positions, distances = self.landmarks.nearest(table, rows, coding, _VOTERS, threads)
            winners, certainty[rows] = _vote(self.levels[0][positions], distances)
            followed[rows] = positions[rows - start, winners]
        labels, coarser, finer = self.levels[:, followed]
        return Memberships(labels, coarser, finer, certainty)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """For `np.savez`."""
        points, projection = self.landmarks
        arrays = {"landmarks": points, "levels": self.levels}
        return arrays | (projection._asdict() if projection else {})

    @staticmethod
    def from_arrays(arrays: Mapping[str, np.ndarray]) -> "Labeller":
        projection = Projection(arrays["origin"], arrays["axes"]) if "axes" in arrays else None
        return Labeller(Landmarks(arrays["landmarks"], projection), arrays["levels"])


def _vote(clusters: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the nearest voter of the winning cluster, and that cluster's share of voters.

    Votes weigh by the inverse squared distance, so a landmark and its copies keep its cluster.
    """
    nearness = np.ones_like(distances)
    np.divide(distances[:, :1], distances, out=nearness, where=distances > 0)
    agree = clusters[:, :, None] == clusters[:, None]
    winners = np.einsum("rab,rb->ra", agree, nearness**2).argmax(axis=1)
    return winners, agree[np.arange(len(winners)), winners].mean(axis=1)
