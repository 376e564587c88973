"""The peaks of a kernel density, and the passes between them. All lengths are in bandwidths."""

from typing import NamedTuple

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.search import find_hierarchies
from densweep.methods.shared.kernel_density import (
    CUBE_DIAGONAL,
    Landscape,
    cubes_of,
    euclidean,
    group_equal,
    landscape_of,
)

_LEAST_STEP = 1e-4
_MOST_STEPS = 2000
_PROBES = 16  # along a path


class Peaks(NamedTuple):
    places: np.ndarray
    heights: np.ndarray
    of_site: np.ndarray


class Passes(NamedTuple):
    pairs: np.ndarray  # of peaks
    heights: np.ndarray  # the least density on a path between the two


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


def find_passes(landscape: Landscape, peaks: Peaks) -> Passes:
    """A path descends from one peak to a site, crosses straight to another, and climbs again.

    Each site tries the nearest site of another peak. With many columns, rows lie far below the
    passes, so each peak also tries the straight way to the nearest peak.
    """
    summits, summit_of_peak = landscape_of(peaks.places, landscape.workers)
    found = (
        _crossings(landscape, landscape, peaks.of_site),
        _crossings(landscape, summits, np.unique(summit_of_peak, return_index=True)[1]),
    )
    return Passes(*map(np.concatenate, zip(*found, strict=True)))


def _crossings(landscape: Landscape, stops: Landscape, peak: np.ndarray) -> Passes:
    """For each pair of peaks, probe the crossing that looks best from its ends and its middle."""
    strangers = stops.nearest_strangers(peak)
    ends = np.column_stack([np.arange(len(peak)), strangers])[strangers >= 0]
    if not len(ends):
        return Passes(ends, np.empty(0))
    start, stop = stops.sites[ends.T]
    at_ends = landscape.density(stops.sites)[ends].min(axis=1)
    heights = np.minimum(at_ends, landscape.density((start + stop) / 2))
    lengths = np.linalg.norm(stop - start, axis=1)
    best = np.sort(group_equal(np.sort(peak[ends], axis=1), lengths, -heights)[0])
    start, stop, heights = start[best], stop[best], heights[best]
    for share in np.arange(1, _PROBES) / _PROBES:
        heights = np.minimum(heights, landscape.density(start + share * (stop - start)))
    return Passes(peak[ends[best]], heights)


def join_peaks(peaks: Peaks, passes: Passes, threshold: float) -> np.ndarray:
    """A number for each peak, the same for those that dense paths join. Low peaks are noise."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    pairs = passes.pairs[passes.heights >= threshold]
    graph = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(peaks.heights),) * 2)
    return np.where(peaks.heights >= threshold, connected_components(graph, False)[1], NOISE)
