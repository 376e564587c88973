"""Write report.html."""

from pathlib import Path

from densweep.pipeline.store import load, load_optional
from densweep.report.page.render import render_report
from densweep.study.prepare import Record
from densweep.study.results import Comparison, Explanation, Summary, TestResult
from densweep.study.sweep import read_sweep


def main(
    summary: Path,
    record: Path,
    explanation: Path,
    sweep: Path,
    explorer: Path,
    dependence: Path | None,
    lesson: Path | None,
    rings: Path | None,
    figures: list[Path],
    report: Path,
) -> None:
    page = render_report(
        load(Summary, summary),
        load(Record, record),
        load(Explanation, explanation),
        read_sweep(sweep),
        load(dict, explorer),
        load_optional(TestResult, dependence),
        {path.stem: path.read_bytes() for path in figures},
        load_optional(dict, lesson),
        load_optional(Comparison, rings),
    )
    report.write_text(page, encoding="utf-8", newline="\n")
