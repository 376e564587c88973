"""From the search and the separation test to what a study recommends and labels."""

from typing import Any


def decide(
    choice: dict[str, Any], verdict: str | None, focus: dict[str, Any] | None
) -> dict[str, Any]:
    """The test has the last word on whether there is a recommendation; a focus, on the labels."""
    ranked = choice["recommendations"]
    if verdict == "no clusters":
        ranked = []
    elif verdict == "clusters" and not ranked and choice["fallback"]:
        ranked = [choice["fallback"]]
    recommended = ranked[0] if ranked else None
    setting = focus or recommended
    return {
        "verdict": verdict,
        "recommended": recommended,
        "alternatives": ranked[1:],
        "settings_tried": choice["settings_tried"],
        "labelled": setting and _cell(setting),
        "shown": _cell(setting or choice["example"]),
    }


def _cell(setting: dict[str, Any]) -> dict[str, Any]:
    return {"eps": setting["eps"], "min_pts": setting["min_pts"]}
