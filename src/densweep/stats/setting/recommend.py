"""`densweep.recommend`: the setting that best reproduces the groups that the density supports."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from densweep.density import sample
from densweep.density.scales import Scale, find_scales
from densweep.density.views import views_of
from densweep.engine.blas import one_blas_thread
from densweep.engine.hierarchy import NOISE
from densweep.engine.metrics import Points, euclidean
from densweep.engine.search import Search
from densweep.engine.settings import eps_values, min_pts_values
from densweep.engine.source import coded, row_count, search_source
from densweep.engine.workers import thread_count
from densweep.stats.setting import candidates
from densweep.stats.setting.digits import rounded
from densweep.stats.setting.fraying import is_frayed, mended
from densweep.stats.setting.scoring import Cells, Setting
from densweep.stats.setting.targets import Target, targets_of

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

    Args:
        X: As for `sweep`: used as given, without scaling.
        metric: As for `sweep`.
        p: The exponent of `minkowski`.
        threads: How many to use; all available cores if not given. Results do not depend on it.

    Returns:
        A list, best first, which is empty when the data is one mass. Its `settings_tried` says
        how many settings were compared.

    Raises:
        InputError: A `ValueError` that names the setting, or the row and column, at fault.

    Example:
        >>> X = np.random.default_rng(0).normal(size=(400, 2))
        >>> X[:100] += 8
        >>> recommend(X)[0].clusters
        2
    """
    return choose(Search(search_source(*coded(X, metric, p)), threads=threads)).recommendations


def choose(
    search: Search, eps: Iterable[float] | None = None, min_pts: Iterable[int] | None = None
) -> Choice:
    """A given list is the only candidates, and the grid."""
    source, rows = search.source, row_count(search.source)
    given_eps = () if eps is None else eps_values(eps)
    given_min_pts = () if min_pts is None else min_pts_values(min_pts)
    drawn = sample.draw_sample(source)
    sampled = scales = find_scales(drawn.source, thread_count(search.threads))
    targets = [target for scale in sampled for target in targets_of(scale, drawn.rows)]
    sizes = given_min_pts or candidates.candidate_min_pts(rows)
    hierarchies = {}
    if sample.hides_small_groups(source):
        fine = sample.WHOLE_TABLE_MIN_PTS
        hierarchies = search.hierarchies(sorted({fine, *(() if given_min_pts else sizes)}))
        scales = [*sampled, sample.whole_table_scale(source, hierarchies[fine])]
        known = max((each.groups for each in targets if each.credibility == 1), default=0)
        targets += targets_of(scales[-1], np.arange(rows), more_than=known, least=1)
    has_clusters = any(scale.strength >= 1 for scale in scales)
    if not has_clusters:
        targets = _hidden_targets(drawn) or targets

    radii = given_eps or candidates.eps_ladder(scales)
    # A search for known eps values is several times faster, but holds at no others.
    is_fixed = bool(given_eps) or rows > candidates.LARGE_TABLE
    if missing := [each for each in sizes if each not in hierarchies]:
        hierarchies |= search.hierarchies(missing, radii if is_fixed else None)
    cells = Cells({each: hierarchies[each] for each in sizes}, radii, targets)
    settings, tried = cells.best_settings() or cells.most_even_split(), cells.count
    settings = settings if has_clusters else settings[:1]
    if not is_fixed:
        settings = [_shortened(setting, cells) for setting in settings]
    is_free = has_clusters and not given_eps and not given_min_pts
    if is_free and settings and is_frayed(settings[0]) and isinstance(source, Points):
        settings[0], more = mended(settings[0], source, sampled, drawn.rows, search.threads)
        tried += more

    ranked: list[Recommendation] = []
    for setting in settings:
        ranked.append(_describe(setting, tried, ranked[0] if ranked else None))
    grid_eps, grid_min_pts = [each.eps for each in ranked], [each.min_pts for each in ranked]
    span = cells.span(grid_min_pts[0] if ranked else sizes[0])
    return Choice(
        Recommendations(ranked if has_clusters else (), tried),
        tried,
        fallback=ranked[0] if ranked else None,
        eps=given_eps or candidates.readable_eps(grid_eps, *span),
        min_pts=given_min_pts or candidates.readable_min_pts(grid_min_pts, rows),
    )


def _hidden_targets(drawn: sample.Sample) -> list[Target]:
    """Groups that only another view shows, so that the fallback follows the separation test."""
    if not sample.has_columns(drawn.source):
        return []
    numbers = drawn.source.values[:, np.ptp(drawn.source.values, axis=0) > 0]
    if not numbers.size:
        return []
    with one_blas_thread():
        _, *others = views_of(numbers / np.abs(numbers).max(), np.empty(0, np.intp)).values()
    scales: list[Scale] = [scale for view in others for scale in find_scales(euclidean(view))]
    return [target for scale in scales for target in targets_of(scale, drawn.rows, least=1)]


def _shortened(setting: Setting, cells: Cells) -> Setting:
    """Without the digits of eps that change no label."""
    for eps in rounded(setting.eps, 1), rounded(setting.eps, 2):
        if np.array_equal(cells.labels(eps, setting.min_pts), setting.labels):
            return setting._replace(eps=eps)
    return setting


def _describe(setting: Setting, tried: int, best: Recommendation | None) -> Recommendation:
    eps, min_pts, labels, _ = setting
    clusters, noise = int(labels.max()) + 1, int(np.count_nonzero(labels == NOISE))
    return Recommendation(eps, min_pts, labels, clusters, noise, tried, _kind(clusters, best))


def _kind(clusters: int, best: Recommendation | None) -> Kind:
    if best is None:
        return "best"
    if clusters == best.clusters:
        return "different"
    return "coarser" if clusters < best.clusters else "finer"
