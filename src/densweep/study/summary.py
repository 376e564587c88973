"""summary.json: what a study found, and how. docs/outputs.md describes the keys."""

from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from platform import python_version
from typing import Any

from densweep.methods.shared.method import Needs
from densweep.study.method_results import why_skipped

FORMAT_VERSION = 1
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
NO_REPLICATES = "replicates is 0"
_SKIPPED = {"p_value": None, "reason": NO_REPLICATES, "replicates": 0, "rows_tested": 0}


def summarize(stages: dict[str, Any], configuration: dict[str, Any]) -> dict[str, Any]:
    """`stages` holds each stage's JSON under its file's name."""
    record, decision, explanation = stages["preparation"], stages["decision"], stages["explanation"]
    preparation, labelled = record["preparation"], decision["labelled"]
    baseline, grid = stages["baseline"], stages["choice"]["grid"]
    draws = sorted(baseline["draws"])
    return {
        "format_version": FORMAT_VERSION,
        **decision,
        "labelled": labelled and labelled | explanation["counts"],
        "warnings": [
            *explanation["warnings"],
            *_choice_warnings(stages),
            *record["warnings"],
            *method_warnings(stages, configuration),
        ],
        "rows": record["rows"],
        "columns": record["columns"],
        "metric": preparation["coding"]["metric"][0],
        "scale": preparation["scale"],
        "transform": preparation["transform"],
        "grid": grid,
        **{
            test: {key: stages.get(test, _SKIPPED)[key] for key in _SKIPPED}
            for test in ("separation", "dependence")
        },
        "stability": stages.get("stability") if labelled else None,
        "baseline": baseline["means"]
        | {
            "random_range": [draws[len(draws) // 40], draws[-1 - len(draws) // 40]]
            if draws
            else None
        },
        "comparison": stages.get("comparison"),
        "configuration": configuration,
    }


def method_warnings(stages: dict[str, Any], configuration: dict[str, Any]) -> Iterator[str]:
    """Of all the methods, some never suit a metric. Any other that is skipped is missed."""
    if "comparison" not in stages and configuration.get("truth"):
        yield "Nothing was scored against the truth, because no methods were compared."
    metric = stages["preparation"]["preparation"]["coding"]["metric"][0]
    expected = {needs.refusal(metric) for needs in Needs if configuration["methods"] == "all"}
    skipped = defaultdict(list)
    for row in stages.get("comparison", {}).get("methods", ()):
        if row["skipped"] and row["skipped"] not in expected:
            skipped[row["skipped"]].append(row["title"])
    yield from (why_skipped(titles, reason) for reason, titles in skipped.items())


def _choice_warnings(stages: dict[str, Any]) -> Iterator[str]:
    choice, decision = stages["choice"], stages["decision"]
    best = decision["recommended"]
    if best and any(best[key] not in values for key, values in choice["grid"].items()):
        yield (
            "No setting that you gave has two clusters, so the recommendation lies outside your "
            "grid. To label the rows at one of yours, set `focus`."
        )
    if (
        decision["verdict"] == "no clusters"
        and choice["recommendations"]
        and not decision["labelled"]
    ):
        tested, found = stages["separation"]["rows_tested"], choice["recommendations"][0]
        if 2 * tested < stages["preparation"]["rows"]["used"]:
            yield (
                f"The test saw {tested:,} of the rows, and can miss small groups. The search saw "
                "more, and suggests some. To see them, set `focus` to "
                f"{found['eps']},{found['min_pts']}."
            )


def provenance(configuration: dict[str, Any], checksum: str) -> dict[str, Any]:
    is_read = "path" in configuration
    return {
        "input": configuration["path"] if is_read else None,
        "sha256": checksum if is_read else None,
        "versions": {"python": python_version()} | {name: version(name) for name in _PACKAGES},
    }
