"""`densweep.sweep`: DBSCAN at every pair of eps and MinPts, from one search."""

import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from densweep.engine.hierarchy import Counts, Hierarchy
from densweep.engine.inputs.arrays import stays_sparse
from densweep.engine.inputs.frames import pull_columns
from densweep.engine.search import find_hierarchies
from densweep.engine.settings import MOST_SWEPT_CELLS, eps_values, min_pts_values, require_cells
from densweep.engine.source import checked_metric, coded, search_source
from densweep.engine.workers import Workers
from densweep.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

# A search for known eps values compares distances with each. For more, one for every eps is faster.
_MOST_KNOWN_EPS = 256


@dataclass(frozen=True, eq=False)
class Grid:
    """The result of a sweep. Labels are cut when asked for, so many cells cost no more memory.

    Attributes:
        eps: The radii that were swept, ascending.
        min_pts: The MinPts values that were swept, ascending.

    Example:
        >>> import densweep
        >>> grid = densweep.sweep([0, 1, 2, 9], eps=[1, 7], min_pts=3)
        >>> grid.is_core(eps=1, min_pts=3).tolist()
        [False, True, False, False]
        >>> grid.table()
           eps  min_pts  clusters  noise  core  border  largest
        0  1.0        3         1      1     1       2        3
        1  7.0        3         1      0     3       1        4
    """

    eps: tuple[float, ...]
    min_pts: tuple[int, ...]
    _hierarchies: dict[int, Hierarchy] = field(repr=False)
    _threads: int | None = field(repr=False)

    def labels(self, eps: float, min_pts: int) -> np.ndarray:
        """Each row's cluster, or -1 for noise, numbered as scikit-learn numbers them."""
        return self._hierarchy(eps, min_pts).labels(eps)

    def is_core(self, eps: float, min_pts: int) -> np.ndarray:
        """Which rows have `min_pts` rows, or that weight, within `eps`, themselves included."""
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
                f"the grid has eps {reprlib.repr(list(self.eps))} "
                f"and min_pts {reprlib.repr(list(self.min_pts))}"
            )
        return self._hierarchies[min_pts]


def sweep(
    X: Any,
    eps: float | Iterable[float],
    min_pts: int | Iterable[int],
    metric: str = "euclidean",
    *,
    p: float | None = None,
    metric_params: Mapping[str, Any] | None = None,
    sample_weight: Any = None,
    by: Any = None,
    time: Any = None,
    window: float | str | timedelta | np.timedelta64 | None = None,
    threads: int | None = None,
) -> Grid:
    """Run DBSCAN (Ester, Kriegel, Sander and Xu, 1996) at every pair of `eps` and `min_pts`.

    Args:
        X: An array, data frame or sparse matrix, used as given. For `jaccard` it may be a list
            of sets, and for `precomputed` it is the matrix of distances.
        eps: Radii. A neighbourhood is `distance <= eps`.
        min_pts: How many rows a core row has in its neighbourhood, itself included.
        metric: euclidean, manhattan, chebyshev, minkowski, sqeuclidean, seuclidean, mahalanobis,
            cosine, correlation, geographic, haversine, jaccard, matching, gower or precomputed.
        p: The exponent of `minkowski`; 2 if not given.
        metric_params: The variances `V` of `seuclidean`, or the inverse covariance matrix `VI` of
            `mahalanobis`. They are estimated from `X` if not given.
        sample_weight: How many rows each row counts as; fractions and zeros are allowed.
        by: Each row's group, in one column or several. Rows of two groups are never neighbours.
        time: Each row's time. Like `by` and `sample_weight`, it may be the name of a column of
            `X`, which is then no measurement.
        window: The longest gap in time between neighbours, as in ST-DBSCAN (Birant and Kut, 2007):
            a duration such as "30min", or a number if the times are numbers.
        threads: How many to use; all available cores if not given. Results do not depend on it.

    Returns:
        A `Grid` of at most 100,000 cells and 1,000 values of `min_pts`. Its labels equal those of
        scikit-learn's DBSCAN on a SciPy distance matrix; docs/python.md says where rounding counts.

    Raises:
        InputError: A `ValueError` that names the setting, or the row and column, at fault.

    Example:
        >>> import densweep
        >>> grid = densweep.sweep([[0, 0], [0, 1], [5, 0], [5, 2]], eps=[1, 2], min_pts=2)
        >>> grid.labels(1, 2).tolist(), grid.labels(2, 2).tolist()
        ([0, 0, -1, -1], [0, 0, 1, 1])
    """
    eps, min_pts = eps_values(eps), min_pts_values(min_pts)
    require_cells(eps, min_pts, MOST_SWEPT_CELLS)
    X, (by, time, weight) = pull_columns(X, [by, time, sample_weight])
    name = checked_metric(metric, p, metric_params).name
    if stays_sparse(X, name) and all(each is None for each in (by, time, window, weight)):
        from densweep.engine.distances.sparse import radius_graph  # SciPy is slow to import

        source = radius_graph(X, None, name, max(eps), threads)
    else:
        table, coding = coded(X, metric, p, metric_params)
        source = search_source(*coding.with_context(table, by, time, window, weight))
    known_eps = eps if len(eps) <= _MOST_KNOWN_EPS else None
    return Grid(eps, min_pts, find_hierarchies(source, min_pts, known_eps, threads), threads)
