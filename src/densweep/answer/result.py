"""What the choice of an answer is given, and what it returns."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.methods.voting.ballot import Parameters
from densweep.methods.voting.labeller import Labeller

CERTAIN = 0.8
LEAST_SUPPORT = 0.12  # of the votes, for an alternative


class DbscanResult(NamedTuple):
    """A setting, with its labels for all rows."""

    eps: float
    min_pts: int
    labels: np.ndarray


class Rival(NamedTuple):
    """A grouping that `use=method` and `k=clusters` give."""

    method: str
    clusters: int
    score: float  # as the answer's


@dataclass(frozen=True, eq=False)
class Answer:
    method: str
    parameters: Parameters
    why: str
    labels: np.ndarray = field(repr=False)  # by row, with -1 for noise
    segments: np.ndarray = field(repr=False)  # the same, but a noise row has its nearest group
    steadiness: np.ndarray | None = field(repr=False)  # by row, from 0 to 1; None for DBSCAN
    # `place` gives all three back from it. For DBSCAN it gives only the segments of noise rows.
    labeller: Labeller = field(repr=False)
    score: float | None = None  # the mean adjusted Rand index with the groupings that voted
    runners_up: tuple[Rival, ...] = ()  # the best of each other method or level, best first
    alternative: Rival | None = None  # with another number of groups, and well supported too
    is_convenience: bool = False  # the segments are useful, but no finding

    @property
    def clusters(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def noise(self) -> int:
        return int(np.count_nonzero(self.labels == NOISE))

    @property
    def is_uncertain(self) -> np.ndarray | None:
        """By row: whether its role is `border`. DBSCAN has its own rule."""
        if self.steadiness is None:
            return None
        return (self.steadiness < np.float32(CERTAIN)) & (self.labels != NOISE)
