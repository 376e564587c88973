"""Draw the rings under both methods."""

from pathlib import Path

from densweep.lesson.rings import Rings
from densweep.pipeline.store import load
from densweep.report.figures import style
from densweep.report.figures.clusters import rings_figure


def main(rings: Path, figure: list[Path]) -> None:
    style.save(rings_figure(load(Rings, rings)), figure)
