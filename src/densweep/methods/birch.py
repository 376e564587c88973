"""BIRCH: condense the rows into small subclusters in one pass, and then cluster those."""

from dataclasses import dataclass

import numpy as np

from densweep.engine.metrics import euclidean
from densweep.engine.sampling import some_rows
from densweep.engine.settings import require_whole
from densweep.errors import InputError
from densweep.methods.hierarchical.cf_tree import empty_tree, insert, subclusters_of
from densweep.methods.hierarchical.dendrogram import cut
from densweep.methods.hierarchical.features import (
    COUNT,
    MEAN,
    SCATTER,
    features_of,
    nearest_features,
)
from densweep.methods.hierarchical.weighted_ward import ward_tree
from densweep.methods.shared.budget import study_rows
from densweep.methods.shared.checks import (
    require_distinct,
    require_moderate,
    require_number,
    require_perceptible,
)
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.engine_calls import neighbor_distances
from densweep.methods.shared.method import Clustering, Data, Method, Needs, by_first_row
from densweep.stats.setting.digits import rounded

_SAMPLE_ROWS = 1000
_ROWS_IN_A_PASS = 8000
_USUAL_ROOM = 10_000  # subclusters; each stray row takes one
_DIGITS = 3  # of a threshold that is drawn from the data
_GROWTH = 1.1  # gentle, because in many columns a little more radius swallows whole clusters


@dataclass(frozen=True, eq=False, repr=False)
class Subclusters(Clustering):
    subcluster: np.ndarray  # by row: the one whose centre is nearest
    centers: np.ndarray  # by subcluster, of the rows that the tree put in it: their mean,
    sizes: np.ndarray  # their number,
    radii: np.ndarray  # and their root mean squared distance from the mean
    final_threshold: float  # above `threshold` if the tree had to be rebuilt


def fit(
    data: Data,
    k: int | None = None,
    threshold: float | None = None,
    branching_factor: int = 50,
    max_subclusters: int | None = None,
) -> Subclusters:
    """`threshold` bounds a subcluster's radius, and grows when there are `max_subclusters`."""
    require_perceptible(data.table)
    rows, origin = _centered(data.table)
    thresholds, k = _thresholds(rows, threshold), cluster_count(data, k)
    if max_subclusters is None:
        max_subclusters = max(_USUAL_ROOM, 20 * k)
    require_whole(branching_factor, "branching_factor", 2)
    require_whole(max_subclusters, "max_subclusters", max(k, 2))
    sizing = {"branching_factor": int(branching_factor), "max_subclusters": int(max_subclusters)}
    with data.workers(data.table.size) as workers:
        for initial in thresholds:
            features, final = _condense(rows, initial, **sizing)
            nearest = nearest_features(rows, features, workers)
            is_used = np.bincount(nearest, minlength=features.shape[1]) > 0
            if is_used.sum() >= k:
                break
        else:
            require_distinct(k, len(np.unique(rows, axis=0)))
            advice = "raise max_subclusters" if final > initial else "lower the threshold"
            raise InputError(f"k is {k}, but the subclusters number only {is_used.sum()}; {advice}")
        groups = np.zeros(len(is_used), np.int32)
        groups[is_used] = cut(ward_tree(features[:, is_used], workers), k)
    return Subclusters(
        labels=by_first_row(groups[nearest]),
        parameters={"k": k, "threshold": initial, **sizing},
        subcluster=nearest,
        centers=features[MEAN:].T + origin,
        sizes=features[COUNT].astype(np.int64),
        radii=np.sqrt(features[SCATTER] / features[COUNT]),
        final_threshold=final,
    )


def _centered(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Means near 0 keep the most digits. The origin is a median, which no outlier drags away."""
    origin = np.quantile(table[some_rows(len(table), _SAMPLE_ROWS)], 0.5, axis=0, method="lower")
    with np.errstate(over="ignore"):
        rows = table - origin
    require_moderate(np.abs(rows).max())
    return rows, origin


def _thresholds(rows: np.ndarray, given: float | None) -> list[float]:
    """To try in turn, until there are enough subclusters."""
    if given is not None:
        require_number(given, "threshold", or_zero=True)
        return [float(given)]
    radius = _pair_radius(rows)
    return [radius, rounded(radius / 4, _DIGITS), 0.0]


def _pair_radius(points: np.ndarray) -> float:
    """The median radius of a point with its nearest neighbour, in a sample without repeats."""
    sample = np.unique(points[some_rows(len(points), _SAMPLE_ROWS)], axis=0)
    if len(sample) == 1:
        return 0.0
    nearest = neighbor_distances(euclidean(sample), np.arange(len(sample)), 1)
    return rounded(np.median(nearest) / 2, _DIGITS)


def _condense(
    rows: np.ndarray, threshold: float, branching_factor: int, max_subclusters: int
) -> tuple[np.ndarray, float]:
    """The subclusters, and the threshold at which they fitted into the tree."""
    sizing = branching_factor, min(max_subclusters, len(rows))
    tree = empty_tree(rows.shape[1], threshold, *sizing)
    for first in range(0, len(rows), _ROWS_IN_A_PASS):
        waiting = features_of(rows[first : first + _ROWS_IN_A_PASS])
        while (inserted := insert(tree, waiting)) < waiting.shape[1]:
            held = subclusters_of(tree)
            threshold = max(rounded(threshold * _GROWTH, _DIGITS), _pair_radius(held[MEAN:].T))
            tree = empty_tree(rows.shape[1], threshold, *sizing)
            waiting = np.ascontiguousarray(np.hstack([held, waiting[:, inserted:]]))
    return subclusters_of(tree), threshold


def _most_rows(data: Data) -> int:
    """Labelling limits a narrow table. A wide one hardly condenses, so the global step does."""
    if data.width <= 64:
        return study_rows(data, 3_000_000 / (data.width + 2))
    return study_rows(data, round(75_000 / data.width**0.5, -3))


METHOD = Method(
    title="BIRCH",
    family="hierarchical",
    citation="Zhang, Ramakrishnan and Livny (1996)",
    fit=fit,
    needs=Needs.EUCLIDEAN,
    most_rows=_most_rows,
)
