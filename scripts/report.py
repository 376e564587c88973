"""Write report.html."""

import csv
from pathlib import Path
from typing import Any

from densweep.report.page import render_report
from densweep.study.job import read_json
from densweep.study.sweep_table import read_sweep


def main(
    summary: Path,
    record: Path,
    explanation: Path,
    clusters: Path,
    sweep: Path,
    explorer: Path,
    dependence: list[Path],
    lesson: list[Path],
    rings: list[Path],
    figures: list[Path],
    commands: dict[str, str],
    report: Path,
) -> None:
    preparation, explained = read_json(record)["preparation"], read_json(explanation)
    page = render_report(
        figures,
        summary=read_json(summary),
        preparation=preparation,
        explanation=explained,
        typical=read_typical(clusters, preparation, explained["largest"]),
        sweep=read_sweep(sweep),
        explorer=read_json(explorer),
        bands=read_json(dependence[0])["cells"] if dependence else [],
        lesson=read_json(lesson[0]) if lesson else None,
        rings=read_json(rings[0]) if rings else None,
        commands=commands,
    )
    report.write_text(page, encoding="utf-8", newline="\n")


def read_typical(
    clusters: Path, preparation: dict[str, Any], largest: list[dict[str, Any]]
) -> dict[str, list[Any]]:
    """For each clustered column, its typical value in each of the largest clusters."""
    wanted: dict[str, dict[str, str]] = {str(cluster["cluster"]): {} for cluster in largest}
    with clusters.open(newline="", encoding="utf-8-sig") as file:
        rows = wanted | {r["cluster"]: r for r in csv.DictReader(file) if r["cluster"] in wanted}
    typical = {}
    for name, kind in zip(preparation["columns"], preparation["kinds"], strict=True):
        if kind != "basket":
            values = [row[f"typical_{name}"] for row in rows.values()]
            typical[name] = [float(each) if each and kind == "number" else each for each in values]
    return typical
