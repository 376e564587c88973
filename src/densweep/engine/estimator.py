"""`densweep.DBSCAN`: scikit-learn's estimator on this engine, with `predict`; and `dbscan`."""

from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, _safe_indexing, check_array
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from densweep.engine.coding import Coding
from densweep.engine.coordinates import latitude_first
from densweep.engine.distances.sparse import both_ways, radius_graph
from densweep.engine.inputs.arrays import column_names, native, stays_sparse
from densweep.engine.inputs.frames import take_columns
from densweep.engine.labelling import Labelling, fit_dbscan, predict_dbscan
from densweep.engine.metrics import SPHERICAL, Metric, checked_parameters
from densweep.engine.source import joint_source, search_source
from densweep.engine.workers import available_threads
from densweep.errors import InputError


class DBSCAN(ClusterMixin, BaseEstimator):
    """DBSCAN (Ester, Kriegel, Sander and Xu, 1996), in place of `sklearn.cluster.DBSCAN`.

    The labels equal scikit-learn's on a SciPy distance matrix. Where a distance is within rounding
    of eps, scikit-learn's own searches and ARM builds can decide otherwise.

    Args:
        eps: The radius of a neighbourhood, which is `distance <= eps`.
        min_samples: The weight in a core row's neighbourhood, the row's own included.
        metric: Any of `densweep.sweep`, or scikit-learn's name for it.
        metric_params: For `minkowski`, the exponent `p` and the column weights `w`. For
            `seuclidean` and `mahalanobis`, as in `densweep.sweep`.
        algorithm: Accepted and ignored.
        leaf_size: Accepted and ignored.
        p: The exponent of `minkowski`; 2 if not given.
        n_jobs: Threads. None and -1 use every available core, -2 all but one.

    Attributes:
        labels_: Each row's cluster, or -1 for noise.
        core_sample_indices_: The core rows.
        components_: A copy of the core rows.

    Example:
        >>> import densweep
        >>> model = densweep.DBSCAN(eps=1.5, min_samples=2).fit([[0], [1], [7], [8], [20]])
        >>> model.labels_.tolist()
        [0, 0, 1, 1, -1]
        >>> model.predict([[9], [14]]).tolist()
        [1, -1]
    """

    # A model that was pickled without these takes its first column as the latitude, by any name.
    _goes_by_names = False
    _latitude_first: list[int] | None = None

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "eps": [Interval(Real, 0.0, None, closed="neither")],
        "min_samples": [Interval(Integral, 1, None, closed="left")],
        "metric_params": [dict, None],
        "algorithm": [StrOptions({"auto", "ball_tree", "kd_tree", "brute"})],
        "leaf_size": [Interval(Integral, 1, None, closed="left")],
        "p": [Real, None],
        "n_jobs": [Integral, None],
    }

    def __init__(
        self,
        eps: float = 0.5,
        *,
        min_samples: int = 5,
        metric: str = "euclidean",
        metric_params: dict[str, Any] | None = None,
        algorithm: str = "auto",
        leaf_size: int = 30,
        p: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric
        self.metric_params = metric_params
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.p = p
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Cluster the rows. A row of weight 2 counts as two rows; weights may be fractions."""
        self._validate_params()
        self._coding = Coding(
            Metric.named(self.metric, (self.metric_params or {}).get("p", self.p))
        )
        also = ("p", "w") if self.metric == "minkowski" else ()
        checked_parameters(self.metric, self.metric_params, also)
        self._eps = float(self.eps)
        self._goes_by_names, self._latitude_first = self.metric in SPHERICAL, None
        X, table = self._read(native(X), reset=True)
        weights = _checked_weights(sample_weight, table)
        if self._is_sparse(table):
            source = both_ways(self._radius_graph(table, None))
        else:
            source = search_source(table, self._coding)
        labels, is_core = fit_dbscan(source, self._eps, self.min_samples, weights, self._threads())
        self.labels_ = labels.astype(np.intp)
        self.core_sample_indices_ = cores = np.flatnonzero(is_core)
        self.components_ = (
            X.take(cores, axis=0) if type(X) is np.ndarray else _safe_indexing(X, cores)
        )
        self._cores = self.components_ if table is X else table[cores]
        return self

    def fit_predict(self, X: Any, y: None = None, sample_weight: Any = None) -> np.ndarray:
        return self.fit(X, sample_weight=sample_weight).labels_

    def predict(self, X: Any) -> np.ndarray:
        """The lowest-numbered cluster with a core row within eps of each row, else -1.

        For `precomputed`, X holds the distances from the new rows to the training rows.
        """
        check_is_fitted(self, "labels_")
        _, table = self._read(native(X), reset=False)
        cores = self.core_sample_indices_
        if self._is_sparse(table) or self._is_sparse(self._cores):
            joint = self._radius_graph(table, self._cores)
        else:
            joint = joint_source(table, self._cores, self._coding, cores)
        fitted = Labelling(self.labels_[cores], np.ones(len(cores), np.bool_))
        labels, _ = predict_dbscan(joint, fitted, self._eps, threads=self._threads())
        return labels.astype(np.intp)

    def _read(self, X: Any, reset: bool) -> tuple[Any, Any]:
        """X as scikit-learn would keep it, and as the engine needs it."""
        metric, names = self._coding.metric.name, column_names(X)
        fit = partial(self._coding.fit, metric_params=self.metric_params)
        code = fit if reset else self._coding.apply
        if self._goes_by_names and (positions := latitude_first(names)):
            if reset:
                validate_data(self, X, skip_check_array=True)
                self._latitude_first = positions
            return np.asarray(X), code(take_columns(X, positions))
        if metric in ("jaccard", "matching", "gower") and not sparse.issparse(X):
            table = code(X)
            if self._coding.items is not None:
                return list(X), table
            validate_data(self, X if names else table, reset=reset, skip_check_array=True)
            return X if names else np.asarray(X), table
        X = validate_data(self, X, reset=reset, accept_sparse="csr", ensure_all_finite=False)
        if metric == "precomputed" and sparse.issparse(X):
            return X, check_array(X, accept_sparse="csr")
        if stays_sparse(X, metric) and "w" not in (self.metric_params or {}):
            return X, X
        if self._latitude_first:  # rows without names have the columns that `fit` saw
            return X, code(X[:, self._latitude_first])
        return X, self._weigh_columns(code(X, names or None))

    def _is_sparse(self, table: Any) -> bool:
        return sparse.issparse(table) and self._coding.metric.name != "precomputed"

    def _radius_graph(self, rows: Any, others: Any | None) -> Any:
        return radius_graph(rows, others, self._coding.metric.name, self._eps, self._threads())

    def _weigh_columns(self, table: np.ndarray) -> np.ndarray:
        extra = self.metric_params or {}
        if extra.get("w") is None:
            return table
        weights = np.asarray(extra["w"], np.float64)
        if weights.shape != table.shape[1:] or not ((weights >= 0) & np.isfinite(weights)).all():
            raise InputError(f"w needs {table.shape[1]} finite weights, none of them negative")
        return table * np.where(weights > 0, weights ** (1 / self._coding.metric.p), 0.0)

    def _threads(self) -> int | None:
        if self.n_jobs == 0:
            raise InputError("n_jobs cannot be 0")
        if self.n_jobs is None or self.n_jobs > 0:
            return self.n_jobs
        return max(1, available_threads() + 1 + self.n_jobs)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.allow_nan = self.metric == "gower"
        tags.input_tags.sparse = True
        return tags


def dbscan(
    X: Any,
    eps: float = 0.5,
    *,
    min_samples: int = 5,
    metric: str = "minkowski",
    metric_params: dict[str, Any] | None = None,
    algorithm: str = "auto",
    leaf_size: int = 30,
    p: float | None = 2,
    sample_weight: Any = None,
    n_jobs: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Run DBSCAN at one setting, in place of `sklearn.cluster.dbscan`.

    Args:
        X: An array or data frame, used as given, without scaling; as for `densweep.sweep`.
        eps: The radius of a neighbourhood, which is `distance <= eps`.
        min_samples: The weight in a core row's neighbourhood, the row's own included.
        sample_weight: A weight for each row; 1 if not given.
        metric, metric_params, algorithm, leaf_size, p, n_jobs: As for `densweep.DBSCAN`.

    Returns:
        The positions of the core rows, and each row's cluster or -1 for noise.

    Example:
        >>> import densweep
        >>> cores, labels = densweep.dbscan([[0], [1], [2], [9]], eps=1, min_samples=3)
        >>> cores.tolist(), labels.tolist()
        ([1], [0, 0, 0, -1])
    """
    model = DBSCAN(
        eps,
        min_samples=min_samples,
        metric=metric,
        metric_params=metric_params,
        algorithm=algorithm,
        leaf_size=leaf_size,
        p=p,
        n_jobs=n_jobs,
    ).fit(X, sample_weight=sample_weight)
    return model.core_sample_indices_, model.labels_


def _checked_weights(sample_weight: Any, table: Any) -> np.ndarray:
    weights = _check_sample_weight(sample_weight, table, dtype=np.float64)
    for row in np.flatnonzero(weights < 0)[:1]:
        raise InputError(f"sample_weight cannot be negative, but is {weights[row]} in row {row}")
    return weights
