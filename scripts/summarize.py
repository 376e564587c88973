"""Gather a study's findings in summary.json."""

from pathlib import Path

from densweep.pipeline.store import load, load_optional, save
from densweep.stats.significance.baseline import Baseline
from densweep.study.prepare import Record
from densweep.study.results import (
    Comparison,
    Configuration,
    Decision,
    Explanation,
    Shortlist,
    Stability,
    TestResult,
)
from densweep.study.summary import Findings, summarize
from densweep.study.unusual import Outliers


def main(
    record: Path,
    shortlist: Path,
    decision: Path,
    explanation: Path,
    outliers: Path,
    baseline: Path,
    separation: Path | None,
    dependence: Path | None,
    stability: Path | None,
    comparison: Path | None,
    checksum: Path | None,
    configuration: Configuration,
    summary: Path,
) -> None:
    findings = Findings(
        load(Record, record),
        load(Shortlist, shortlist),
        load(Decision, decision),
        load(Explanation, explanation),
        load(Outliers, outliers).summary,
        load(Baseline, baseline),
        load_optional(TestResult, separation),
        load_optional(TestResult, dependence),
        load_optional(Stability, stability),
        load_optional(Comparison, comparison),
    )
    save(summarize(findings, configuration, load_optional(str, checksum)), summary)
