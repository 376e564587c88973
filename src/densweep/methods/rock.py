"""ROCK: merge the clusters of categories or baskets whose rows share the most neighbours."""

import heapq
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from densweep.density.copies import distinct_rows
from densweep.engine.distances.matrix import row_blocks
from densweep.engine.hierarchy import NOISE
from densweep.engine.memory import require_memory
from densweep.engine.pairs import space_of
from densweep.engine.sampling import some_rows
from densweep.engine.search import find_hierarchies
from densweep.engine.settings import require_whole
from densweep.engine.source import take
from densweep.engine.workers import Workers
from densweep.methods.hierarchical.items import reach_of, read_items, similarity_at
from densweep.methods.hierarchical.links import count_links, merge_linked, neighbors_of
from densweep.methods.shared.budget import affordable_pairs, study_rows
from densweep.methods.shared.checks import require_distinct, require_number
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.engine_calls import neighbor_distances
from densweep.methods.shared.method import Clustering, Data, Method, Needs, by_first_row, members_of

_SURVEYED_ROWS, _SURVEYED_PARTNERS = 300, 5000
_MOST_STUDY_ROWS = 6000


@dataclass(frozen=True, eq=False, repr=False)
class Linked(Clustering):
    merges: np.ndarray  # in order, the first rows of each two clusters that were merged
    goodness: np.ndarray  # of each merge


class _Merge(NamedTuple):
    goodness: float
    one: int
    other: int


def fit(
    data: Data, k: int | None = None, theta: float | None = None, min_size: int | None = None
) -> Linked:
    """Rows are neighbours from a similarity of `theta` on.

    Merging goes on as long as links remain and `k` clusters of at least `min_size` rows can be
    kept. A row of a smaller cluster joins a kept one in which it has neighbours, or else is noise.
    """
    if theta is not None:
        require_number(theta, "theta", below=1, or_zero=True)
    if min_size is not None:
        require_whole(min_size, "min_size", 1)
    k = cluster_count(data, k)
    require_distinct(k, len(distinct_rows(data.source).first))
    theta = _usual_theta(data, k) if theta is None else float(theta)
    min_size = _usual_min_size(data.rows // k) if min_size is None else int(min_size)

    reach, f = reach_of(theta, data.metric), (1 - theta) / (1 + theta)
    # No link leaves a group of rows that neighbours connect, so each group is merged on its own.
    groups = _connected_groups(data, reach, min_size)
    with data.workers(data.rows**2) as workers:
        each_group = [_merges_in(data, rows, reach, f, workers) for rows in groups]
    # At each step, the best of the groups' next merges.
    merges = list(heapq.merge(*each_group, key=lambda merge: (-merge.goodness, merge.one)))
    merges = merges[: _merges_to_keep(merges, data.rows, k, min_size)]
    labels = _large_clusters(merges, data.rows, min_size)
    for rows in groups:
        labels[rows] = _with_strays_placed(data, rows, labels[rows], reach, f)
    return Linked(
        by_first_row(labels),
        {"k": k, "theta": theta, "min_size": min_size},
        np.array([merge[1:] for merge in merges], np.int64).reshape(-1, 2),
        np.array([merge.goodness for merge in merges]),
    )


def _usual_theta(data: Data, k: int) -> float:
    """The largest at which nine rows in ten are neighbours of 3% of an average cluster."""
    sample = data.take(some_rows(data.rows, _SURVEYED_PARTNERS))
    surveyed = some_rows(sample.rows, _SURVEYED_ROWS)
    average_size = sample.rows // k
    rank = min(max(3 * average_size // 100, _usual_min_size(average_size)), sample.rows - 1)
    similarities = similarity_at(neighbor_distances(sample.source, surveyed, rank), data.metric)
    theta = np.quantile(similarities, 0.1, method="higher")
    return min(max(math.floor(round(100 * theta, 6)), 1), 99) / 100


def _usual_min_size(average_size: int) -> int:
    return max(average_size // 50, min(average_size // 2, 5), 2)


def _connected_groups(data: Data, reach: float, min_size: int) -> list[np.ndarray]:
    """Those that could hold a cluster. It takes three rows to make a link."""
    labels = find_hierarchies(data.source, [1], [reach], data.threads)[1].labels(reach)
    largest = int(np.bincount(labels).max())
    require_memory(
        9 * largest**2, f"counting links among the {largest:,} rows that this theta connects"
    )
    return [rows for rows in members_of(labels) if len(rows) >= max(min_size, 3)]


def _merges_in(
    data: Data, rows: np.ndarray, reach: float, f: float, workers: Workers
) -> list[_Merge]:
    links = count_links(space_of(take(data.source, rows)), reach, workers)
    goodness, pairs = merge_linked(links, 1 + 2 * f, workers)
    return list(map(_Merge, goodness.tolist(), *rows[pairs].T.tolist()))


def _merges_to_keep(merges: list[_Merge], rows: int, k: int, min_size: int) -> int:
    """Up to the last time that `k` clusters are large, or else as many as ever are."""
    size, large = [1] * rows, [rows if min_size == 1 else 0]
    for _, one, other in merges:
        before = (size[one] >= min_size) + (size[other] >= min_size)
        size[one] += size[other]
        large.append(large[-1] - before + (size[one] >= min_size))
    return int(np.flatnonzero(np.array(large) >= min(k, max(large)))[-1])


def _large_clusters(merges: list[_Merge], rows: int, min_size: int) -> np.ndarray:
    first_row = np.arange(rows)
    for _, one, other in reversed(merges):
        first_row[other] = first_row[one]
    return np.where(np.bincount(first_row)[first_row] >= min_size, first_row, NOISE)


def _with_strays_placed(
    data: Data, rows: np.ndarray, labels: np.ndarray, reach: float, f: float
) -> np.ndarray:
    """The paper's labelling: by a row's neighbours in each cluster, against those expected."""
    strays, kept = np.flatnonzero(labels == NOISE), np.flatnonzero(labels != NOISE)
    if not len(strays) or not len(kept):
        return labels
    kept = kept[np.argsort(labels[kept], kind="stable")]
    names, starts, sizes = np.unique(labels[kept], return_index=True, return_counts=True)
    space, placed = space_of(take(data.source, rows)), labels.copy()
    for block in row_blocks(len(strays), len(rows)):
        is_near = neighbors_of(space, strays[block], reach)[:, kept]
        fits = np.add.reduceat(is_near, starts, axis=1) / np.float_power(sizes + 1, f)
        placed[strays[block]] = np.where(fits.any(axis=1), names[fits.argmax(axis=1)], NOISE)
    return placed


METHOD = Method(
    title="ROCK",
    family="hierarchical",
    citation="Guha, Rastogi and Shim (2000)",
    fit=fit,
    needs=Needs.CATEGORIES,
    most_rows=lambda data: study_rows(
        data, min(_MOST_STUDY_ROWS, (affordable_pairs(data) / 4) ** 0.5)
    ),
    metric=read_items,
)
