"""Columns with a few levels, which DBSCAN returns as clusters once their step exceeds eps."""

from typing import NamedTuple

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.metrics import MINKOWSKI_FAMILY, WHITENED, Metric, euclidean
from densweep.engine.sampling import SEED, some_rows
from densweep.engine.search import Search, neighbor_index
from densweep.engine.workers import Workers
from densweep.stats.codes import coarse_measurements
from densweep.stats.setting.recommend import choose
from densweep.tables.preparing.wild_cells import is_wild

STEPS_ARE_DISTANCES = (*MINKOWSKI_FAMILY, "sqeuclidean", *WHITENED)
_FEW_LEVELS = 12  # up to here a column may be a code, a year or a month
_SAMPLE_ROWS = 20_000
_HARDLY_CROSSED = 0.8  # a step of this share of eps connects only rows that are otherwise alike
_MIXED = 0.1  # the share of a cluster's rows that shows it to overlap another
_MATTERS = 0.01  # the share of clustered rows that such clusters must hold
_EUCLIDEAN = Metric()


class SteppedColumn(NamedTuple):
    column: int  # its position in the table
    levels: int
    step: float  # in the table's units


def stepped_columns(table: np.ndarray, eps: float, labels: np.ndarray) -> list[SteppedColumn]:
    """The columns with few levels, a step above `eps`, and clusters that rest on that step.

    Clusters rest on a column if they differ in it, but overlap in the columns without such steps.
    """
    return _rested_on([each for each in _few_levelled(table) if each.step > eps], table, labels)


def columns_to_drop(table: np.ndarray, metric: Metric = _EUCLIDEAN) -> list[SteppedColumn]:
    """The codes, and any coarse measurement that would cut finer ones' clusters into slices.

    Give it the columns in their own units, so that no scale or transform changes the result.
    Nothing goes if the levels are all that the table has.
    """
    suspects = _few_levelled(table) if metric.name in STEPS_ARE_DISTANCES else []
    if not suspects:
        return []
    sample = table[some_rows(len(table), _SAMPLE_ROWS)]
    measured = coarse_measurements(sample, [each.column for each in suspects])
    if len(suspects) == table.shape[1] and len(measured) < 2:
        return []
    codes = [each.column for each in suspects if each.column not in measured]
    kept = np.delete(np.arange(table.shape[1]), codes)
    # Where most columns are coarse, their levels are the data.
    while 0 < 2 * np.isin(kept, measured).sum() <= len(kept):
        slicing = np.intersect1d(kept[_slicing(sample[:, kept])], measured)
        if not len(slicing):
            break
        kept = np.setdiff1d(kept, slicing)
    return [each for each in suspects if each.column not in kept]


def _slicing(sample: np.ndarray) -> list[int]:
    """The columns whose steps the recommended clusters of the standardised rows rest on."""
    sample = sample[~np.any([is_wild(column) for column in sample.T], axis=0)]
    scaled = (sample - sample.mean(axis=0)) / np.where(
        np.ptp(sample, axis=0), sample.std(axis=0), 1
    )
    for best in choose(Search(euclidean(scaled))).recommendations[:1]:
        stepped = stepped_columns(scaled, _HARDLY_CROSSED * best.eps, best.labels)
        return [each.column for each in stepped]
    return []


def _rested_on(
    suspects: list[SteppedColumn], table: np.ndarray, labels: np.ndarray
) -> list[SteppedColumn]:
    if not suspects or labels.max() < 1:
        return []
    clustered = np.flatnonzero(labels != NOISE)
    rows = clustered[some_rows(len(clustered), _SAMPLE_ROWS)]
    table, labels = table[rows], labels[rows]
    nearest = _nearest_rows(_without(table, suspects))
    sizes = np.bincount(labels)

    def is_rested_on(column: np.ndarray) -> bool:
        level = np.zeros(len(sizes))
        level[labels] = column
        has_one_level = np.bincount(labels, column != level[labels]) == 0
        crosses = (labels[nearest] != labels) & (column[nearest] != column)
        is_mixed = np.bincount(labels, crosses) > _MIXED * sizes
        return bool(sizes[has_one_level & is_mixed].sum() >= _MATTERS * len(labels))

    return [each for each in suspects if is_rested_on(table[:, each.column])]


def _without(table: np.ndarray, columns: list[SteppedColumn]) -> np.ndarray:
    return np.ascontiguousarray(np.delete(table, [each.column for each in columns], axis=1))


def _few_levelled(table: np.ndarray) -> list[SteppedColumn]:
    found = []
    for at, column in enumerate(table.T):
        if len(np.unique(column[:1000])) > _FEW_LEVELS:  # spares sorting a long column
            continue
        levels = np.unique(column)
        # In a short table, every measurement has few values; levels are values that repeat.
        if 2 <= len(levels) <= min(_FEW_LEVELS, len(column) / 2):
            step = float(np.quantile(np.diff(levels), 0.5, method="lower"))
            found.append(SteppedColumn(at, len(levels), step))
    return found


def _nearest_rows(table: np.ndarray) -> np.ndarray:
    """Each row's nearest other row. Ties, and a table with no columns, give a random one."""
    shuffled = np.random.default_rng(SEED).permutation(len(table))
    nearest = np.empty_like(shuffled)
    if table.shape[1] == 0:
        nearest[shuffled] = np.roll(shuffled, 1)
        return nearest
    with Workers(1, table.size) as workers:
        index = neighbor_index(euclidean(table[shuffled]), 1, workers)
    rows = shuffled[index.order]
    nearest[rows] = rows[index.lists.positions[:, 0]]
    return nearest
