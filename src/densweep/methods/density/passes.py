"""Dense paths between the peaks of a kernel density. All lengths are in bandwidths.

A path descends from one peak to a site, crosses straight to another site, and climbs again. With
many columns, rows lie far below the passes, so straight ways from peak to peak are tried too.
"""

from copy import copy
from typing import NamedTuple, Self

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.methods.density.attractors import Peaks
from densweep.methods.density.kernel_density import Landscape, group_equal, landscape_of

_PROBES = 16  # along a crossing


class _Stops(NamedTuple):
    """Where crossings may start and end."""

    landscape: Landscape
    peak: np.ndarray
    heights: np.ndarray


class Passes:
    """The paths found so far: the two peaks of each, and the least density on the way."""

    def __init__(self, landscape: Landscape, peaks: Peaks) -> None:
        self.peaks, self.pairs, self.heights = peaks, np.empty((0, 2), np.intp), np.empty(0)
        self._density = landscape.density
        summits, summit_of_peak = landscape_of(peaks.places, landscape.workers)
        peak_of_summit = np.unique(summit_of_peak, return_index=True)[1]
        self._stops = [
            _Stops(each, peak, landscape.density(each.sites))
            for each, peak in [(landscape, peaks.of_site), (summits, peak_of_summit)]
        ]

    def joined(self, threshold: float) -> np.ndarray:
        """A number for each peak, the same for those that dense paths join. Low peaks are noise."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        pairs, is_high = self.pairs[self.heights >= threshold], self.peaks.heights >= threshold
        graph = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(is_high),) * 2)
        return np.where(is_high, connected_components(graph, directed=False)[1], NOISE)

    def explored(self, threshold: float) -> Self:
        """With ways from every stop to the nearest outside its cluster, until they join no more."""
        more, before, clusters = copy(self), np.empty(0), self.joined(threshold)
        while not np.array_equal(before, clusters) and np.ptp(clusters):
            for stops in self._stops:
                strangers = stops.landscape.nearest_strangers(clusters[stops.peak])
                ends = np.column_stack([np.arange(len(strangers)), strangers])[strangers >= 0]
                if len(ends := ends[stops.heights[ends].min(axis=1) >= threshold]):
                    more._cross(stops, ends)
            before, clusters = clusters, more.joined(threshold)
        return more

    def _cross(self, stops: _Stops, ends: np.ndarray) -> None:
        """For each pair of peaks, probe the crossing that looks best at its ends and its middle."""
        start, stop = stops.landscape.sites[ends.T]
        heights = np.minimum(stops.heights[ends].min(axis=1), self._density((start + stop) / 2))
        pairs, lengths = np.sort(stops.peak[ends], axis=1), np.linalg.norm(stop - start, axis=1)
        best = np.sort(group_equal(pairs, lengths, -heights)[0])
        start, stop, heights = start[best], stop[best], heights[best]
        for share in np.arange(1, _PROBES) / _PROBES:
            heights = np.minimum(heights, self._density(start + share * (stop - start)))
        self.pairs = np.concatenate([self.pairs, pairs[best]])
        self.heights = np.concatenate([self.heights, heights])
