"""Sentences that the terminal, the figures and the report share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from densweep.places.units import show_length
from densweep.stats.significance.replicates import LEVEL
from densweep.study.results import (
    AnswerSummary,
    ClassCounts,
    Comparison,
    Configuration,
    Outcome,
    RivalSummary,
    Setting,
    Significance,
    Summary,
    TruthMatch,
)
from densweep.study.warnings.phrases import some_of

if TYPE_CHECKING:  # the command imports this module, and would wait for pandas
    from densweep.tables.preparation import SavedPreparation

_SMALL_SHARE = 0.05  # of the rows, for all groups but the largest together
_MOST_SIZES = 6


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


def radius(eps: float, metric: str) -> str:
    return show_length(eps) if metric == "geographic" else str(eps)


def setting(cell: Setting, metric: str = "") -> str:
    return f"eps {radius(cell['eps'], metric)}, MinPts {cell['min_pts']}"


def outcome(cell: Outcome) -> str:
    return f"{count(cell['clusters'], 'cluster')} and {count(cell['noise'], 'noise row')}"


def distance_unit(preparation: "SavedPreparation") -> str:
    """What eps is measured in."""
    return unit_of(preparation["coding"]["metric"][0], preparation["scale"])


def unit_of(metric: str, scale: str) -> str:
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


def context_rules(configuration: Configuration) -> list[str]:
    """How `by`, `time` and `weight` change who is a neighbour."""
    rules = []
    if by := configuration.get("by"):
        rules.append(f"Neighbours must have the same {listed(list(map(repr, by)))}.")
    if time := configuration.get("time"):
        window = configuration["window"]
        length = window if isinstance(window, str) else f"{window:.12g}"
        rules.append(f"Neighbours must lie within {length} of each other in {time!r}.")
    if weight := configuration.get("weight"):
        rules.append(f"A row counts as many times as {weight!r} says.")
    return rules


def shape_of_groups(test: Significance) -> str:
    """What a verdict of clusters amounts to."""
    largest, *others = test.get("groups") or [0]
    if not 0 < sum(others) < _SMALL_SHARE * (largest + sum(others)):
        return "The rows fall into separate groups"
    small = "a small group" if len(others) == 1 else f"{len(others):,} small groups"
    return f"The rows form one main mass and {small}"


def gaps(test: Significance) -> str:
    """How many groups the evidence supports, how large they are, and where they showed."""
    if not (groups := test.get("groups")):
        return ""
    sizes = listed([f"{rows:,}" for rows in groups])
    if len(groups) > _MOST_SIZES:
        sizes = f"{groups[-1]:,} to {groups[0]:,}"
    return f"Gaps set apart {len(groups):,} groups, of about {sizes} rows, {test['view']}."


def verdict(summary: Summary) -> str:
    """Whether there are clusters."""
    test = summary["separation"]
    if summary["verdict"] == "clusters":
        return f"{shape_of_groups(test)} (separation test, {p_value(test)}). {gaps(test)}".strip()
    if summary["verdict"] == "no clusters":
        return (
            "No clusters: the rows are no more separated than one lump would be "
            f"(separation test, {p_value(test)})."
        )
    return f"Whether the groups are real was not tested: {str(test['reason']).rstrip('.')}."


def recommendation(summary: Summary) -> str:
    tried = f"{count(summary['settings_tried'], 'setting')} tried"
    if best := summary["recommended"]:
        at = setting(best, summary["metric"])
        return f"Recommended: DBSCAN at {at}, with {outcome(best)} ({tried})."
    why = "" if summary["verdict"] else ": the rows look like one mass"
    return f"No setting of DBSCAN is recommended{why} ({tried})."


def groups_found(answer: AnswerSummary, metric: str = "") -> str:
    if has_only_segments(answer):
        return f"one group, cut into {count(answer['segments'], 'segment')} for convenience"
    found = f"{count(answer['clusters'], 'cluster')} by {answer['title']}"
    if answer["method"] == "dbscan":
        eps = radius(answer["parameters"]["eps"], metric)
        found += f" at eps {eps}, MinPts {answer['parameters']['min_pts']}"
    return f"{found}, with {count(answer['noise'], 'noise row')}" if answer["noise"] else found


def has_only_segments(answer: AnswerSummary) -> bool:
    """Whether labels.csv has the rows in one cluster, and splits them only in `segment`."""
    return answer["is_convenience"] and answer["clusters"] == 1


def asking_for(rival: RivalSummary) -> dict[str, str | int]:
    """The options that make it the answer."""
    if rival["method"] == "dbscan":
        return {"use": "dbscan"}
    return {"use": rival["method"], "k": rival["clusters"]}


def match_with_truth(truth: TruthMatch, comparison: Comparison | None) -> str:
    said = (
        f"Against {truth['column']!r}, the answer scores {truth['ari']:z.2f} "
        "(adjusted Rand index: 1 is the same, 0 is chance)."
    )
    rows = comparison["methods"] if comparison else []
    scores = {row["title"]: row["truth_ari"] for row in rows if row["truth_ari"] is not None}
    if scores:
        best = max(scores, key=scores.__getitem__)
        said += f" The best of the compared methods, {best}, scores {scores[best]:z.2f}."
    return said


def classes_held(counts: ClassCounts) -> str:
    return listed([f"{rows:,} of {name!r}" for name, rows in counts["rows"].items()])


def named_in_traits(columns: Iterable[str], traits: Iterable[str | None]) -> list[str]:
    """Those of the columns whose values some cluster's traits quote."""
    text = "".join(f"; {each}" for each in traits)
    forms = ("; high {} (", "; low {} (", "; {} is ")
    return [name for name in columns if any(form.format(name) in text for form in forms)]
