"""summary.json: what a study found, and how. docs/outputs.md describes the keys."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from platform import python_version
from typing import NamedTuple

from densweep.methods.shared.method import Needs
from densweep.stats.significance.baseline import Baseline
from densweep.study.comparing.results import why_skipped
from densweep.study.prepare import Record
from densweep.study.results import (
    BaselineMeans,
    Comparison,
    Configuration,
    Decision,
    Explanation,
    Shortlist,
    Significance,
    Stability,
    Summary,
    TestResult,
)

FORMAT_VERSION = 1
NO_REPLICATES = "replicates is 0"
_PACKAGES = (
    "densweep",
    "numpy",
    "numba",
    "scipy",
    "scikit-learn",
    "pymetis",
    "pandas",
    "snakemake",
)


class Findings(NamedTuple):
    """The results of the stages. Those that the options switch off are None."""

    record: Record
    shortlist: Shortlist
    decision: Decision
    explanation: Explanation
    baseline: Baseline
    separation: TestResult | None
    dependence: TestResult | None
    stability: Stability | None
    comparison: Comparison | None


def summarize(found: Findings, configuration: Configuration, checksum: str | None) -> Summary:
    """`checksum` is that of the input file, if there is one."""
    record, decision, explanation = found.record, found.decision, found.explanation
    preparation, labelled = record["preparation"], decision["labelled"]
    metric = preparation["coding"]["metric"][0]
    return {
        "format_version": FORMAT_VERSION,
        "verdict": decision["verdict"],
        "recommended": decision["recommended"],
        "alternatives": decision["alternatives"],
        "settings_tried": decision["settings_tried"],
        "labelled": {**labelled, "clusters": explanation["clusters"], "noise": explanation["noise"]}
        if labelled
        else None,
        "shown": decision["shown"],
        "warnings": [
            *explanation["warnings"],
            *_choice_warnings(found),
            *record["warnings"],
            *method_warnings(found.comparison, metric, configuration),
        ],
        "rows": record["rows"],
        "columns": record["columns"],
        "metric": metric,
        "scale": preparation["scale"],
        "transform": preparation["transform"],
        "grid": found.shortlist["grid"],
        "separation": _significance(found.separation),
        "dependence": _significance(found.dependence),
        "stability": found.stability,
        "baseline": _baseline_means(found.baseline),
        "comparison": found.comparison,
        "configuration": configuration,
        "provenance": {
            "input": configuration.get("path"),
            "sha256": checksum,
            "versions": {"python": python_version(), **dict(_versions())},
        },
    }


def method_warnings(
    comparison: Comparison | None, metric: str, configuration: Configuration
) -> Iterator[str]:
    """Of all the methods, some never suit a metric. Any other that is skipped is missed."""
    if comparison is None:
        if configuration.get("truth"):
            yield "Nothing was scored against the truth, because no methods were compared."
        return
    expected = {needs.refusal(metric) for needs in Needs if configuration["methods"] == "all"}
    skipped = defaultdict(list)
    for row in comparison["methods"]:
        if row["skipped"] and row["skipped"] not in expected:
            skipped[row["skipped"]].append(row["title"])
    yield from (why_skipped(titles, reason) for reason, titles in skipped.items())


def _choice_warnings(found: Findings) -> Iterator[str]:
    best, grid = found.decision["recommended"], found.shortlist["grid"]
    if best and (best["eps"] not in grid["eps"] or best["min_pts"] not in grid["min_pts"]):
        yield (
            "No setting that you gave has two clusters, so the recommendation lies outside your "
            "grid. To label the rows at one of yours, set `focus`."
        )
    vetoed = [] if found.decision["labelled"] else found.shortlist["recommendations"]
    if vetoed and found.separation:
        tested = found.separation["rows_tested"]
        if 2 * tested < found.record["rows"]["used"]:
            yield (
                f"The test saw {tested:,} of the rows, and can miss small groups. The search saw "
                "more, and suggests some. To see them, set `focus` to "
                f"{vetoed[0]['eps']},{vetoed[0]['min_pts']}."
            )


def _significance(test: TestResult | None) -> Significance:
    if test is None:
        return {"p_value": None, "reason": NO_REPLICATES, "replicates": 0, "rows_tested": 0}
    return {
        "p_value": test["p_value"],
        "reason": test["reason"],
        "replicates": test["replicates"],
        "rows_tested": test["rows_tested"],
    }


def _baseline_means(baseline: Baseline) -> BaselineMeans:
    means, draws = baseline["means"], sorted(baseline["draws"])
    tail = len(draws) // 40
    return {
        "noise": means["noise"],
        "random": means["random"],
        "all": means["all"],
        "random_range": [draws[tail], draws[-1 - tail]] if draws else None,
    }


def _versions() -> Iterator[tuple[str, str]]:
    for name in _PACKAGES:
        with suppress(PackageNotFoundError):
            yield name, version(name)
