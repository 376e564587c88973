"""summary.json: what a study found, and how. docs/outputs.md describes the keys."""

from importlib.metadata import version
from platform import python_version
from typing import Any

FORMAT_VERSION = 1
_PACKAGES = ("densweep", "numpy", "numba", "scipy", "pandas", "snakemake")
_SKIPPED = {"p_value": None, "reason": "replicates is 0", "replicates": 0, "rows_tested": 0}


def summarize(stages: dict[str, Any], configuration: dict[str, Any]) -> dict[str, Any]:
    """`stages` holds each stage's JSON under its file's name."""
    record, decision, explanation = stages["preparation"], stages["decision"], stages["explanation"]
    preparation, labelled = record["preparation"], decision["labelled"]
    baseline = stages["baseline"]
    draws = sorted(baseline["draws"])
    return {
        "format_version": FORMAT_VERSION,
        **decision,
        "labelled": labelled and labelled | explanation["counts"],
        "warnings": explanation["warnings"] + record["warnings"],
        "rows": record["rows"],
        "columns": record["columns"],
        "metric": preparation["coding"]["metric"][0],
        "scale": preparation["scale"],
        "transform": preparation["transform"],
        "grid": stages["choice"]["grid"],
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
        "configuration": configuration,
    }


def provenance(configuration: dict[str, Any], checksum: str) -> dict[str, Any]:
    is_read = "path" in configuration
    return {
        "input": configuration["path"] if is_read else None,
        "sha256": checksum if is_read else None,
        "versions": {"python": python_version()} | {name: version(name) for name in _PACKAGES},
    }
