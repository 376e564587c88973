"""Sentences that the terminal, the figures and the report share."""

from typing import Any

from densweep.stats.significance.replicates import LEVEL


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


def p_value(test: dict[str, Any]) -> str:
    """Enough digits that a p-value above the level does not read as the level."""
    short = f"{test['p_value']:.2g}"
    return "p = " + (f"{test['p_value']:.4g}" if float(short) == LEVEL else short)


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def setting(cell: dict[str, Any]) -> str:
    return f"eps {cell['eps']}, MinPts {cell['min_pts']}"


def outcome(cell: dict[str, Any]) -> str:
    return f"{count(cell['clusters'], 'cluster')} and {count(cell['noise'], 'noise row')}"


def distance_unit(preparation: dict[str, Any]) -> str:
    """What eps is measured in."""
    metric = preparation["coding"]["metric"][0]
    by_scale = {"standard": "standard deviations", "robust": "interquartile ranges"}
    by_metric = {"geographic": "km", "haversine": "radians", "matching": "share of columns"}
    if metric in ("cosine", "jaccard", "gower", "precomputed"):
        return f"{metric.capitalize() if metric in ('jaccard', 'gower') else metric} distance"
    return by_metric.get(metric) or by_scale.get(preparation["scale"], "units of the columns")


def verdict(summary: dict[str, Any]) -> str:
    """Whether there are clusters, in one sentence."""
    test = summary["separation"]
    if summary["verdict"] == "clusters":
        return f"The rows fall into separate groups (separation test, {p_value(test)})."
    if summary["verdict"] == "no clusters":
        return (
            "No clusters: the rows are no more separated than one lump would be "
            f"(separation test, {p_value(test)})."
        )
    return f"Whether the groups are real was not tested: {test['reason'].rstrip('.')}."


def recommendation(summary: dict[str, Any]) -> str:
    tried = f"{count(summary['settings_tried'], 'setting')} tried"
    if best := summary["recommended"]:
        return f"Recommended: {setting(best)}, with {outcome(best)} ({tried})."
    why = "" if summary["verdict"] else ": the rows look like one mass"
    return f"No setting is recommended{why} ({tried})."


def headline(summary: dict[str, Any]) -> list[str]:
    """The answer, with whatever matters most first."""
    sentences = [verdict(summary), recommendation(summary)]
    sentences = sentences if summary["verdict"] else sentences[::-1]
    if summary["configuration"]["focus"]:
        labelled = summary["labelled"]
        sentences.append(
            f"The rows are labelled at the focus, {setting(labelled)}: {outcome(labelled)}."
        )
    return sentences
