"""Draw the k-distance curve."""

from pathlib import Path
from typing import Any

from densweep.engine.hierarchy import load_core_distances
from densweep.report.figures.distances import k_distance_figure
from densweep.report.figures.style import save
from densweep.report.wording import distance_unit
from densweep.study.json_files import read_json


def main(hierarchies: list[Path], record: Path, cell: dict[str, Any], figure: list[Path]) -> None:
    unit = distance_unit(read_json(record)["preparation"])
    save(k_distance_figure(list(map(load_core_distances, hierarchies)), cell, unit), figure)
