"""Search the settings finely, and derive the grid if none is given."""

from pathlib import Path
from typing import Any

from densweep.engine.search import Search
from densweep.engine.source import search_source
from densweep.stats.setting.recommend import Recommendation, choose
from densweep.study.json_files import write_json
from densweep.study.points import load_points


def main(points: Path, grid: dict[str, Any], choice: Path) -> None:
    search = Search(search_source(*load_points(points)))
    found = best = choose(search, **grid)
    tried = found.settings_tried
    if found.fallback is None and any(grid.values()):  # no given setting has two clusters
        best = choose(search)
        tried += best.settings_tried
    content = {
        "grid": {"eps": found.eps, "min_pts": found.min_pts},
        "recommendations": list(map(describe, best.recommendations)),
        "fallback": best.fallback and describe(best.fallback),
        "example": dict(zip(("eps", "min_pts"), found.example, strict=True)),
        "settings_tried": tried,
    }
    write_json(content, choice)


def describe(setting: Recommendation) -> dict[str, Any]:
    return {key: getattr(setting, key) for key in ("eps", "min_pts", "clusters", "noise", "kind")}
