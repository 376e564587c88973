"""Write report.html."""

from pathlib import Path

from densweep.report.page.render import render_report
from densweep.study.json_files import read_json
from densweep.study.sweep_table import read_sweep


def main(
    summary: Path,
    record: Path,
    explanation: Path,
    sweep: Path,
    explorer: Path,
    dependence: list[Path],
    lesson: list[Path],
    rings: list[Path],
    figures: list[Path],
    commands: dict[str, str],
    report: Path,
) -> None:
    page = render_report(
        figures,
        summary=read_json(summary),
        preparation=read_json(record)["preparation"],
        explanation=read_json(explanation),
        sweep=read_sweep(sweep),
        explorer=read_json(explorer),
        bands=read_json(dependence[0])["cells"] if dependence else [],
        lesson=read_json(lesson[0]) if lesson else None,
        rings=read_json(rings[0]) if rings else None,
        commands=commands,
    )
    report.write_text(page, encoding="utf-8", newline="\n")
