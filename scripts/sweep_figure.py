"""Draw the sweep as heat maps."""

from pathlib import Path
from typing import Any

from densweep.report.figures.style import save
from densweep.report.figures.sweep import sweep_figure
from densweep.report.wording import distance_unit
from densweep.study.json_files import read_json
from densweep.study.sweep_table import read_sweep


def main(sweep: Path, record: Path, cell: dict[str, Any], figure: list[Path]) -> None:
    unit = distance_unit(read_json(record)["preparation"])
    save(sweep_figure(read_sweep(sweep), cell, unit), figure)
