"""summary.json: what a study found, and how. docs/outputs.md describes the keys."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from platform import python_version
from typing import NamedTuple, cast

from densweep.methods.shared.method import Needs
from densweep.methods.shared.width import NOT_WIDE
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
    UnusualRows,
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
    outliers: UnusualRows
    baseline: Baseline
    separation: TestResult | None
    dependence: TestResult | None
    stability: Stability | None
    comparison: Comparison | None


def summarize(found: Findings, configuration: Configuration, checksum: str | None) -> Summary:
    """`checksum` is that of the input file, if there is one."""
    record, decision, explanation = found.record, found.decision, found.explanation
    preparation, answer = record["preparation"], explanation["answer"]
    labelled = explanation["setting"]
    metric = preparation["coding"]["metric"][0]
    return {
        "format_version": FORMAT_VERSION,
        "verdict": decision["verdict"],
        "answer": answer,
        "outliers": found.outliers,
        "truth": explanation["truth"],
        "recommended": decision["recommended"],
        "alternatives": decision["alternatives"],
        "settings_tried": decision["settings_tried"],
        "labelled": {**labelled, "clusters": answer["clusters"], "noise": answer["noise"]}
        if labelled
        else None,
        "shown": decision["shown"],
        "warnings": [
            *explanation["warnings"],
            *_choice_warnings(found, configuration),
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
    """Of all the methods, some never suit a table. Any other that is skipped is missed."""
    if comparison is None:
        return
    unsuited = [NOT_WIDE, *(needs.refusal(metric) for needs in Needs)]
    expected = unsuited if configuration["methods"] == "all" else []
    skipped = defaultdict(list)
    for row in comparison["methods"]:
        if row["skipped"] and row["skipped"] not in expected:
            skipped[row["skipped"]].append(row["title"])
    yield from (why_skipped(titles, reason) for reason, titles in skipped.items())


def _choice_warnings(found: Findings, configuration: Configuration) -> Iterator[str]:
    best, grid = found.decision["recommended"], found.shortlist["grid"]
    if best and (best["eps"] not in grid["eps"] or best["min_pts"] not in grid["min_pts"]):
        yield (
            "No setting that you gave has two clusters, so the recommendation lies outside your "
            "grid. To label the rows at one of yours, set `focus`."
        )
    ignored = [key for key in ("by", "time", "weight") if configuration.get(key)]
    if ignored and found.comparison:
        yield f"The other methods, and the scores that compare them, ignore `{ignored[0]}`."
    answer, k = found.explanation["answer"], configuration["k"]
    if k and k != answer["segments"] and "path" in configuration:
        yield f"`k` is {k}, but {answer['title']} finds its own number: {answer['segments']}."


def _significance(test: TestResult | None) -> Significance:
    if test is None:
        return {"p_value": None, "reason": NO_REPLICATES, "replicates": 0, "rows_tested": 0}
    keys = (key for key in Significance.__annotations__ if key in test)
    return cast(Significance, {key: test.get(key) for key in keys})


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
