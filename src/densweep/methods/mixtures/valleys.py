"""Merge the components of a mixture that no valley of density parts.

A mixture spends several components on a group that is skewed or curved (Hennig, 2010). Along the
line that best tells two of them apart, the rows then have one peak, where two groups have two.
"""

import math
from statistics import median
from typing import NamedTuple

import numpy as np

from densweep.methods.mixtures.em import Fit

_WINDOWS = np.array([0.1, 0.17, 0.25])  # half-widths, in distances between the two medians
_PLACES = np.linspace(-0.2, 1.2, 29)
_UNEVENNESS = 2.0  # how much the peaks of one group's components may differ by chance
_NEIGHBORS = 4


class Contact(NamedTuple):
    """How many rows a window holds in the valley between two components, and at the lower peak."""

    first: int
    second: int
    valley: float
    peak: float

    def depth(self, rise: float = 1.0) -> float:
        """In standard errors of Poisson counts (Anscombe, 1948), if the peak is `rise` times it."""
        return math.sqrt(2 * self.peak * rise + 0.75) - math.sqrt(2 * self.valley + 0.75)


def contacts(fit: Fit, points: np.ndarray) -> list[Contact]:
    """Of each component with the few that it overlaps most, from the densest valley down."""
    labels, heights = fit.labels, fit.components.log_peaks()
    members = [points[labels == each] for each in range(fit.count)]
    overlaps = fit.shares.astype(np.float64) @ fit.shares.T
    np.fill_diagonal(overlaps, -1)
    closest = np.argsort(-overlaps, kind="stable")[:, : min(_NEIGHBORS, fit.count - 1)]
    pairs = {(min(a, b), max(a, b)) for a, line in enumerate(closest.tolist()) for b in line}
    found = []
    for a, b in sorted(pairs):
        if len(members[a]) and len(members[b]):
            scatter = fit.components.scatters[[a, b]].mean(axis=0)
            found.append(Contact(a, b, *_deepest(_places(members[a], members[b], scatter))))

    def valley_height(contact: Contact) -> float:
        lower = min(heights[contact.first], heights[contact.second])
        return lower + np.log((contact.valley + 0.5) / (contact.peak + 0.5))

    return sorted(found, key=valley_height, reverse=True)


def merged(fit: Fit, touching: list[Contact], least_depth: float) -> np.ndarray:
    """Each component's group. A thin component joins one group, but is no bridge between two."""
    heights, groups = fit.components.log_peaks().tolist(), list(range(fit.count))
    summits = heights.copy()  # by group
    for contact in touching:
        first, second = groups[contact.first], groups[contact.second]
        foot = min(heights[contact.first], heights[contact.second])
        rise = math.exp(min(summits[first] - foot, summits[second] - foot, 20)) / _UNEVENNESS
        if first != second and contact.depth(max(rise, 1.0)) < least_depth:
            groups = [first if each == second else each for each in groups]
            summits[first] = max(summits[first], summits[second])
    return np.unique(groups, return_inverse=True)[1]


def merged_into(fit: Fit, points: np.ndarray, k: int) -> np.ndarray:
    """At the least depth that comes nearest to leaving k groups."""
    if fit.count <= k:
        return np.arange(fit.count)
    touching = contacts(fit, points)
    tried = (merged(fit, touching, depth) for depth in np.arange(0, 6, 0.25))
    return min(tried, key=lambda groups: abs(groups.max() + 1 - k))


def _places(first: np.ndarray, second: np.ndarray, scatter: np.ndarray) -> np.ndarray:
    """The rows along Fisher's discriminant, with the two medians at 0 and 1.

    Each row is placed by the line that the other rows give, or many columns would feign a valley.
    """
    points, side = np.vstack([first, second]), np.repeat([0.0, 1.0], [len(first), len(second)])
    points, target = points - points.mean(axis=0), side - side.mean()
    solved = points @ np.linalg.inv(points.T @ points + points.shape[1] * scatter)
    leverage = np.einsum("ij,ij->i", solved, points)
    places = (solved @ (points.T @ target) - leverage * target) / (1 - leverage)
    low, high = (median(each.tolist()) for each in (places[: len(first)], places[len(first) :]))
    return np.sort(places - low) / (high - low) if high > low else np.zeros(len(places))


def _deepest(places: np.ndarray) -> tuple[float, float]:
    starts, stops = (_PLACES + sign * _WINDOWS[:, None] for sign in (-1, 1))
    counts = np.searchsorted(places, stops) - np.searchsorted(places, starts)
    left, right = (np.maximum.accumulate(each, axis=1) for each in (counts, counts[:, ::-1]))
    peaks = np.minimum(left, right[:, ::-1])
    at = (np.sqrt(peaks + 0.375) - np.sqrt(counts + 0.375)).argmax()
    return (float(counts.flat[at]), float(peaks.flat[at])) if at else (1.0, 1.0)
