"""How finely a search must tell distances apart.

When the eps values are known, only the band between two of them in which a distance falls
matters. Each distance is then rounded down to the start of its band. Rounding keeps order, so
every later step is unchanged, but far fewer rows can still improve a result.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import helper
from densweep.engine.compiling.lanes import Lanes
from densweep.engine.distances.formulas import Units

_INFINITY_BITS = np.float64(np.inf).view(np.uint64)


class Resolution(NamedTuple):
    steps: np.ndarray  # the first reduced distance above each eps; empty keeps every digit
    beyond: float  # the last step, which stands for every distance that no eps reaches

    @staticmethod
    def for_eps(eps: Sequence[float], units: Units) -> "Resolution":
        """Floats sort as their bits do, so the last one within eps is found byte by byte."""
        limits = np.array(sorted(eps), np.float64)[:, None]
        last_within = np.zeros(limits.shape, np.uint64)
        for shift in range(56, -8, -8):
            trials = last_within + (np.arange(1, 256, dtype=np.uint64) << shift)
            reduced = np.minimum(trials, _INFINITY_BITS).view(np.float64)
            is_within = units.true_distance(reduced) <= limits
            last_within += is_within.sum(axis=1, keepdims=True, dtype=np.uint64) << shift
        steps = (last_within + 1).view(np.float64).ravel()
        return Resolution(steps, float(steps[-1]))


EVERY_EPS = Resolution(np.empty(0), np.inf)


@helper
def round_down(resolution: Resolution, distances: Lanes) -> Lanes:
    if len(resolution.steps) == 0:
        return distances
    rounded = lanes.full(0.0)
    for step in resolution.steps:
        rounded = lanes.where(distances < step, rounded, step)
    return rounded
