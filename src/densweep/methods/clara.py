"""CLARA: PAM on several samples, keeping the medoids that suit the whole table best."""

import numpy as np

from densweep.engine.pairs import space_of
from densweep.engine.settings import require_whole
from densweep.engine.source import take
from densweep.methods.partitioning.medoids import (
    Medoids,
    as_partition,
    filled_up,
    nearest_medoids,
    plain_space,
)
from densweep.methods.partitioning.swaps import build, improve
from densweep.methods.shared.budget import affordable_pairs, study_rows
from densweep.methods.shared.checks import require_distinct
from densweep.methods.shared.cluster_count import MOST_TRIED, cluster_count
from densweep.methods.shared.method import Data, Method, Needs

_SAMPLES = 5


def fit(
    data: Data, k: int | None = None, samples: int = _SAMPLES, sample_rows: int | None = None
) -> Medoids:
    require_whole(samples, "samples", 1)
    k = cluster_count(data, k)
    sample_rows = 200 + 4 * k if sample_rows is None else sample_rows
    require_whole(sample_rows, "sample_rows", k)
    sample_rows = min(int(sample_rows), data.rows)
    samples = int(samples) if sample_rows < data.rows else 1

    space, rng = plain_space(data), np.random.default_rng(data.seed)
    best, least = np.empty(0, np.int64), np.inf
    for _ in range(samples):
        found = _medoids_among(data, _draw(data.rows, sample_rows, best, rng), k)
        medoids = filled_up(space, found, k, rng)  # the sample may have had too few distinct rows
        require_distinct(k, len(medoids))
        if (total := nearest_medoids(space, medoids).first.sum()) < least:
            best, least = medoids, total
    return as_partition(space, best, {"k": k, "samples": samples, "sample_rows": sample_rows})


def _draw(rows: int, size: int, kept: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """`size` row numbers, ascending, with `kept` among them."""
    drawn = rng.choice(rows, size, replace=False)
    others = drawn[~np.isin(drawn, kept)]
    return np.sort(np.concatenate([kept, others])[:size])


def _medoids_among(data: Data, rows: np.ndarray, k: int) -> np.ndarray:
    sample = space_of(take(data.source, rows))
    with data.workers(len(rows) ** 2 // 100) as workers:
        return rows[improve(sample, build(sample, k, workers), workers)]


METHOD = Method(
    title="CLARA",
    family="partitioning",
    citation="Kaufman and Rousseeuw (1990)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=lambda data: study_rows(data, affordable_pairs(data) / (3 * _SAMPLES * MOST_TRIED)),
)
