"""How firmly each row keeps its label when eps and MinPts move a little."""

from itertools import product

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.search import Search
from densweep.engine.settings import eps_values, min_pts_values
from densweep.stats.overlap import Overlaps, is_largest

_EPS_FACTORS = (0.9, 1.0, 1.1)


def neighboring_settings(eps: float, min_pts: int) -> list[tuple[float, int]]:
    """Eps 10% either way, crossed with MinPts a quarter (at least 1) either way: 8 settings."""
    change = max(min_pts // 4, 1)
    sizes = sorted({max(min_pts - change, 1), min_pts, min_pts + change})
    around = product((eps * factor for factor in _EPS_FACTORS), sizes)
    return [setting for setting in around if setting != (eps, min_pts)]


def steadiness(search: Search, eps: float, min_pts: int) -> np.ndarray:
    """For each row, the share of neighbouring settings in which it keeps its cluster.

    A noise row must stay noise.
    """
    (eps,), (min_pts,) = eps_values(eps), min_pts_values(min_pts)
    settings = neighboring_settings(eps, min_pts)
    radii, sizes = (sorted(set(values)) for values in zip(*settings, strict=True))
    hierarchies = search.hierarchies(sizes, radii)
    labels = hierarchies[min_pts].labels(eps)
    kept = np.zeros(len(labels))
    for radius, size in settings:
        kept += _stays(labels, hierarchies[size].labels(radius))
    return kept / len(settings)


def _stays(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Two clusters are the same if each is the other's largest overlap.

    So in a split or a merger, only the larger part keeps its cluster.
    """
    old, new, shared = Overlaps.between(before, after)
    matched = is_largest(old, shared) & is_largest(new, shared)
    # Noise is read from the last entry. A cluster with no match expects a label that no row has.
    expected = np.full(before.max() + 2, NOISE - 1)
    expected[old[matched]], expected[NOISE] = new[matched], NOISE
    return expected[before] == after
