"""DENCLUE: rows climb a kernel density to its peaks, and dense paths join peaks into clusters."""

import math
from dataclasses import dataclass

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.memory import require_memory
from densweep.engine.metrics import euclidean
from densweep.engine.sampling import some_rows
from densweep.errors import InputError
from densweep.methods.density.attractors import find_peaks
from densweep.methods.density.kernel_density import landscape_of
from densweep.methods.density.passes import Passes
from densweep.methods.shared.budget import study_rows
from densweep.methods.shared.checks import LARGEST_LENGTH, require_moderate, require_number
from densweep.methods.shared.engine_calls import neighbor_distances
from densweep.methods.shared.method import Clustering, Data, Method, Needs, by_first_row
from densweep.stats.setting.digits import rounded

_SAMPLE_ROWS, _MEASURED_ROWS = 4000, 250
_SHARE_OF_DISTANCE = 0.5
_FEW_PILES = 12
_THRESHOLDS_TRIED = 48
_ABOVE_ONE_ROW = 1.5
_CHANCE_RISE = 0.85  # in the root of the density, whose sampling error is the same at any height


@dataclass(frozen=True, eq=False, repr=False)
class Attractors(Clustering):
    density: np.ndarray  # at each row: the sum of exp(-(distance / bandwidth)^2 / 2) over all rows
    attractors: np.ndarray  # the coordinates of each peak of the density, highest first
    attractor_density: np.ndarray
    attractor_of: np.ndarray  # for each row, noise included


def fit(data: Data, bandwidth: float | None = None, threshold: float | None = None) -> Attractors:
    """A row is noise if the density at its attractor is below `threshold`."""
    if bandwidth is not None:
        require_number(bandwidth, "bandwidth")
    if threshold is not None:
        require_number(threshold, "threshold", or_zero=True)
    require_memory(data.rows * (96 * data.width + 1024), f"DENCLUE on {data.rows:,} rows")
    require_moderate(np.abs(data.table).max(), "values")
    origin = np.median(data.table[some_rows(data.rows, _SAMPLE_ROWS)], axis=0)
    with data.workers(data.rows * data.table.size // 100) as workers:
        bandwidth = float(bandwidth or _usual_bandwidth(data.table))
        places = _in_bandwidths(data.table - origin, bandwidth)
        landscape, site = landscape_of(places, workers)
        peaks = find_peaks(landscape)
        passes, peak = Passes(landscape, peaks).explored(0.0), peaks.of_site[site]
        if threshold is None:
            threshold, passes = _usual_threshold(passes, np.bincount(peak) / data.rows)
        else:
            passes = passes.explored(threshold)
        density, by_site = np.empty(data.rows), np.argsort(site, kind="stable")
        density[by_site] = landscape.density(places[by_site])
    by_height = np.argsort(-peaks.heights, kind="stable")
    return Attractors(
        by_first_row(passes.joined(threshold)[peak]),
        {"bandwidth": bandwidth, "threshold": float(threshold)},
        density,
        origin + peaks.places[by_height] * bandwidth,
        peaks.heights[by_height],
        np.argsort(by_height).astype(np.int32)[peak],
    )


def _in_bandwidths(offsets: np.ndarray, bandwidth: float) -> np.ndarray:
    if np.abs(offsets).max() / LARGEST_LENGTH > bandwidth:
        raise InputError(f"a bandwidth of {bandwidth:g} is too small for the spread of this table")
    return offsets / bandwidth


def _usual_bandwidth(table: np.ndarray) -> float:
    """From the median distance within which a row has about sqrt(rows) / 2 others.

    Rules built on the columns' spread assume one bell, and blur narrow or winding clusters. One
    column takes more rows, because there any chance dip parts two clusters.
    """
    sample = table[some_rows(len(table), _SAMPLE_ROWS)]
    distinct = np.unique(sample, axis=0)
    others = len(table) ** (0.75 if table.shape[1] == 1 else 0.5) / 2 + 1
    rank = min(max(round(others * len(distinct) / len(table)), 1), len(distinct) - 1)
    measured = some_rows(len(distinct), _MEASURED_ROWS)
    scale = np.ptp(distinct, axis=0).max() or 1.0  # or tiny values would square to 0
    places = (distinct - distinct[0]) / scale
    usual = scale * np.median(neighbor_distances(euclidean(places), measured, rank))
    if len(distinct) <= min(_FEW_PILES, len(sample) / 4):
        usual /= 2  # or the nearest piles would just melt into one peak
    return rounded(_SHARE_OF_DISTANCE * usual, 2) or 1.0


def _usual_threshold(passes: Passes, shares: np.ndarray) -> tuple[float, Passes]:
    """With the passes explored at it. A new pass may spoil the first choice, so there are two."""
    first = _clearest_threshold(passes, shares)
    explored = passes.explored(first)
    second = _clearest_threshold(explored, shares)
    return second, explored if second == first else passes.explored(second)


def _clearest_threshold(passes: Passes, shares: np.ndarray) -> float:
    top = passes.peaks.heights.max()
    roots = np.linspace(min(_ABOVE_ONE_ROW, top / 2) ** 0.5, top**0.5, _THRESHOLDS_TRIED + 1)
    tried = sorted({rounded(root**2, 3) for root in roots[:-1]})
    return max(tried, key=lambda threshold: _clarity(passes, shares, threshold))


def _clarity(passes: Passes, shares: np.ndarray, threshold: float) -> float:
    """The share of pairs of rows that clear clusters part, less that of doubtful ones and noise.

    A cluster is clear if its peaks, on average, rise well above its highest pass to another.
    The highest peak alone would often do so by chance.
    """
    joined = passes.joined(threshold)
    is_kept, sides = joined != NOISE, joined[passes.pairs]
    is_between = (sides != NOISE).all(axis=1) & (sides[:, 0] != sides[:, 1])
    foot = np.ones(len(joined))
    np.maximum.at(foot, sides[is_between].ravel(), passes.heights[is_between].repeat(2))
    clusters, own = np.unique(joined[is_kept], return_inverse=True)
    sizes = np.bincount(own, shares[is_kept])
    top = np.bincount(own, (shares * passes.peaks.heights)[is_kept]) / sizes
    trust = np.clip((np.sqrt(top) - np.sqrt(foot[clusters])) / _CHANCE_RISE - 1, -1, 1)
    return float((sizes * (1 - sizes / sizes.sum()) * trust).sum() - shares[~is_kept].sum())


def _most_rows(data: Data) -> int:
    """Beyond a few columns, most rows are within reach of each other, and time is quadratic."""
    quadratic = math.sqrt(2e9 / (data.width + 3))
    return study_rows(data, {1: 1_000_000, 2: 200_000, 3: 30_000}.get(data.width, quadratic))


METHOD = Method(
    title="DENCLUE",
    family="density",
    citation="Hinneburg and Keim (1998); Hinneburg and Gabriel (2007)",
    fit=fit,
    needs=Needs.EUCLIDEAN,
    most_rows=_most_rows,
)
