"""Two rings, on which k-means and DBSCAN each win by the criterion that they were built for."""

import math
import warnings
from typing import Any, TypedDict

import numpy as np

from densweep.engine.distances.matrix import distance_matrix, index_from_matrix
from densweep.engine.linking.index import derive_hierarchy
from densweep.engine.metrics import euclidean
from densweep.engine.workers import Workers
from densweep.lesson.stream import INNER_RING, KMEANS_START, OUTER_RING, stream
from densweep.lesson.subscribers import bell
from densweep.methods.shared.criteria import distances_to_means, longest_link
from densweep.stats.overlap import cluster_sizes

EPS, MIN_PTS = 0.6, 4
SETTING = {"eps": EPS, "min_pts": MIN_PTS}
RING_COUNT = 2
_ROUNDS = 60


class Rings(TypedDict):
    scores: dict[str, Any]  # as lesson.json has them
    points: list[list[float]]
    ring: list[int]
    labels: dict[str, list[int]]  # by method


def ring_experiment(seed: int) -> Rings:
    inner, outer = _ring(120, 1.0, seed + INNER_RING), _ring(240, 3.2, seed + OUTER_RING)
    points = np.array(inner + outer)
    matrix = distance_matrix(euclidean(points))
    with Workers(1, 0) as workers:
        index = index_from_matrix(matrix, MIN_PTS - 1, workers)
        dbscan = derive_hierarchy(index, MIN_PTS, workers).labels(EPS)
    kmeans = _kmeans(points, seed)
    scores = {
        "kmeans": _criteria(points, matrix, kmeans),
        "dbscan": _criteria(points, matrix, dbscan) | {"noise": int(sum(dbscan < 0))},
    }
    with_first_row = [(labels == labels[0]) & (labels >= 0) for labels in (kmeans, dbscan)]
    return {
        "scores": {
            "rows": len(points),
            **scores,
            "disagreements": int(sum(np.not_equal(*with_first_row))),
        },
        "points": points.tolist(),
        "ring": [0] * len(inner) + [1] * len(outer),
        "labels": {"kmeans": kmeans.tolist(), "dbscan": dbscan.tolist()},
    }


def _ring(size: int, radius: float, seed: int) -> list[tuple[float, float]]:
    points, draws = [], stream(seed)
    for _ in range(size):
        angle, reach = next(draws) * 2 * math.pi, radius + bell(draws) * 0.30
        points.append((reach * math.cos(angle), reach * math.sin(angle)))
    return points


def _kmeans(points: np.ndarray, seed: int) -> np.ndarray:
    from scipy.cluster.vq import kmeans2  # here, because the Snakefile imports this module

    draws = stream(seed + KMEANS_START)
    starts = points[[int(next(draws) * len(points)) for _ in range(RING_COUNT)]]
    with warnings.catch_warnings(action="ignore"):  # two equal starts leave one empty for a round
        return kmeans2(points, starts, iter=_ROUNDS, minit="matrix")[1]


def _criteria(points: np.ndarray, matrix: np.ndarray, labels: np.ndarray) -> dict[str, Any]:
    return {
        "sizes": cluster_sizes(labels).tolist(),
        "distance_to_means": float(distances_to_means(points, labels).sum()),
        "longest_link": longest_link(matrix, labels),
    }
