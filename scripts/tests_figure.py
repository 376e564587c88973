"""Draw both tests against their null distributions."""

from pathlib import Path

from densweep.report.figures.nulls import tests_figure
from densweep.report.figures.style import save
from densweep.study.json_files import read_json


def main(separation: Path, dependence: Path, figure: list[Path]) -> None:
    save(tests_figure(read_json(separation), read_json(dependence)), figure)
