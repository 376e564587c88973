"""Draw the clusters, real beside shuffled."""

from pathlib import Path
from typing import Any

import numpy as np

from densweep.report.figures.clusters import clusters_figure
from densweep.report.figures.style import save
from densweep.report.view import view_of
from densweep.study.json_files import read_json
from densweep.study.points import load_points


def main(
    points: list[Path], labels: list[Path], record: Path, cell: dict[str, Any], figure: list[Path]
) -> None:
    tables, codings = zip(*map(load_points, points), strict=True)
    view = view_of(list(tables), codings[0], read_json(record)["preparation"])
    save(clusters_figure(view, list(map(np.load, labels)), cell), figure)
