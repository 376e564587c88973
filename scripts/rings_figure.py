"""Draw the rings under both methods."""

from pathlib import Path

from densweep.report.figures.clusters import rings_figure
from densweep.report.figures.style import save
from densweep.study.json_files import read_json


def main(rings: Path, figure: list[Path]) -> None:
    save(rings_figure(read_json(rings)), figure)
