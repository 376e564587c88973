"""Fit a mixture of Student distributions by EM (Peel and McLachlan, 2000).

Their heavy tails let a component keep its outliers, where a Gaussian would need another for them.
Each step is one matrix product with the rows' powers: 1, the columns, and their products.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

UNCORRELATED = ("spherical", "diagonal")
SHAPES = (*UNCORRELATED, "tied", "proportional", "full")
FREEDOM = 10.0  # the degrees of freedom of every component
_SETTLED = 3e-4  # a smaller gain in a row's mean log likelihood ends the fit
_LEAST_LOG_SHARE = -60.0  # spares the processor subnormal numbers


class Components(NamedTuple):
    weights: np.ndarray
    centers: np.ndarray
    scatters: np.ndarray  # a matrix for each

    def log_peaks(self) -> np.ndarray:
        """The log of each component's weighted density at its centre."""
        width = self.centers.shape[1]
        scale = gammaln((FREEDOM + width) / 2) - gammaln(FREEDOM / 2)
        scale -= width / 2 * np.log(FREEDOM * np.pi)
        return np.log(self.weights) + scale - np.linalg.slogdet(self.scatters)[1] / 2


@dataclass(frozen=True, eq=False)
class Fit:
    shape: str
    components: Components
    shares: np.ndarray  # components x rows
    log_likelihood: float

    @property
    def count(self) -> int:
        return len(self.shares)

    @property
    def labels(self) -> np.ndarray:
        return self.shares.argmax(axis=0)

    @property
    def free_parameters(self) -> int:
        count, width = self.components.centers.shape
        matrix = width * (width + 1) // 2
        scatters = count, count * width, matrix, matrix + count - 1, count * matrix
        return count * (width + 1) - 1 + scatters[SHAPES.index(self.shape)]

    @property
    def bic(self) -> float:
        """The log likelihood less Schwarz's penalty: higher is better."""
        return self.log_likelihood - self.free_parameters / 2 * np.log(self.shares.shape[1])


class Powers:
    """Rows, each taken as a small cloud with the covariance `blur`, so that ties attract no fit."""

    def __init__(self, points: np.ndarray, blur: np.ndarray) -> None:
        self.rows, self.width = points.shape
        self._first, self._second = first, second = np.triu_indices(self.width)
        self._repeats = np.where(first == second, 1.0, 2.0)
        products = points.T[first] * points.T[second] + blur[first, second, None]
        self._powers = np.vstack([np.ones(self.rows), points.T, products])

    def moments(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each line of weights: the mean, and the sum of squares about it."""
        sums = weights @ self._powers.T
        centers = sums[:, 1 : self.width + 1] / sums[:, :1]
        squares = np.empty((len(sums), self.width, self.width))
        products = sums[:, self.width + 1 :]
        squares[:, self._first, self._second] = squares[:, self._second, self._first] = products
        return centers, squares - sums[:, :1, None] * centers[:, :, None] * centers[:, None]

    def squared_distances(self, components: Components) -> np.ndarray:
        """Mahalanobis's, from each component to each row."""
        precisions = np.linalg.inv(components.scatters)
        pulls = np.einsum("kij,kj->ki", precisions, components.centers)
        constants = np.einsum("ki,ki->k", pulls, components.centers)[:, None]
        quadratic = precisions[:, self._first, self._second] * self._repeats
        return np.hstack([constants, -2 * pulls, quadratic]) @ self._powers


def fit_mixture(powers: Powers, shape: str, shares: np.ndarray, rounds: int) -> Fit:
    """From the given shares. A component that runs out of rows is dropped."""
    weights, before = shares, -np.inf
    for _ in range(rounds):
        sizes = shares.sum(axis=1, dtype=np.float64)
        kept = sizes > 0.5
        centers, squares = powers.moments(weights[kept].astype(np.float64))
        sizes = sizes[kept]
        components = Components(sizes / sizes.sum(), centers, _scatters(shape, squares, sizes))
        shares, closeness, likelihood = expect(powers, components)
        weights = shares * closeness
        if abs(likelihood - before) < _SETTLED * powers.rows:
            break
        before = likelihood
    return Fit(shape, components, shares, likelihood)


def expect(powers: Powers, components: Components) -> tuple[np.ndarray, np.ndarray, float]:
    """The rows' shares in each component, their pull on it, and the log likelihood."""
    stretch = np.clip(powers.squared_distances(components), 0, 1e30).astype(np.float32)
    stretch += FREEDOM
    stretch /= FREEDOM
    logs = np.log(stretch)
    logs *= -(FREEDOM + powers.width) / 2
    logs += components.log_peaks().astype(np.float32)[:, None]
    highest = logs.max(axis=0)
    logs -= highest
    shares = np.exp(np.maximum(logs, _LEAST_LOG_SHARE, out=logs), out=logs)
    totals = shares.sum(axis=0)
    shares /= totals
    likelihood = float((highest + np.log(totals)).sum(dtype=np.float64))
    return shares, (1 + powers.width / FREEDOM) / stretch, likelihood


def _scatters(shape: str, squares: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each is drawn towards the next simpler shape, as if by a few more rows."""
    width, sizes = squares.shape[1], sizes[:, None, None]
    identity, pooled = np.eye(width), squares.sum(axis=0) / sizes.sum()
    if shape == "tied":
        return np.broadcast_to(pooled, squares.shape)
    if shape == "spherical":
        pooled = identity * np.trace(pooled) / width
    elif shape == "diagonal":
        pooled = identity * pooled
    spreads = np.einsum("kij,ij->k", squares, np.linalg.inv(pooled))[:, None, None] / width
    scaled = pooled * (spreads + 1) / (sizes + 1)
    if shape in ("spherical", "proportional"):
        return scaled
    own, extra_rows = (squares * identity, 2) if shape == "diagonal" else (squares, width)
    return (own + extra_rows * scaled) / (sizes + extra_rows)
