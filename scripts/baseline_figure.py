"""Draw the noise rows against random markings."""

from pathlib import Path

from densweep.report.figures.distances import baseline_figure
from densweep.report.figures.style import save
from densweep.report.wording import distance_unit
from densweep.study.json_files import read_json


def main(baseline: Path, record: Path, figure: list[Path]) -> None:
    unit = distance_unit(read_json(record)["preparation"])
    save(baseline_figure(read_json(baseline), unit), figure)
