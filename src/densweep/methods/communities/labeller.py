"""Label any row by a vote of its nearest landmarks."""

from typing import NamedTuple

import numpy as np

from densweep.engine.coding import Coding
from densweep.methods.communities.landmarks import Landmarks

_VOTERS = 10
_ROWS_AT_ONCE = 32_768


class Voters(NamedTuple):
    """A row joins the segment that its nearest landmarks vote for."""

    landmarks: Landmarks
    segments: np.ndarray  # by landmark

    def vote(
        self, table: np.ndarray, coding: Coding, threads: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the nearest landmark of its segment, and that segment's share of voters.

        `table` is coded like the fitted one. Precomputed, it holds distances to those rows.
        """
        followed, certainty = np.empty(len(table), np.intp), np.empty(len(table), np.float32)
        for start in range(0, len(table), _ROWS_AT_ONCE):
            rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(table)))
            positions, distances = self.landmarks.nearest(table, rows, coding, _VOTERS, threads)
            winners, certainty[rows] = _count(self.segments[positions], distances)
            followed[rows] = positions[rows - start, winners]
        return followed, certainty


def _count(segments: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Votes weigh by the inverse squared distance, so a landmark keeps its own segment."""
    nearness = np.ones_like(distances)
    np.divide(distances[:, :1], distances, out=nearness, where=distances > 0)
    agree = segments[:, :, None] == segments[:, None]
    winners = np.einsum("rab,rb->ra", agree, nearness**2).argmax(axis=1)
    return winners, agree[np.arange(len(winners)), winners].mean(axis=1)
