"""`densweep.recommend`: the setting that best reproduces the groups that the density supports."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.search import Search
from densweep.engine.settings import eps_values, min_pts_values
from densweep.engine.source import coded, row_count, search_source
from densweep.engine.workers import Workers
from densweep.stats.setting import candidates
from densweep.stats.setting.digits import rounded
from densweep.stats.setting.sample import SAMPLE_ROWS, draw_sample
from densweep.stats.setting.scoring import Cells, Setting
from densweep.stats.setting.targets import survey

Kind = Literal["best", "coarser", "finer", "different"]


@dataclass(frozen=True, eq=False)
class Recommendation:
    """A setting, DBSCAN's labels at it, and how many clusters and noise rows they hold."""

    eps: float
    min_pts: int
    labels: np.ndarray = field(repr=False)
    clusters: int
    noise: int
    settings_tried: int
    kind: Kind


class Recommendations(list[Recommendation]):
    """Up to three, best first. Empty when the data is one mass."""

    def __init__(self, found: Iterable[Recommendation] = (), settings_tried: int = 0) -> None:
        super().__init__(found)
        self.settings_tried = settings_tried


@dataclass(frozen=True, eq=False)
class Choice:
    """The recommendations, and a readable grid that contains them."""

    recommendations: Recommendations
    settings_tried: int
    fallback: Recommendation | None  # the best setting with two clusters, even for one mass
    eps: tuple[float, ...]
    min_pts: tuple[int, ...]

    @property
    def example(self) -> tuple[float, int]:
        """The best setting with two clusters, or else the middle of the grid."""
        if self.fallback:
            return self.fallback.eps, self.fallback.min_pts
        return self.eps[len(self.eps) // 2], self.min_pts[len(self.min_pts) // 2]


def recommend(
    X: Any, metric: str = "euclidean", *, p: float | None = None, threads: int | None = None
) -> Recommendations:
    """Choose eps and MinPts: the best setting, and up to two that differ from it in substance.

    The arguments are those of `sweep`; `X` is used as given, without scaling. The list is empty
    when the data is one mass, and its `settings_tried` says how many settings were compared.
    """
    return choose(Search(search_source(*coded(X, metric, p)), threads=threads)).recommendations


def choose(
    search: Search, eps: Iterable[float] | None = None, min_pts: Iterable[int] | None = None
) -> Choice:
    """A given list is the only candidates, and the grid."""
    rows = row_count(search.source)
    given_eps = () if eps is None else eps_values(eps)
    given_min_pts = () if min_pts is None else min_pts_values(min_pts)
    with Workers(search.threads, 8 * min(rows, SAMPLE_ROWS)) as workers:
        sample = draw_sample(search.source, workers)
        found = survey(sample.source, workers)
    sizes = given_min_pts or candidates.candidate_min_pts(rows, sample, found)
    radii = given_eps or candidates.candidate_eps(rows, sizes[0], sample, found)
    # A search for known eps values is several times faster, but holds at no others.
    is_fixed = bool(given_eps) or rows > candidates.LARGE_TABLE
    hierarchies = search.hierarchies(sizes, radii if is_fixed else None)
    cells = Cells(hierarchies, radii, sample.rows, found.targets)

    settings = cells.best_settings() or cells.most_even_split()
    ranked: list[Recommendation] = []
    for setting in settings if found.has_clusters else settings[:1]:
        ranked.append(_describe(cells, setting, is_fixed, ranked[0] if ranked else None))
    grid_eps, grid_min_pts = [each.eps for each in ranked], [each.min_pts for each in ranked]
    span = cells.span(grid_min_pts[0] if ranked else sizes[0])
    return Choice(
        Recommendations(ranked if found.has_clusters else (), cells.count),
        cells.count,
        fallback=ranked[0] if ranked else None,
        eps=given_eps or candidates.readable_eps(grid_eps, *span),
        min_pts=given_min_pts or candidates.readable_min_pts(grid_min_pts, rows),
    )


def _describe(
    cells: Cells, setting: Setting, is_fixed: bool, best: Recommendation | None
) -> Recommendation:
    """Unless eps is fixed, it loses the digits that change no label."""
    eps, min_pts = setting
    labels = cells.labels(eps, min_pts)
    shorter = () if is_fixed else (rounded(eps, digits) for digits in (1, 2))
    eps = next((e for e in shorter if np.array_equal(cells.labels(e, min_pts), labels)), eps)
    clusters, noise = int(labels.max()) + 1, int(np.count_nonzero(labels == NOISE))
    return Recommendation(eps, min_pts, labels, clusters, noise, cells.count, _kind(clusters, best))


def _kind(clusters: int, best: Recommendation | None) -> Kind:
    if best is None:
        return "best"
    if clusters == best.clusters:
        return "different"
    return "coarser" if clusters < best.clusters else "finer"
