"""Sentences that the terminal, the figures and the report share."""

import re
from collections.abc import Collection, Iterable

from densweep.stats.significance.replicates import LEVEL
from densweep.study.phrases import some_of
from densweep.study.results import Outcome, Setting, Significance, Summary
from densweep.tables.preparation import SavedPreparation

_MOST_COLUMNS_NAMED = 12


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(numbers: list[int], noun: str) -> str:
    low, high = min(numbers), max(numbers)
    return count(high, noun) if low == high else f"{low:,} to {count(high, noun)}"


def percent(share: float) -> str:
    """Only none reads as 0%, and only all as 100%."""
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def whole_percent(share: float) -> str:
    """The same where there is room for only four letters."""
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def p_value(test: Significance) -> str:
    """Enough digits that a p-value above the level does not read as the level."""
    short = f"{test['p_value']:.2g}"
    return "p = " + (f"{test['p_value']:.4g}" if float(short) == LEVEL else short)


def listed(items: list[str]) -> str:
    return some_of(items, most=len(items))


def setting(cell: Setting) -> str:
    return f"eps {cell['eps']}, MinPts {cell['min_pts']}"


def outcome(cell: Outcome) -> str:
    return f"{count(cell['clusters'], 'cluster')} and {count(cell['noise'], 'noise row')}"


def distance_unit(preparation: SavedPreparation) -> str:
    """What eps is measured in."""
    return _unit(preparation["coding"]["metric"][0], preparation["scale"])


def _unit(metric: str, scale: str) -> str:
    by_metric = {
        "geographic": "km",
        "haversine": "radians",
        "matching": "share of columns",
        "seuclidean": "standard deviations",
        **{name: f"{name} distance" for name in ("cosine", "correlation", "precomputed")},
        **{name: f"{name.title()} distance" for name in ("jaccard", "gower", "mahalanobis")},
    }
    by_scale = {"standard": "standard deviations", "robust": "interquartile ranges"}
    unit = by_metric.get(metric) or by_scale.get(scale, "units of the columns")
    return f"squared {unit}" if metric == "sqeuclidean" else unit


def verdict(summary: Summary) -> str:
    """Whether there are clusters, in one sentence."""
    test = summary["separation"]
    if summary["verdict"] == "clusters":
        return f"The rows fall into separate groups (separation test, {p_value(test)})."
    if summary["verdict"] == "no clusters":
        return (
            "No clusters: the rows are no more separated than one lump would be "
            f"(separation test, {p_value(test)})."
        )
    return f"Whether the groups are real was not tested: {str(test['reason']).rstrip('.')}."


def recommendation(summary: Summary) -> str:
    tried = f"{count(summary['settings_tried'], 'setting')} tried"
    if best := summary["recommended"]:
        return f"Recommended: {setting(best)}, with {outcome(best)} ({tried})."
    why = "" if summary["verdict"] else ": the rows look like one mass"
    return f"No setting is recommended{why} ({tried})."


def headline(summary: Summary) -> list[str]:
    """The answer, with whatever matters most first."""
    sentences = [verdict(summary), recommendation(summary)]
    sentences = sentences if summary["verdict"] else sentences[::-1]
    if summary["configuration"]["focus"] and (labelled := summary["labelled"]):
        sentences.append(
            f"The rows are labelled at the focus, {setting(labelled)}: {outcome(labelled)}."
        )
    return sentences


def terminal_lines(summary: Summary) -> list[str]:
    """What the command prints of a finished study."""
    keys = summary["configuration"]
    warnings = [f"Warning: {as_options(each, keys)}" for each in summary["warnings"]]
    return [*headline(summary), *_eps_with_unit(summary), _clustered(summary), *warnings]


def as_options(text: str, keys: Collection[str]) -> str:
    """Respell the keys that stand in backticks as they are typed: `min_pts` as --min-pts."""

    def respelt(match: re.Match[str]) -> str:
        return f"--{match[1].replace('_', '-')}" if match[1] in keys else match[0]

    return re.sub(r"`(\w+)`", respelt, text)


def named_in_traits(columns: Iterable[str], traits: Iterable[str | None]) -> list[str]:
    """Those of the columns whose values some cluster's traits quote."""
    text = "".join(f"; {each}" for each in traits)
    forms = ("; high {} (", "; low {} (", "; {} is ")
    return [name for name in columns if any(form.format(name) in text for form in forms)]


def _eps_with_unit(summary: Summary) -> list[str]:
    cell = summary["labelled"] or summary["recommended"]
    if not cell:
        return []
    unit = _unit(summary["metric"], summary["scale"])
    is_measure = unit.endswith("distance") or summary["metric"] == "matching"
    amount = f"a {unit} of {cell['eps']}" if is_measure else f"{cell['eps']} {unit}"
    logged = ", after taking log(1 + x)" if summary["transform"] == "log1p" else ""
    return [f"Rows are neighbours within eps, which is {amount}{logged}."]


def _clustered(summary: Summary) -> str:
    rows, names = count(summary["rows"]["used"], "row"), summary["columns"]["used"]
    if summary["metric"] == "precomputed":
        return f"Clustered {rows} by the given distances."
    shown = some_of(map(repr, names), _MOST_COLUMNS_NAMED)
    return f"Clustered {rows} by {count(len(names), 'column')}: {shown}."
