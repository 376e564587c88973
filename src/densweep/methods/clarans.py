"""CLARANS: from several random starts, swap in random rows until many in a row bring no gain.

Each candidate is weighed against every medoid at once, as in Schubert and Rousseeuw (2021).
"""

from itertools import cycle

import numpy as np

from densweep.engine.compiling.lanes import WIDTH
from densweep.engine.pairs import Space
from densweep.engine.settings import require_whole
from densweep.engine.workers import Workers
from densweep.methods.partitioning.medoids import (
    Medoids,
    Nearest,
    as_partition,
    filled_up,
    nearest_medoids,
    plain_space,
    space_for_many_passes,
    swap_medoid,
)
from densweep.methods.partitioning.swaps import Account, recount
from densweep.methods.shared.budget import affordable_pairs, study_rows
from densweep.methods.shared.checks import require_distinct
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Data, Method, Needs

_LEAST_PATIENCE, _MOST_PATIENCE = 500, 5000  # by default; the cap keeps time linear in the rows
_BATCH = 4 * WIDTH  # candidates that are weighed in one pass over the rows
_USUAL_CANDIDATES = 12 * _MOST_PATIENCE  # in all, with the defaults


def fit(data: Data, k: int | None = None, starts: int = 2, patience: int | None = None) -> Medoids:
    """`starts` is the paper's numlocal, and `patience` its maxneighbor, counted in rows."""
    require_whole(starts, "starts", 1)
    if patience is None:
        patience = min(max(data.rows // 20, _LEAST_PATIENCE), _MOST_PATIENCE)
    require_whole(patience, "patience", 1)
    k, patience = cluster_count(data, k), min(int(patience), data.rows)
    space, rng = plain_space(data), np.random.default_rng(data.seed)
    # Once shuffled, rows that lie side by side in memory are a random batch of candidates.
    order = rng.permutation(data.rows)
    with data.workers(data.rows * patience // 100) as workers:
        shuffled = space_for_many_passes(data.take(order), workers)
        ends = workers.map(
            "Searching for medoids",
            lambda own_rng: _search(shuffled, k, patience, own_rng, workers),
            rng.spawn(starts),
        )
    medoids, _ = min(ends, key=lambda end: end[1])
    return as_partition(
        space, order[medoids], {"k": k, "starts": int(starts), "patience": patience}
    )


def _search(
    space: Space, k: int, patience: int, rng: np.random.Generator, workers: Workers
) -> tuple[np.ndarray, float]:
    """The medoids at which one search ends, and their total distance."""
    medoids = filled_up(space, rng.integers(space.rows, size=1), k, rng)
    require_distinct(k, len(medoids))
    nearest, nothing = nearest_medoids(space, medoids), Nearest.zeros(space.rows)
    rows, total, failures = np.arange(space.rows), nearest.first.sum(), 0
    batches = cycle(rng.permutation(rows[::_BATCH]).tolist())
    while failures < patience and not workers.cancelled[0]:
        start = next(batches)
        stop = min(start + _BATCH, space.rows)
        failures += stop - start
        account = Account.empty(k, stop - start, start)
        recount(space, account, start, stop, rows, nothing, nearest)
        if swap := account.best_swap(space.rows, total):
            swap_medoid(space, medoids, nearest, *swap)
            # Only a measured gain counts, so that rounding cannot keep the search going.
            if (reached := nearest.first.sum()) < total:
                total, failures = reached, 0
    return medoids, total


METHOD = Method(
    title="CLARANS",
    family="partitioning",
    citation="Ng and Han (2002)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=lambda data: study_rows(data, affordable_pairs(data) / _USUAL_CANDIDATES),
)
