"""Communities of the graph that joins each row to its nearest neighbours."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from densweep.engine.inputs.arrays import as_array, is_sparse
from densweep.engine.sampling import generator
from densweep.errors import InputError
from densweep.methods.communities.labeller import Voters
from densweep.methods.communities.landmarks import Landmarks, choose_landmarks, recall
from densweep.methods.communities.levels import Level, ladder
from densweep.methods.communities.neighbors import Neighbors
from densweep.methods.communities.nesting import (
    Distances,
    OtherLevel,
    best_level,
    coarser_than,
    exactly,
    finer_than,
    near_resolution,
    other_levels,
)
from densweep.methods.communities.projection import can_project
from densweep.methods.partitioning.restarts import one_library_thread
from densweep.methods.shared.budget import affordable_pairs, study_rows
from densweep.methods.shared.checks import require_distinct
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Clustering, Data, Method, Needs, by_first_row

NEIGHBORS = 20
MOST_LANDMARKS, _FEWEST_LANDMARKS = 15_000, 3000
MOST_K = 1000
_UNIT_TOLERANCE = 0.01  # admits vectors that were stored in half precision, or with few digits
_PROJECTED_STUDY_ROWS = 60_000


@dataclass(frozen=True, eq=False, repr=False)
class Communities(Clustering):
    coarser: np.ndarray  # labels that join whole clusters
    finer: np.ndarray  # labels that split them
    certainty: np.ndarray  # by row: the share of its nearest landmarks that are in its cluster
    separation: float  # from 0 to 1: how seldom random walks from two clusters meet
    persistence: float  # up to 1: how little the clusters change with the resolution
    resolution: float  # of the modularity that the clusters maximise
    score: float  # the mean adjusted Rand index with the levels that voted
    other_levels: tuple[OtherLevel, ...]  # a coarser and a finer one, if their groups lie apart
    recall: float  # the share of the nearest landmarks, in all columns, that the search finds
    labeller: Voters  # labels new rows


def fit(data: Data, k: int | None = None) -> Communities:
    k = None if k is None else cluster_count(data, k)
    if k and k > MOST_K:
        raise InputError(f"k is {k}, but the graph method finds at most {MOST_K:,} clusters")
    landmarks, rows = choose_landmarks(data, _landmark_count(data))
    require_distinct(k or 1, len(rows))
    with one_library_thread():
        level, others, levels = _nested_levels(data, landmarks, rows, k)
    followed, certainty = Voters(landmarks, levels[0]).vote(data.table, data.coding, data.threads)
    # The table's rows set the numbers, and the landmarks follow.
    numbered = np.array([by_first_row(each) for each in np.hstack([levels[:, followed], levels])])
    labels, coarser, finer = numbered[:, : data.rows]
    return Communities(
        labels,
        {"k": int(labels.max()) + 1},
        coarser,
        finer,
        certainty,
        level.separation,
        level.persistence,
        level.resolution,
        level.score,
        others,
        recall(data, landmarks, rows, NEIGHBORS),
        Voters(landmarks, numbered[0, data.rows :].copy()),
    )


def refit(data: Data, k: int, resolution: float) -> Voters:
    """`k` clusters at about a known resolution, which is much quicker than to choose one."""
    landmarks, rows = choose_landmarks(data, _landmark_count(data))
    require_distinct(k, len(rows))
    if k == 1:
        return Voters(landmarks, np.zeros(len(rows), np.int32))
    neighbors, distances = _measured(data, landmarks, rows)
    rng = generator(data.seed, "levels")
    return Voters(landmarks, near_resolution(k, resolution, neighbors.graph(), distances, rng))


def _measured(data: Data, landmarks: Landmarks, rows: np.ndarray) -> tuple[Neighbors, Distances]:
    def distances(nodes: np.ndarray) -> np.ndarray:
        return landmarks.take(nodes).distances(data.table[rows[nodes]], data.coding)

    count = int(np.clip(len(rows) // 5, 2, NEIGHBORS))  # or a tiny table would be one clique
    nearest = landmarks.nearest(data.table, rows, data.coding, count + 1, data.threads)
    return nearest.without_self(), distances


def _nested_levels(
    data: Data, landmarks: Landmarks, rows: np.ndarray, k: int | None
) -> tuple[Level, tuple[OtherLevel, ...], np.ndarray]:
    """The chosen level, its rivals, and each landmark's cluster, coarser and finer cluster."""
    if len(rows) == 1:
        return Level(0.0, np.zeros(1, int), 0.0, 1.0, 0.0, 0.0), (), np.zeros((3, 1), int)
    neighbors, distances = _measured(data, landmarks, rows)
    graph, rng = neighbors.graph(), generator(data.seed, "levels")
    with data.workers(graph.nnz) as workers:
        levels = ladder(neighbors, graph, data.seed, workers)
    best = best_level(levels)
    assert best
    level, groups = exactly(k or best.k, levels, graph, distances, rng)
    coarser = coarser_than(groups, levels, graph, distances)
    finer = finer_than(groups, levels, graph, rng)
    return level, other_levels(k or best.k, levels), np.array([groups, coarser, finer])


def _landmark_count(data: Data) -> int:
    affordable = MOST_LANDMARKS if can_project(data) else affordable_pairs(data) ** 0.5
    return int(np.clip(affordable, _FEWEST_LANDMARKS, MOST_LANDMARKS))


def _most_rows(data: Data) -> int:
    if can_project(data):
        return study_rows(data, _PROJECTED_STUDY_ROWS)
    return study_rows(data, affordable_pairs(data, 1.0) / _landmark_count(data))


def cosine_if_unit_length(X: Any) -> tuple[Any, str]:
    """Rows of length 1 are directions, as a sentence encoder gives them."""
    table: Any = X if is_sparse(X) else as_array(X)
    if table.dtype.kind != "f" or table.ndim < 2 or table.shape[1] < 2:
        return X, "euclidean"
    with np.errstate(all="ignore"):
        squares = table.multiply(table).sum(axis=1) if is_sparse(X) else np.vecdot(table, table)
    is_unit = np.abs(np.sqrt(squares) - 1) < _UNIT_TOLERANCE
    return X, "cosine" if is_unit.all() else "euclidean"


METHOD = Method(
    title="Graph communities",
    family="density",
    citation="Waltman and van Eck (2013)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=_most_rows,
    metric=cosine_if_unit_length,
    is_for_wide_tables=True,
)
