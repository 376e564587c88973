"""`densweep.sweep`: DBSCAN at every pair of eps and MinPts, from one search."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from densweep.engine.hierarchy import Counts, Hierarchy
from densweep.engine.search import find_hierarchies
from densweep.engine.settings import eps_values, min_pts_values
from densweep.engine.source import coded, search_source
from densweep.engine.workers import Workers
from densweep.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Grid:
    """The result of a sweep. Labels are cut when asked for, so many cells cost no more memory."""

    eps: tuple[float, ...]
    min_pts: tuple[int, ...]
    _hierarchies: dict[int, Hierarchy] = field(repr=False)
    _threads: int | None = field(repr=False)

    def labels(self, eps: float, min_pts: int) -> np.ndarray:
        """Each row's cluster, or -1 for noise, numbered as scikit-learn numbers them."""
        return self._hierarchy(eps, min_pts).labels(eps)

    def is_core(self, eps: float, min_pts: int) -> np.ndarray:
        """Which rows have at least `min_pts` rows within `eps`, themselves included."""
        return self._hierarchy(eps, min_pts).core <= eps

    def table(self) -> "pd.DataFrame":
        """For each cell: its clusters; its noise, core and border rows; its largest cluster."""
        import pandas as pd

        def describe(cell: tuple[float, int]) -> tuple[float, ...]:
            return (*cell, *self._hierarchies[cell[1]].counts(cell[0]))

        with Workers(self._threads, len(self._hierarchies[self.min_pts[0]].core)) as workers:
            rows = workers.map("Counting", describe, list(product(self.eps, self.min_pts)))
        return pd.DataFrame(rows, columns=["eps", "min_pts", *Counts._fields])

    def _hierarchy(self, eps: float, min_pts: int) -> Hierarchy:
        if eps not in self.eps or min_pts not in self.min_pts:
            raise InputError(
                f"eps {eps} with min_pts {min_pts} was not swept; "
                f"the grid has eps {list(self.eps)} and min_pts {list(self.min_pts)}"
            )
        return self._hierarchies[min_pts]


def sweep(
    X: Any,
    eps: float | Iterable[float],
    min_pts: int | Iterable[int],
    metric: str = "euclidean",
    *,
    p: float | None = None,
    threads: int | None = None,
) -> Grid:
    """Run DBSCAN (Ester, Kriegel, Sander and Xu, 1996) at every pair of `eps` and `min_pts`.

    Args:
        X: An array or data frame, used as given, without scaling. For `jaccard` it may be a list
            of sets, and for `precomputed` it is the matrix of distances.
        eps: Radii. A neighbourhood is `distance <= eps`.
        min_pts: How many rows a core row has in its neighbourhood, itself included.
        metric: euclidean, manhattan, chebyshev, minkowski, cosine, geographic, haversine,
            jaccard, matching, gower or precomputed.
        p: The exponent of `minkowski`; 2 if not given.
        threads: How many to use; all available cores if not given. Results do not depend on it.

    Raises:
        InputError: A `ValueError` that names the setting, or the row and column, at fault.
    """
    eps, min_pts = eps_values(eps), min_pts_values(min_pts)
    source = search_source(*coded(X, metric, p))
    return Grid(eps, min_pts, find_hierarchies(source, min_pts, eps, threads), threads)
