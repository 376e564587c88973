"""Write each cell's counts beside their range in shuffled tables."""

import csv
from pathlib import Path

from densweep.study.json_files import read_json


def main(dependence: Path, bands: Path) -> None:
    cells = read_json(dependence)["cells"]
    with bands.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(
            file, list(cells[0]) if cells else ["eps", "min_pts"], lineterminator="\n"
        )
        writer.writeheader()
        writer.writerows(cells)
