"""Search the settings finely, and derive the grid if none is given."""

from pathlib import Path
from typing import Any

from densweep.engine.search import search_source
from densweep.stats.recommend import Recommendation, choose
from densweep.study.job import run, write_json
from densweep.study.points import load_points


def main(points: Path, grid: dict[str, Any], choice: Path) -> None:
    source = search_source(*load_points(points))
    found = choose(source, **grid)
    fallback, tried = found.fallback, found.settings_tried
    if fallback is None and any(grid.values()):  # the test may yet find groups that the grid misses
        wider = choose(source)
        fallback, tried = wider.fallback, tried + wider.settings_tried
    middle = {
        "eps": found.eps[len(found.eps) // 2],
        "min_pts": found.min_pts[len(found.min_pts) // 2],
    }
    recommendations = list(map(describe, found.recommendations))
    last_resort = fallback and describe(fallback)
    content = {
        "grid": {"eps": found.eps, "min_pts": found.min_pts},
        "recommendations": recommendations,
        "fallback": last_resort,
        "shown": recommendations[0] if recommendations else last_resort or middle,
        "settings_tried": tried,
    }
    write_json(content, choice)


def describe(setting: Recommendation) -> dict[str, Any]:
    return {key: getattr(setting, key) for key in ("eps", "min_pts", "clusters", "noise", "kind")}


if __name__ == "__main__":
    run(main)
