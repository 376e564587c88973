"""PAM: the k rows, called medoids, that leave the other rows as near to one as swaps can."""

import math

from densweep.methods.partitioning.medoids import Medoids, as_partition, space_for_many_passes
from densweep.methods.partitioning.swaps import build, improve
from densweep.methods.shared.budget import affordable_pairs, study_rows
from densweep.methods.shared.checks import require_distinct
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Data, Method, Needs

_PASSES = 15  # over all pairs of rows, on a table without clear clusters


def fit(data: Data, k: int | None = None) -> Medoids:
    k = cluster_count(data, k)
    with data.workers(data.rows**2 // 100) as workers:
        space = space_for_many_passes(data, workers)
        start = build(space, k, workers)
        require_distinct(k, len(start))
        return as_partition(space, improve(space, start, workers), {"k": k})


METHOD = Method(
    title="PAM",
    family="partitioning",
    citation="Kaufman and Rousseeuw (1990); Schubert and Rousseeuw (2021)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=lambda data: study_rows(data, math.sqrt(affordable_pairs(data) / _PASSES)),
)
