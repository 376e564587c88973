"""Write report.html."""

from pathlib import Path

from densweep.report.page import render_report
from densweep.report.wording import distance_unit
from densweep.study.job import read_json, run
from densweep.study.sweep_table import read_sweep


def main(
    summary: Path,
    record: Path,
    explanation: Path,
    sweep: Path,
    lesson: list[Path],
    figures: list[Path],
    report: Path,
) -> None:
    findings = read_json(summary)
    page = render_report(
        findings["provenance"]["input"] or "the lesson",
        figures,
        summary=findings,
        unit=distance_unit(read_json(record)["preparation"]),
        clusters=read_json(explanation)["largest"],
        sweep=read_sweep(sweep),
        lesson=read_json(lesson[0]) if lesson else None,
    )
    report.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    run(main)
