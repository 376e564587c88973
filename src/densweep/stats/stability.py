"""How well one setting's clusters survive on fewer rows, and on rows they were not fitted to."""

from dataclasses import dataclass

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.labelling import Labelling, fit_dbscan, predict_dbscan
from densweep.engine.sampling import generator
from densweep.engine.settings import eps_values, min_pts_values
from densweep.engine.source import Source, row_count, take, take_joint
from densweep.errors import InputError
from densweep.stats.overlap import Overlaps, adjusted_rand, best_overlaps, cluster_sizes, is_largest

KEPT_SHARE = 0.75
_FEWEST_SUBSAMPLES, _MOST_SUBSAMPLES = 3, 20
_ROW_BUDGET = 2_000_000  # over all subsamples


@dataclass(frozen=True, eq=False)
class Holdout:
    """Shares are of the fitted rows or of the new rows. The arrays are by cluster number.

    `agreement` is the adjusted Rand index between the new rows' predicted labels and those from
    clustering the new rows alone, with noise as one more label: 1 is the same, 0 is chance.
    """

    fitted_rows: int
    new_rows: int
    fitted_noise: float
    new_noise: float
    fitted_shares: np.ndarray
    new_shares: np.ndarray
    agreement: float


def subsample_count(rows: int) -> int:
    return min(max(_ROW_BUDGET // rows, _FEWEST_SUBSAMPLES), _MOST_SUBSAMPLES)


def cluster_stability(
    source: Source,
    eps: float,
    min_pts: int,
    labels: np.ndarray,
    seed: int = 0,
    threads: int | None = None,
) -> np.ndarray:
    """By cluster number: its mean best Jaccard overlap with a cluster of a subsample.

    This is the measure of Hennig (2007). A subsample that holds no row of a cluster does not count
    for it, and a cluster that none holds gets 0.
    """
    labels = _checked(source, eps, min_pts, labels)
    rows = len(labels)
    totals, trials = np.zeros((2, labels.max() + 1))
    for subsample in range(subsample_count(rows) if len(totals) else 0):
        kept = np.flatnonzero(_random_mask(rows, KEPT_SHARE, seed, "stability", subsample))
        again, _ = _cluster(source, kept, eps, _thinned(min_pts, KEPT_SHARE), threads)
        totals += best_overlaps(labels[kept], again, len(totals))
        trials += cluster_sizes(labels[kept], len(totals)) > 0
    return totals / np.maximum(trials, 1)


def holdout(
    source: Source, eps: float, min_pts: int, is_new: np.ndarray, threads: int | None = None
) -> Holdout:
    """Fit the setting to the rows of `source` that are not new, and try it on those that are."""
    is_new = _checked(source, eps, min_pts, is_new)
    if is_new.dtype != np.bool_ or is_new.all() or not is_new.any():
        raise InputError("is_new must be True for some rows and False for the others")
    fitted, predicted = _fit_and_predict(source, eps, min_pts, is_new, threads)
    alone = _thinned(min_pts, len(predicted) / len(fitted))
    afresh, _ = _cluster(source, np.flatnonzero(is_new), eps, alone, threads)
    return _summary(fitted, predicted, fitted.max() + 1, adjusted_rand(predicted, afresh))


def split_holdout(
    source: Source,
    eps: float,
    min_pts: int,
    labels: np.ndarray,
    seed: int = 0,
    threads: int | None = None,
) -> Holdout:
    """`holdout` for a setting chosen on all rows: fit a seeded half, and try it on the other.

    A cluster of the half takes the number that most of its rows have in `labels`.
    """
    labels = _checked(source, eps, min_pts, labels)
    if len(labels) < 2:
        raise InputError("a split needs at least 2 rows")
    is_new, halved = _random_mask(len(labels), 0.5, seed, "holdout"), _thinned(min_pts, 0.5)
    fitted, predicted = _fit_and_predict(source, eps, halved, is_new, threads)
    afresh, _ = _cluster(source, np.flatnonzero(is_new), eps, halved, threads)
    # Noise counts as a label here, so a cluster that is mostly noise in `labels` becomes noise.
    own, given, shared = Overlaps.between(fitted, labels[~is_new] - NOISE)
    number = np.full(fitted.max() + 2, NOISE)  # the last entry is the one that noise looks up
    most = is_largest(own, shared)
    number[own[most]] = given[most] + NOISE
    agreement = adjusted_rand(predicted, afresh)
    return _summary(number[fitted], number[predicted], labels.max() + 1, agreement)


def _checked(source: Source, eps: float, min_pts: int, by_row: np.ndarray) -> np.ndarray:
    eps_values([eps])
    min_pts_values([min_pts])
    by_row = np.asarray(by_row)
    rows = row_count(source)
    if by_row.shape != (rows,) or by_row.dtype.kind not in "bi":
        raise InputError(
            f"expected a whole number for each of {rows} rows, "
            f"not {by_row.dtype} values of shape {by_row.shape}"
        )
    return by_row


def _random_mask(rows: int, share: float, seed: int, stage: str, number: int = 0) -> np.ndarray:
    return generator(seed, stage, number).permutation(rows) < round(share * rows)


def _thinned(min_pts: int, share: float) -> int:
    """The MinPts that asks for the same density of a `share` of the rows."""
    return max(min(min_pts, 2), 1 + round(share * (min_pts - 1)))


def _cluster(
    source: Source, rows: np.ndarray, eps: float, min_pts: int, threads: int | None
) -> Labelling:
    return fit_dbscan(take(source, rows), eps, min_pts, threads=threads)


def _fit_and_predict(
    source: Source, eps: float, min_pts: int, is_new: np.ndarray, threads: int | None
) -> tuple[np.ndarray, np.ndarray]:
    old, new = np.flatnonzero(~is_new), np.flatnonzero(is_new)
    fitted = _cluster(source, old, eps, min_pts, threads)
    predicted = predict_dbscan(take_joint(source, new, old), fitted, eps, threads=threads)
    return fitted.labels, predicted.labels


def _summary(fitted: np.ndarray, new: np.ndarray, clusters: int, agreement: float) -> Holdout:
    return Holdout(
        fitted_rows=len(fitted),
        new_rows=len(new),
        fitted_noise=float(np.mean(fitted == NOISE)),
        new_noise=float(np.mean(new == NOISE)),
        fitted_shares=cluster_sizes(fitted, clusters) / len(fitted),
        new_shares=cluster_sizes(new, clusters) / len(new),
        agreement=agreement,
    )
