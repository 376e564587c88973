"""Each cluster's most typical rows."""

import numpy as np

from densweep.density.copies import distinct_rows
from densweep.engine.coding import Coding
from densweep.engine.pairs import distances_from, space_of
from densweep.engine.sampling import some_rows
from densweep.engine.source import Source
from densweep.engine.workers import Workers
from densweep.stats.describing.profiles import Members

_CANDIDATES, _JUDGES = 400, 100  # rows of a cluster


def typical_rows(
    table: np.ndarray, coding: Coding, labels: np.ndarray, count: int = 3
) -> list[np.ndarray]:
    """For each cluster, up to `count` distinct rows with the least mean distance to its members.

    The most typical comes first. A large cluster is judged on a seeded sample of its rows.
    """
    members, typical = Members(labels), []
    for cluster in range(len(members.sizes)):
        rows = members.order[members.of(cluster)]
        rows = rows[some_rows(len(rows), _CANDIDATES)]
        typical.append(rows[_by_centrality(table, coding, rows)[:count]] if len(rows) else rows)
    return typical


def _by_centrality(table: np.ndarray, coding: Coding, rows: np.ndarray) -> np.ndarray:
    """Positions in `rows`. Copies of a row all judge, but only the first is ranked."""
    source = _source_of(table, coding, rows)
    distances = distances_from(space_of(source), some_rows(len(rows), _JUDGES), Workers(1, 0))
    judges = np.full(len(rows), len(distances))
    judges[some_rows(len(rows), _JUDGES)] -= 1  # a row's distance to itself does not count
    means, distinct = distances.sum(axis=0) / np.maximum(judges, 1), distinct_rows(source).first
    return distinct[np.argsort(means[distinct], kind="stable")]


def _source_of(table: np.ndarray, coding: Coding, rows: np.ndarray) -> Source:
    if coding.metric.name == "precomputed":
        return table[np.ix_(rows, rows)]
    return coding.points(table[rows].astype(float) if table.dtype == np.float32 else table[rows])
