"""What the command prints of a finished study, and a notebook shows."""

import re
from collections.abc import Collection, Iterator

from densweep.engine.coordinates import latitude_first
from densweep.report import wording
from densweep.report.page.command import commands
from densweep.report.wording import count
from densweep.study.results import RivalSummary, Summary
from densweep.study.warnings.phrases import some_of

_MOST_COLUMNS_NAMED = 12
_MOST_CLUSTERS_NAMED = 6


def terminal_lines(summary: Summary) -> list[str]:
    lines = [
        wording.verdict(summary),
        *_answer(summary),
        wording.recommendation(summary),
        *_eps_with_unit(summary),
        *wording.context_rules(summary["configuration"]),
        _clustered(summary),
        *_offer_of_a_map(summary),
        *_unusual(summary),
        *(f"Warning: {each}" for each in summary["warnings"]),
    ]
    return [as_options(line, summary["configuration"]) for line in lines]


def as_options(text: str, keys: Collection[str]) -> str:
    """Respell the keys that stand in backticks as they are typed: `min_pts` as --min-pts."""

    def respelt(match: re.Match[str]) -> str:
        return f"--{match[1].replace('_', '-')}" if match[1] in keys else match[0]

    return re.sub(r"`(\w+)`", respelt, text)


def _answer(summary: Summary) -> Iterator[str]:
    """A summary of an earlier release has none."""
    if not (answer := summary.get("answer")):
        return
    yield f"Answer: {wording.groups_found(answer, summary['metric'])}. {answer['why']}"
    if alternative := answer["alternative"]:
        yield f"Also well supported: {_rival(alternative)}."
    if answer["runners_up"]:
        yield f"Runners-up: {'; '.join(map(_rival, answer['runners_up']))}."
    if truth := summary.get("truth"):
        yield wording.match_with_truth(truth, summary["comparison"])
        noun = "Segment" if wording.has_only_segments(answer) else "Cluster"
        for each in truth["classes"][:_MOST_CLUSTERS_NAMED]:
            yield f"  {noun} {each['cluster']} holds {wording.classes_held(each)}."


def _rival(rival: RivalSummary) -> str:
    options = " ".join(f"--{key} {value}" for key, value in wording.asking_for(rival).items())
    return f"{count(rival['clusters'], 'cluster')} by {rival['title']} ({options})"


def _unusual(summary: Summary) -> Iterator[str]:
    if (outliers := summary.get("outliers")) and outliers["top"]:
        worst = outliers["top"][0]
        rows = count(outliers["unusual"], "row")
        yield f"Unusual: {rows}. The oddest is row {worst['row']}: {worst['reason']}."


def _eps_with_unit(summary: Summary) -> list[str]:
    cell = summary["labelled"] or summary["recommended"]
    if not cell:
        return []
    unit = wording.unit_of(summary["metric"], summary["scale"])
    is_measure = unit.endswith("distance") or summary["metric"] == "matching"
    amount = f"a {unit} of {cell['eps']}" if is_measure else f"{cell['eps']} {unit}"
    if summary["metric"] == "geographic":
        amount = wording.radius(cell["eps"], "geographic")
    logged = ", after taking log(1 + x)" if summary["transform"] == "log1p" else ""
    return [f"Rows are neighbours within eps, which is {amount}{logged}."]


def _offer_of_a_map(summary: Summary) -> Iterator[str]:
    """Columns named x and y need not be on the globe, so only a latitude earns the offer."""
    names, given = summary["columns"]["used"], summary["configuration"]
    pair = [names[at] for at in latitude_first(names) or ()]
    is_open = given.get("metric") is None and summary["metric"] != "geographic"
    if (
        is_open
        and pair
        and "lat" in pair[0].lower()
        and "lon" in pair[1].lower().replace("lng", "lon")
    ):
        for_places = {"metric": "geographic", "columns": pair, "transform": "none"}
        rescaled = dict.fromkeys(["eps", "focus", "scale"])
        command = commands(given | for_places | rescaled, "places").repeat
        yield f"To find places by {pair[0]!r} and {pair[1]!r} alone: {command}"


def _clustered(summary: Summary) -> str:
    rows, names = count(summary["rows"]["used"], "row"), summary["columns"]["used"]
    if summary["metric"] == "precomputed":
        return f"Clustered {rows} by the given distances."
    shown = some_of(map(repr, names), _MOST_COLUMNS_NAMED)
    return f"Clustered {rows} by {count(len(names), 'column')}: {shown}."
