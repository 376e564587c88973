"""Columns with a few levels, which DBSCAN returns as clusters once their step exceeds eps."""

from typing import NamedTuple

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.hierarchy import NOISE
from densweep.engine.metrics import MINKOWSKI_FAMILY, Metric, euclidean
from densweep.engine.sampling import SEED, some_rows
from densweep.engine.search import Search, neighbor_index
from densweep.engine.workers import Workers
from densweep.stats.setting.recommend import Choice, choose
from densweep.stats.setting.sample import FEW_LEVELS, SAMPLE_ROWS, usual_step

_MIXED = 0.1  # the share of a cluster's rows that shows it to overlap another
_MATTERS = 0.01  # the share of clustered rows that such clusters must hold
_HARDLY_CROSSED = 0.8  # a step of this share of eps connects only rows that are otherwise alike
_CLEARLY_MORE = 1.05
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
    """Drop the stepped columns that the recommendation rests on, until it rests on none.

    Only under the Minkowski metrics is a column's step a distance; under others, nothing goes.
    Nor does any if every column would have to.
    """
    dropped: list[SteppedColumn] = []
    table = table[some_rows(len(table), SAMPLE_ROWS)]
    kept = np.arange(table.shape[1])
    while metric.name in MINKOWSKI_FAMILY:
        culprits = _culprits(table.take(kept, axis=1), metric)
        if not culprits:
            break
        if len(culprits) == len(kept):
            return []
        dropped += [each._replace(column=int(kept[each.column])) for each in culprits]
        kept = np.delete(kept, [each.column for each in culprits])
    return dropped


def _culprits(table: np.ndarray, metric: Metric) -> list[SteppedColumn]:
    """The columns that make the recommended clusters, or else hide those of the other columns."""
    suspects = _few_levelled(table)
    if not suspects:
        return []
    choice = choose(Search(Coding(metric).points(table)))
    # The fallback is the recommendation, or becomes it if a separation test finds groups.
    if best := choice.fallback:
        wide = [each for each in suspects if each.step > _HARDLY_CROSSED * best.eps]
        if culprits := _rested_on(wide, table, best.labels):
            return culprits
    # An eps wide enough to cross the steps may have merged clusters, or rare levels be noise.
    if len(suspects) == table.shape[1]:
        if len(suspects) == 1:
            return []
        suspects = [max(suspects, key=lambda each: each.step)]
    rest = _without(table, suspects)
    others = choose(Search(Coding(metric).points(rest)))
    if _yield(others) <= _CLEARLY_MORE * _yield(choice):
        return []
    best = others.recommendations[0]
    if stepped_columns(rest, best.eps, best.labels):
        return []
    return [each for each in suspects if each.step > best.eps]


def _yield(choice: Choice) -> float:
    """The recommended clusters, discounted by the share of noise."""
    if not choice.recommendations:
        return 0.0
    best = choice.recommendations[0]
    return best.clusters * (1 - best.noise / len(best.labels))


def _rested_on(
    suspects: list[SteppedColumn], table: np.ndarray, labels: np.ndarray
) -> list[SteppedColumn]:
    if not suspects or labels.max() < 1:
        return []
    clustered = np.flatnonzero(labels != NOISE)
    rows = clustered[some_rows(len(clustered), SAMPLE_ROWS)]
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
        if len(np.unique(column[:1000])) > FEW_LEVELS:  # spares sorting a long column
            continue
        levels = np.unique(column)
        # In a short table, every measurement has few values; levels are values that repeat.
        if 2 <= len(levels) <= min(FEW_LEVELS, len(column) / 2):
            found.append(SteppedColumn(at, len(levels), usual_step(levels)))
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
