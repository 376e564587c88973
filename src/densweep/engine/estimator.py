"""`densweep.DBSCAN`: scikit-learn's estimator on this engine, with `predict`."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, _safe_indexing, check_array
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from densweep.engine.coding import Coding
from densweep.engine.linking.graph import cluster_distances, label_by_distances
from densweep.engine.metrics import Metric
from densweep.engine.single import cluster_once, label_new_rows
from densweep.engine.workers import available_threads
from densweep.errors import InputError

# Ten weights of 0.1 must count as 1, in whichever order they are added.
_WEIGHT_TOLERANCE = 1e-13


class DBSCAN(ClusterMixin, BaseEstimator):
    """DBSCAN (Ester, Kriegel, Sander and Xu, 1996), with the labels of `sklearn.cluster.DBSCAN`.

    Args:
        eps: The radius of a neighbourhood, which is `distance <= eps`.
        min_samples: The weight in a core row's neighbourhood, the row's own included.
        metric: Any of `densweep.sweep`, or scikit-learn's name for it.
        metric_params: For `minkowski`, the exponent `p` and the column weights `w`.
        algorithm: Accepted and ignored: every one of scikit-learn's gives these labels.
        leaf_size: Accepted and ignored.
        p: The exponent of `minkowski`; 2 if not given.
        n_jobs: Threads. None and -1 use every available core, -2 all but one.

    Attributes:
        labels_: Each row's cluster, or -1 for noise.
        core_sample_indices_: The core rows.
        components_: A copy of the core rows.
    """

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
        extra = self.metric_params or {}
        if unknown := sorted(set(extra) - ({"p", "w"} if self.metric == "minkowski" else set())):
            raise InputError(f"the {self.metric} metric takes no parameter {unknown[0]!r}")
        self._coding = Coding(Metric.named(self.metric, extra.get("p", self.p)))
        self._eps = float(self.eps)
        X, table = self._read(X, reset=True)
        weights = _checked_weights(sample_weight, table)
        enough = self.min_samples * (1 - _WEIGHT_TOLERANCE)
        if self._coding.metric.name == "precomputed":
            labels, is_core = cluster_distances(table, self._eps, enough, weights)
        else:
            points = self._coding.points(table)
            labels, is_core = cluster_once(points, self._eps, enough, weights, self._threads())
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
        _, table = self._read(X, reset=False)
        core_labels = self.labels_[self.core_sample_indices_]
        if self._coding.metric.name == "precomputed":
            return label_by_distances(table[:, self.core_sample_indices_], core_labels, self._eps)
        points = self._coding.stacked(table, self._cores)
        return label_new_rows(points, core_labels, self._eps, self._threads()).astype(np.intp)

    def _read(self, X: Any, reset: bool) -> tuple[Any, Any]:
        """X as scikit-learn would keep it, and as the engine needs it."""
        metric = self._coding.metric.name
        if metric in ("jaccard", "matching", "gower") and not sparse.issparse(X):
            table = self._coding.fit(X) if reset else self._coding.apply(X)
            if self._coding.items is not None:
                return list(X), table
            named = X if hasattr(X, "columns") else table
            validate_data(self, named, reset=reset, skip_check_array=True)
            return X if hasattr(X, "columns") else np.asarray(X), table
        names = getattr(X, "columns", None)
        X = validate_data(self, X, reset=reset, accept_sparse="csr", ensure_all_finite=False)
        if metric == "precomputed" and sparse.issparse(X):
            return X, check_array(X, accept_sparse="csr")
        table = self._coding.fit(X, names) if reset else self._coding.apply(X, names)
        return X, self._weigh_columns(table)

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


def _checked_weights(sample_weight: Any, table: Any) -> np.ndarray:
    weights = _check_sample_weight(sample_weight, table, dtype=np.float64)
    for row in np.flatnonzero(weights < 0)[:1]:
        raise InputError(f"sample_weight cannot be negative, but is {weights[row]} in row {row}")
    return weights
