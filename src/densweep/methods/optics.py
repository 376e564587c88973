"""OPTICS: an order of the rows in which the clusters of every density are valleys."""

import math
from dataclasses import dataclass

import numpy as np

from densweep.engine.settings import require_whole
from densweep.errors import InputError
from densweep.methods.density.defaults import least_cluster_size, min_pts_for, searchable_rows
from densweep.methods.density.plot_cuts import Plot, run_sizes
from densweep.methods.density.reachability import Reachability, order_rows
from densweep.methods.shared.checks import require_number
from densweep.methods.shared.method import Clustering, Data, Method, Needs


@dataclass(frozen=True, eq=False, repr=False)
class Ordering(Clustering):
    ordering: np.ndarray  # the rows as they were visited; the rest are by row
    reachability: np.ndarray  # infinite if no earlier row reaches it within max_eps
    core_distances: np.ndarray  # infinite if above max_eps
    predecessor: np.ndarray  # the row that it was reached from, or -1

    def cut(
        self, eps: float | None = None, xi: float | None = None, min_cluster_size: int | None = None
    ) -> "Ordering":
        """The same ordering with other clusters, found without a new search."""
        min_pts, max_eps = self.parameters["min_pts"], self.parameters["max_eps"]
        _check_cut(max_eps, eps, xi, min_cluster_size)
        found = Reachability(*(getattr(self, field) for field in Reachability._fields))
        return _cut(found, min_pts, max_eps, eps, xi, min_cluster_size)


def fit(
    data: Data,
    min_pts: int | None = None,
    max_eps: float | None = None,
    eps: float | None = None,
    xi: float | None = None,
    min_cluster_size: int | None = None,
) -> Ordering:
    """With neither `eps` nor `xi`, the cut is at the eps that parts the clearest valleys."""
    if max_eps is None or (isinstance(max_eps, float | np.floating) and max_eps == math.inf):
        max_eps = None
    else:
        require_number(max_eps, "max_eps")
        max_eps = float(max_eps)
    _check_cut(max_eps, eps, xi, min_cluster_size)
    min_pts = min_pts_for(data.rows, min_pts, min_cluster_size)
    with data.workers(data.table.size) as workers:
        found = order_rows(data.source, min_pts, max_eps or math.inf, workers)
    return _cut(found, min_pts, max_eps, eps, xi, min_cluster_size)


def _check_cut(
    max_eps: float | None, eps: float | None, xi: float | None, size: int | None
) -> None:
    if eps is not None and xi is not None:
        raise InputError("optics cuts by eps or by xi; give only one of them")
    if eps is not None:
        require_number(eps, "eps")
        if max_eps is not None and eps > max_eps:
            raise InputError(f"eps is {eps}, but the ordering reaches only to max_eps, {max_eps}")
    if xi is not None:
        require_number(xi, "xi", below=1)
    if size is not None:
        require_whole(size, "min_cluster_size", 1)


def _cut(
    found: Reachability,
    min_pts: int,
    max_eps: float | None,
    eps: float | None,
    xi: float | None,
    size: int | None,
) -> Ordering:
    plot = Plot(found, min_pts)
    if size is None:
        piles = run_sizes(plot.below(0.0, 1))
        size = 1 if eps else least_cluster_size(len(plot.reach), min_pts, piles)
    if xi:
        runs, cut = plot.steep(xi, size), {"xi": float(xi)}
    else:
        eps = eps or plot.clearest_eps(size, max_eps or math.inf)
        runs, cut = plot.below(eps, size), {"eps": float(eps)}
    parameters = {"min_pts": min_pts, "max_eps": max_eps, **cut, "min_cluster_size": int(size)}
    return Ordering(plot.labels(runs), parameters, *found)


METHOD = Method(
    title="OPTICS",
    family="density",
    citation="Ankerst, Breunig, Kriegel and Sander (1999)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=lambda data: searchable_rows(data, passes=4),
)
