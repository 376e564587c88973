"""k-means, by scikit-learn: the k centres with the least sum of squared distances that it finds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from densweep.engine.memory import require_memory
from densweep.engine.sampling import some_rows
from densweep.engine.settings import require_whole
from densweep.engine.workers import thread_count
from densweep.errors import InputError
from densweep.methods.partitioning.restarts import check_table, fit_each_start, trials_per_center
from densweep.methods.shared.budget import study_rows
from densweep.methods.shared.checks import require_moderate
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Clustering, Data, Method, Needs, by_first_row
from densweep.stats.overlap import adjusted_rand

_STARTS = 10
_COMPARED_ROWS = 5000


@dataclass(frozen=True, eq=False, repr=False)
class Means(Clustering):
    centers: np.ndarray  # a line for each cluster
    cost: float  # the sum of squared distances from the rows to their centres
    start_costs: np.ndarray  # the cost at which each start ended
    start_agreements: np.ndarray  # each start's adjusted Rand index with the best one


def fit(data: Data, k: int | None = None, starts: int | None = None, init: Any = None) -> Means:
    """From `starts` seeded starts, or from `init` alone: a list of row numbers, or of centres."""
    if starts is None:
        starts = _STARTS if init is None else 1
    require_whole(starts, "starts", 1)
    centers = None if init is None else _chosen_centers(init, data.table)
    k = cluster_count(data, len(centers) if k is None and centers is not None else k)
    parameters: dict[str, Any] = {"k": k, "starts": int(starts)}
    if centers is not None:
        if (k, starts) != (len(centers), 1):
            raise InputError(f"init is 1 start with {len(centers)} centres, but {k=} and {starts=}")
        parameters["init"] = np.asarray(init).tolist()
    return _best_of(_fit_models(data, k, starts, centers), parameters)


def _chosen_centers(init: Any, table: np.ndarray) -> np.ndarray:
    rows, width = table.shape
    try:
        given = np.asarray(init)
    except ValueError:
        raise InputError("the centres in init differ in length") from None
    if not given.size:
        raise InputError("init is empty")
    if given.ndim == 1 and given.dtype.kind in "iu":
        for row in given[(given < 0) | (given >= rows)][:1]:
            raise InputError(f"init names row {row}, but the rows count from 0 to {rows - 1}")
        return table[given]
    if given.shape[1:] != (width,) or given.dtype.kind not in "iuf" or not np.isfinite(given).all():
        raise InputError(f"init must list row numbers, or centres of {width} finite numbers each")
    centers = given.astype(np.float64)
    require_moderate(np.abs(centers).max(), "centres in init")
    return centers


def _fit_models(data: Data, k: int, starts: int, centers: np.ndarray | None) -> list[Any]:
    check_table(data.table, k)
    for_a_start = 2 * data.table.nbytes + 8 * data.rows * (4 + 2 * trials_per_center(k))
    needed = min(starts, thread_count(data.threads)) * for_a_start + 4 * data.rows * starts
    require_memory(needed, f"k-means from {starts:,} starts on {data.rows:,} rows")

    from sklearn.cluster import KMeans

    def fit_one(rng: np.random.RandomState) -> Any:
        init = "k-means++" if centers is None else centers
        return KMeans(k, init=init, n_init=1, random_state=rng).fit(data.table)

    return fit_each_start(data, k, starts, fit_one)


def _best_of(models: list[Any], parameters: dict[str, Any]) -> Means:
    costs = np.array([model.inertia_ for model in models])
    best = models[costs.argmin()]
    labels = by_first_row(best.labels_)
    if labels.max() + 1 < parameters["k"]:
        raise InputError(
            f"k is {parameters['k']}, but k-means can tell only {labels.max() + 1} groups of rows "
            "apart; the others differ by too little, beside the table's largest values"
        )
    centers = np.empty_like(best.cluster_centers_)
    label_of = np.empty(len(centers), np.intp)
    label_of[best.labels_] = labels
    centers[label_of] = best.cluster_centers_
    rows = some_rows(len(labels), _COMPARED_ROWS)
    agreements = np.array([adjusted_rand(model.labels_[rows], labels[rows]) for model in models])
    return Means(labels, parameters, centers, float(best.inertia_), costs, agreements)


METHOD = Method(
    title="k-means",
    family="partitioning",
    citation="Lloyd (1982); Arthur and Vassilvitskii (2007)",
    fit=fit,
    needs=Needs.EUCLIDEAN,
    most_rows=lambda data: study_rows(data, 1e6 / (data.width + 1)),
)
