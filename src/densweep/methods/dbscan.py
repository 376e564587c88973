"""DBSCAN: clusters are the sets of rows that dense neighbourhoods connect."""

from dataclasses import dataclass

import numpy as np

from densweep.engine.search import Search, find_hierarchies
from densweep.engine.settings import eps_values, min_pts_values
from densweep.errors import InputError
from densweep.methods.shared.method import Clustering, Data, Method, Needs
from densweep.stats.setting.recommend import choose


@dataclass(frozen=True, eq=False, repr=False)
class Cores(Clustering):
    is_core: np.ndarray


def fit(data: Data, eps: float | None = None, min_pts: int | None = None) -> Cores:
    """What is not given is recommended. If the rows are one mass, eps is wide enough to show it."""
    radii = None if eps is None else eps_values(eps)
    counts = None if min_pts is None else min_pts_values(min_pts)
    if len(radii or ()) > 1 or len(counts or ()) > 1:
        raise InputError("dbscan takes one eps and one min_pts; `sweep` takes several")
    if radii and counts:
        eps, min_pts = radii[0], counts[0]
    else:
        choice = choose(Search(data.source, threads=data.threads), radii, counts)
        eps, min_pts = choice.example
        eps = eps if choice.recommendations else choice.eps[-1]
    hierarchy = find_hierarchies(data.source, [min_pts], [eps], data.threads)[min_pts]
    return Cores(hierarchy.labels(eps), {"eps": eps, "min_pts": min_pts}, hierarchy.core <= eps)


METHOD = Method(
    title="DBSCAN",
    family="density",
    citation="Ester, Kriegel, Sander and Xu (1996)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=lambda data: data.rows,
)
