"""The change of axes after which `seuclidean` and `mahalanobis` are the Euclidean distance."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from densweep.errors import InputError

# Shares of the largest eigenvalue.
_VANISHING, _CLEARLY_NEGATIVE = 1e-13, -1e-6


class Whitening(NamedTuple):
    center: np.ndarray  # taken off first, so that rows far from the origin keep their digits
    factors: np.ndarray  # one for each column, or a matrix

    def apply(self, table: np.ndarray) -> np.ndarray:
        centered = np.subtract(table, self.center, order="C")
        if self.factors.ndim == 1:
            return centered * self.factors
        # Unlike a BLAS product, this gives a row the same floats whichever rows are beside it.
        return np.einsum("ij,jk->ik", centered, np.ascontiguousarray(self.factors))


def fit_whitening(table: np.ndarray, metric: str, given: Mapping[str, Any]) -> Whitening:
    """Without `V` or `VI`, from the table's variances or covariances, as in SciPy's `pdist`."""
    from threadpoolctl import threadpool_limits

    center = np.quantile(table, 0.5, axis=0, method="lower")
    fit = _inverse_deviations if metric == "seuclidean" else _inverse_covariance_root
    with threadpool_limits(1, "blas"):  # threads would change the rounding
        return Whitening(center, fit(table - center, given))


def _inverse_deviations(table: np.ndarray, given: Mapping[str, Any]) -> np.ndarray:
    if given.get("V") is None:
        unit = _or_one(np.abs(table).max(axis=0))  # keeps the squares from overflowing
        return 1 / _or_one((table / unit).std(axis=0, ddof=min(len(table) - 1, 1)) * unit)
    variances = _checked(given, "V", table.shape[1:])
    if variances.min() <= 0:
        raise InputError(f"the variances in V must be positive, but one is {variances.min()}")
    return 1 / np.sqrt(variances)


def _inverse_covariance_root(table: np.ndarray, given: Mapping[str, Any]) -> np.ndarray:
    rows, width = table.shape
    for name, power in ("VI", 1), ("V", -1):
        if given.get(name) is not None:
            return _root(_checked(given, name, (width, width)), power, name)
    if rows <= width:
        raise InputError(
            "the mahalanobis metric needs more rows than columns to estimate their covariances, "
            f"but the table has {rows} rows and {width} columns"
        )
    unit = _or_one(np.abs(table).max(axis=0))
    return _root(np.atleast_2d(np.cov((table / unit).T)), -1, "the covariance") / unit[:, None]


def _root(matrix: np.ndarray, power: int, name: str) -> np.ndarray:
    """A matrix R for which R R' is `matrix` to the `power`. A flat direction counts for nothing."""
    scale = _or_one(np.sqrt(np.abs(matrix.diagonal())))
    values, axes = np.linalg.eigh((matrix + matrix.T) / 2 / np.outer(scale, scale))
    if values[0] < _CLEARLY_NEGATIVE * values[-1]:
        raise InputError(f"{name} gives some squared distances below 0: it must be semidefinite")
    is_kept = values > _VANISHING * values[-1]
    return scale[:, None] ** power * axes * is_kept * np.where(is_kept, values, 1) ** (power / 2)


def _checked(given: Mapping[str, Any], name: str, shape: tuple[int, ...]) -> np.ndarray:
    problem = InputError(f"{name} must be an array of finite numbers with shape {shape}")
    try:
        values = np.asarray(given[name], np.float64)
    except (TypeError, ValueError):
        raise problem from None
    if values.shape != shape or not np.isfinite(values).all():
        raise problem
    return values


def _or_one(scale: np.ndarray) -> np.ndarray:
    """A constant column has no scale, and is left as it is."""
    return np.where(scale > 0, scale, 1.0)
