"""The peaks of a kernel density, found by hill-climbing. All lengths are in bandwidths."""

from typing import NamedTuple

import numpy as np

from densweep.engine.metrics import euclidean
from densweep.engine.search import find_hierarchies
from densweep.methods.density.kernel_density import CUBE_DIAGONAL, Landscape, cubes_of, group_equal

_LEAST_STEP = 1e-4
_MOST_STEPS = 2000


class Peaks(NamedTuple):
    places: np.ndarray
    heights: np.ndarray
    of_site: np.ndarray


def find_peaks(landscape: Landscape) -> Peaks:
    """Climbs that end within a cube's diagonal of each other have found the same peak."""
    places, heights, leader = _climb(landscape)
    ends, end_of_site = np.unique(leader, return_inverse=True)
    linked = find_hierarchies(
        euclidean(places[ends]), [1], [CUBE_DIAGONAL], landscape.workers.threads
    )
    highest, peak = group_equal(linked[1].labels(CUBE_DIAGONAL)[:, None], -heights[ends])
    return Peaks(places[ends[highest]], heights[ends[highest]], peak[end_of_site])


def _climb(landscape: Landscape) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Climb from every site at once. A climb that enters a cube on another's trail ends with it.

    Returns where each climb stopped, the density there, and the climb that finished it.
    """
    places, heights = landscape.sites.copy(), np.empty(len(landscape.sites))
    moving, trails = np.arange(len(places)), _Trails(len(places))
    for _ in range(_MOST_STEPS):
        heights[moving], steps = landscape.density_and_step(places[moving])
        places[moving] += steps
        moving = moving[np.linalg.norm(steps, axis=1) > _LEAST_STEP]
        moving = moving[trails.extend(moving, places[moving])]
        if not len(moving):
            break
    return places, heights, np.array([trails.finisher(climb) for climb in range(len(places))])


class _Trails:
    """The first climb to visit each cube, and the climb that each has joined."""

    def __init__(self, climbs: int) -> None:
        self._first: dict[int, int] = {}  # by a hash, as a cube takes 8 bytes a column
        self._joined = list(range(climbs))

    def extend(self, climbs: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Move the climbs to these places. Return which of them are still on their own."""
        cubes = cubes_of(places).view(f"V{places.itemsize * places.shape[1]}").ravel().tolist()
        leaders = []
        for climb, cube in zip(climbs.tolist(), map(hash, cubes), strict=True):
            self._joined[climb] = self.finisher(self._first.setdefault(cube, climb))
            leaders.append(self._joined[climb])
        return climbs == leaders

    def finisher(self, climb: int) -> int:
        joined = self._joined
        while joined[climb] != climb:
            joined[climb] = joined[joined[climb]]
            climb = joined[climb]
        return climb
