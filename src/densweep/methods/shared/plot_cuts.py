"""Clusters from OPTICS's reachability plot. Each is a run of steps, given by its first and last."""

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.methods.shared.offers import NOBODY
from densweep.methods.shared.reachability import Reachability
from densweep.methods.shared.steep_areas import innermost, steep_valleys


class Plot:
    """What the ordering found, by step."""

    def __init__(self, found: Reachability, min_pts: int) -> None:
        self.min_pts = min_pts
        self.reach = found.reachability[found.ordering]
        self._core = found.core_distances[found.ordering]
        self._step_of_row = np.argsort(found.ordering)
        source = found.predecessor[found.ordering]
        self._reached_from = np.where(source == NOBODY, NOBODY, self._step_of_row[source])

    def below(self, eps: float, min_size: int) -> np.ndarray:
        """A row that is not reached within eps starts a cluster if it is core; else it is noise."""
        unreached = np.flatnonzero(self.reach > eps)
        runs = np.column_stack([unreached, np.append(unreached[1:], len(self.reach)) - 1])
        return runs[(self._core[unreached] <= eps) & (runs[:, 1] - runs[:, 0] + 1 >= min_size)]

    def steep(self, xi: float, min_size: int) -> np.ndarray:
        return innermost(steep_valleys(self.reach, self._reached_from, xi, self.min_pts, min_size))

    def labels(self, runs: np.ndarray) -> np.ndarray:
        """By row, with the clusters numbered from left to right."""
        labels = np.full(len(self.reach), NOISE, np.int32)
        for cluster, (first, last) in enumerate(runs.tolist()):
            labels[first : last + 1] = cluster
        return labels[self._step_of_row]
