"""Choose eps and MinPts for rows that have groups, times or weights."""

from collections.abc import Callable, Sequence

import numpy as np

from densweep.engine.hierarchy import NOISE, Hierarchy
from densweep.engine.metrics import Points
from densweep.engine.search import Search
from densweep.stats.setting.candidates import readable_eps
from densweep.stats.setting.digits import rounded
from densweep.study.events.repeats import repeat_rows
from densweep.study.results import Recommended, Setting, Shortlist

Shortlister = Callable[[Search, Sequence[float] | None, Sequence[int] | None], Shortlist]

_MIN_PTS, _GRID_MIN_PTS = 5, (3, 5, 10)  # for rows of weight 1
_STEPS = 30
_WIDER = 1.5  # a cluster lasts if eps can be multiplied by this,
_GROWTH = 1.2  # while its size is multiplied by no more than this
_WHOLE = 0.6  # of the size that a cluster reaches in the end
_LEAST_SHARE = 0.06  # of the rows; chance alone puts a few in clusters that last
_TIED = 0.9


def shortlist_repeated(
    shortlist: Shortlister,
    search: Search,
    eps: Sequence[float] | None,
    min_pts: Sequence[int] | None,
) -> Shortlist:
    """What `shortlist` finds on the repeated rows, with the counts of the table's own."""
    points = search.source
    assert isinstance(points, Points)
    assert points.weights is not None
    rows, unit = repeat_rows(points.weights)
    given = {max(round(each / unit), 1): each for each in min_pts or ()}
    repeated = Search(points.take(rows)._replace(weights=None), threads=search.threads)
    found = shortlist(repeated, eps, sorted(given) or None)

    def weight_of(count: int) -> int:
        return given.get(count) or max(round(count * unit), 1)

    def weighted(setting: Setting) -> Setting:
        return {"eps": setting["eps"], "min_pts": weight_of(setting["min_pts"])}

    def recounted(each: Recommended) -> Recommended:
        setting = weighted(each)
        (hierarchy,) = search.hierarchies([setting["min_pts"]], [setting["eps"]]).values()
        return _counted(hierarchy, setting, each["kind"])

    sizes = sorted(min_pts or set(map(weight_of, found["grid"]["min_pts"])))
    return {
        "grid": {"eps": found["grid"]["eps"], "min_pts": sizes},
        "recommendations": list(map(recounted, found["recommendations"])),
        "fallback": recounted(found["fallback"]) if found["fallback"] else None,
        "example": weighted(found["example"]),
        "settings_tried": found["settings_tried"],
    }


def shortlist_lasting(
    search: Search, eps: Sequence[float] | None, min_pts: Sequence[int] | None
) -> Shortlist:
    """The setting that puts most rows in clusters that hardly grow when eps does.

    Groups and a window cut the rows into many pieces, of which a sample would keep too little.
    So this reads all rows. Of tied settings it takes the middle one.
    """
    points = search.source
    assert isinstance(points, Points)
    weights = np.ones(len(points.values)) if points.weights is None else points.weights
    usual, *grid = (max(round(n * weights.mean()), 1) for n in (_MIN_PTS, *_GRID_MIN_PTS))
    hierarchies = search.hierarchies(min_pts or [usual])
    radii = list(eps or _ladder(list(hierarchies.values())))
    sizes = sorted(hierarchies)
    shares = np.array([_lasting_shares(hierarchies[each], radii, weights) for each in sizes])
    parts, wholes = shares[..., 0], shares[..., 1]
    scores = parts if parts.max() >= _LEAST_SHARE else wholes
    is_tied = scores >= _TIED * scores.max()
    line = int(is_tied.sum(axis=1).argmax())
    steps = np.flatnonzero(is_tied[line])
    setting: Setting = {"eps": radii[steps[len(steps) // 2]], "min_pts": sizes[line]}
    best = _counted(hierarchies[sizes[line]], setting, "best")
    around = readable_eps([setting["eps"]], setting["eps"] / 4, setting["eps"] * 4)
    return {
        "grid": {"eps": list(eps or around), "min_pts": sorted(min_pts or set(grid))},
        "recommendations": [best],
        "fallback": best,
        "example": setting,
        "settings_tried": scores.size,
    }


def _lasting_shares(
    hierarchy: Hierarchy, radii: list[float], weights: np.ndarray
) -> list[tuple[float, float]]:
    """For each eps, the share of the weight in lasting clusters: without and with the whole ones.

    A cluster is whole if no eps would add much to it, as when it is most of its group.
    """

    def sizes_at(eps: float) -> np.ndarray:
        labels = hierarchy.labels(eps) - NOISE
        return np.append(0, np.bincount(labels, weights)[1:])[labels]

    shares, total, final = [], weights.sum(), sizes_at(np.finfo(float).max)
    for eps in radii:
        sizes = sizes_at(eps)
        lasts = (sizes > 0) & (sizes_at(_WIDER * eps) <= _GROWTH * sizes)
        shares.append(
            (weights[lasts & (sizes < _WHOLE * final)].sum() / total, weights[lasts].sum() / total)
        )
    return shares


def _ladder(hierarchies: list[Hierarchy]) -> list[float]:
    """Even steps in log(eps), from where few rows are core to where nothing changes."""
    radii = np.concatenate([part for each in hierarchies for part in (each.core, each.height)])
    radii = radii[(radii > 0) & np.isfinite(radii)]
    if not len(radii):
        return [1.0]
    steps = np.geomspace(np.quantile(radii, 0.01) / 2, 1.1 * radii.max(), _STEPS)
    return sorted({rounded(each, 2) for each in steps})


def _counted(hierarchy: Hierarchy, setting: Setting, kind: str) -> Recommended:
    counts = hierarchy.counts(setting["eps"])
    return {**setting, "clusters": counts.clusters, "noise": counts.noise, "kind": kind}
