"""From the search and the separation test to what a study recommends and labels."""

from collections.abc import Sequence

from densweep.engine.metrics import Points
from densweep.engine.search import Search
from densweep.stats.setting.recommend import Recommendation, choose
from densweep.study.events.setting import shortlist_lasting, shortlist_repeated
from densweep.study.results import Decision, Recommended, Setting, Shortlist, TestResult


def shortlist_settings(
    search: Search, eps: Sequence[float] | None, min_pts: Sequence[int] | None
) -> Shortlist:
    if isinstance(search.source, Points) and search.source.stamps is not None:
        return shortlist_lasting(search, eps, min_pts)
    if isinstance(search.source, Points) and search.source.weights is not None:
        return shortlist_repeated(_shortlist, search, eps, min_pts)
    return _shortlist(search, eps, min_pts)


def _shortlist(
    search: Search, eps: Sequence[float] | None, min_pts: Sequence[int] | None
) -> Shortlist:
    """Among the given values; or among all, if none of those gives two clusters."""
    found = best = choose(search, eps, min_pts)
    tried = found.settings_tried
    if found.fallback is None and (eps or min_pts):
        best = choose(search)
        tried += best.settings_tried
    return {
        "grid": {"eps": list(found.eps), "min_pts": list(found.min_pts)},
        "recommendations": list(map(_described, best.recommendations)),
        "fallback": _described(best.fallback) if best.fallback else None,
        "example": {"eps": found.example[0], "min_pts": found.example[1]},
        "settings_tried": tried,
    }


def decide(shortlist: Shortlist, separation: TestResult | None, focus: Setting | None) -> Decision:
    """The test has the last word on whether there is a recommendation; a focus, on the labels."""
    verdict = separation["verdict"] if separation else None
    ranked = shortlist["recommendations"]
    if verdict == "no clusters":
        ranked = []
    elif verdict == "clusters" and not ranked and shortlist["fallback"]:
        ranked = [shortlist["fallback"]]
    recommended = ranked[0] if ranked else None
    labelled = focus or recommended
    return {
        "verdict": verdict,
        "recommended": recommended,
        "alternatives": ranked[1:],
        "settings_tried": shortlist["settings_tried"],
        "labelled": _bare(labelled) if labelled else None,
        "shown": _bare(labelled or shortlist["example"]),
    }


def _described(found: Recommendation) -> Recommended:
    return {
        "eps": found.eps,
        "min_pts": found.min_pts,
        "clusters": found.clusters,
        "noise": found.noise,
        "kind": found.kind,
    }


def _bare(setting: Setting) -> Setting:
    return {"eps": setting["eps"], "min_pts": setting["min_pts"]}
