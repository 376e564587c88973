"""A Gaussian mixture, by scikit-learn: each row belongs to every cluster by some share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from densweep.engine.memory import require_memory
from densweep.engine.settings import require_whole
from densweep.engine.workers import thread_count
from densweep.errors import InputError
from densweep.methods.partitioning.restarts import check_table, fit_each_start, one_library_thread
from densweep.methods.shared.budget import study_rows
from densweep.methods.shared.checks import require_number, require_one_of
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Clustering, Data, Method, Needs, by_first_row
from densweep.stats.setting.digits import rounded

_COVARIANCES = ["full", "tied", "diag", "spherical"]


@dataclass(frozen=True, eq=False, repr=False)
class Mixture(Clustering):
    memberships: np.ndarray  # rows x k shares; column c is cluster c
    undecided: int  # how many rows have no share of at least `decided_share`
    centers: np.ndarray  # a line for each column of `memberships`
    log_likelihood: float  # the mean over the rows, at the last round
    converged: bool


def fit(
    data: Data,
    k: int | None = None,
    covariance: str = "full",
    starts: int = 1,
    regularization: float | None = None,
    decided_share: float = 0.8,
) -> Mixture:
    """`regularization` is added to every variance, so that no cluster collapses onto a plane."""
    require_one_of(covariance, "covariance", _COVARIANCES)
    require_whole(starts, "starts", 1)
    require_number(decided_share, "decided_share", at_most=1)
    k = cluster_count(data, k)
    check_table(data.table, k)
    origin = data.table.mean(axis=0)
    table = data.table - origin  # some of scikit-learn's formulas lose digits far from the origin
    parameters = {
        "k": k,
        "covariance": covariance,
        "starts": int(starts),
        "regularization": _regularization(regularization, table),
        "decided_share": float(decided_share),
    }
    model, shares = _best_fit(data, table, parameters)
    components = shares.argmax(axis=1)
    labels = by_first_row(components)
    label_of = np.full(k, k)  # a component that is no row's best has no label, and comes last
    label_of[components] = labels
    order = np.argsort(label_of, kind="stable")
    undecided = np.count_nonzero(shares[np.arange(data.rows), components] < decided_share)
    return Mixture(
        labels,
        parameters,
        memberships=shares[:, order],
        undecided=int(undecided),
        centers=model.means_[order] + origin,
        log_likelihood=float(model.lower_bound_),
        converged=bool(model.converged_),
    )


def _regularization(given: float | None, centered: np.ndarray) -> float:
    """By default scikit-learn's 1e-6, unless the columns' units call for less or for more."""
    if given is not None:
        require_number(given, "regularization")
        return float(given)
    variances = centered.var(axis=0)
    harmless = 1e-6 * variances[variances > 0].min(initial=1.0)
    above_rounding = max(1e-13 * variances.max(), 1e-300)
    return rounded(max(harmless, above_rounding), 1)


def _best_fit(data: Data, table: np.ndarray, parameters: dict[str, Any]) -> tuple[Any, np.ndarray]:
    """The likeliest model, and the rows' shares in its components."""
    k, covariance, starts = parameters["k"], parameters["covariance"], parameters["starts"]
    matrices = {"full": k, "tied": 1}.get(covariance, 0) * data.width**2
    for_a_start = 4 * table.nbytes + 48 * data.rows * k
    needed = min(starts, thread_count(data.threads)) * for_a_start + 32 * matrices * starts
    require_memory(needed, f"a mixture of {k:,} on {data.rows:,} x {data.width:,} values")

    from sklearn.mixture import GaussianMixture

    settings = {"covariance_type": covariance, "reg_covar": parameters["regularization"]}
    fitted = table if data.rows > 1 else table[[0, 0]]  # scikit-learn wants two rows

    def fit_one(rng: np.random.RandomState) -> Any:
        try:
            return GaussianMixture(k, random_state=rng, **settings).fit(fitted)
        except ValueError as error:
            raise InputError(
                "a cluster's covariance is singular; scale the columns, or raise regularization "
                f"above {parameters['regularization']:g}"
            ) from error

    with one_library_thread():
        models = fit_each_start(data, k, starts, fit_one)
        model = max(models, key=lambda model: model.lower_bound_)
        return model, model.predict_proba(table)


METHOD = Method(
    title="Gaussian mixture",
    family="partitioning",
    citation="Dempster, Laird and Rubin (1977)",
    fit=fit,
    needs=Needs.EUCLIDEAN,
    most_rows=lambda data: study_rows(data, 1e6 / (10 + data.width + data.width**2 / 100)),
)
