"""A larger MinPts for a setting that frays the edges of its clusters into crumbs.

The more rows there are, the smaller is the eps of a given density, and the more places there are
along a cluster's edge for chance to cut a crumb off. Only a wider neighbourhood mends that.
"""

import math

import numpy as np

from densweep.density.scales import Scale
from densweep.engine.metrics import Points
from densweep.engine.single import cluster_once
from densweep.stats.setting.candidates import eps_ladder
from densweep.stats.setting.digits import rounded
from densweep.stats.setting.scoring import Cells, Setting, score

_GROWTH = 3  # of MinPts, from one trial to the next
_MOST_ERRORS = 4  # the margin above a valley widens to this while the groups still merge
_MOST_WORK = 1.2e10  # rows times MinPts, in a plane; each two further dimensions cost eightfold


def is_frayed(setting: Setting) -> bool:
    """Whether it has more clusters than groups, or misses the groups rather than have more."""
    if setting.target is None:
        return False
    return setting.labels.max() >= setting.target.groups or _quality(setting) < 0.5


def mended(
    setting: Setting, points: Points, scales: list[Scale], sampled: np.ndarray, threads: int | None
) -> tuple[Setting, int]:
    """The best setting at the density that suits the sample, and how many were tried.

    MinPts grows until the crumbs are gone, or a neighbourhood is as wide as the sample's.
    """
    target, rows = setting.target, len(points.values)
    if target is None or len(target.rows) != len(sampled):
        return setting, 0
    on_sample = target._replace(rows=np.searchsorted(sampled, target.rows))
    hierarchies = {scale.min_pts: scale.hierarchy for scale in scales}
    cells = Cells(hierarchies, eps_ladder(scales), [on_sample])
    tried = cells.count
    for guide in cells.best_settings():
        dimension = next(each.dimension for each in scales if each.min_pts == guide.min_pts)
        widest = guide.min_pts * rows / len(sampled)
        most = min(widest, _MOST_WORK / rows / 8 ** (dimension / 2 - 1))
        min_pts, errors = setting.min_pts, 1
        while is_frayed(setting) and min_pts < int(rounded(most, 1)):
            min_pts = int(rounded(min(_GROWTH * min_pts, most), 1))
            # The sample knows its valleys only to within a standard error, so stay above them.
            while errors <= _MOST_ERRORS:
                margin = math.exp(-errors / math.sqrt(min(min_pts, guide.min_pts)))
                eps = rounded(guide.eps * (margin * min_pts / widest) ** (1 / dimension), 3)
                labels, _ = cluster_once(points, eps, float(min_pts), np.ones(rows), threads)
                trial = Setting(eps, min_pts, labels.astype(np.int32), target)
                setting, tried = max(setting, trial, key=_quality), tried + 1
                if not _is_merged(trial):
                    break
                errors += 1
    return setting, tried


def _quality(setting: Setting) -> float:
    """Here a crumb is dear: twice as many clusters as groups costs a sixth."""
    assert setting.target is not None
    clusters = int(setting.labels.max()) + 1
    wanted_share = setting.target.groups / max(clusters, setting.target.groups)
    if _is_merged(setting):
        return 0.0
    return score(setting.target, setting.labels, clusters) * wanted_share**0.25


def _is_merged(setting: Setting) -> bool:
    """Whether one cluster is the main one of every group, so that any other is only a crumb."""
    assert setting.target is not None
    _, *groups = np.split(setting.labels[setting.target.rows], setting.target.ends[:-1])
    return len({np.bincount(each[each >= 0], minlength=1).argmax() for each in groups}) == 1
