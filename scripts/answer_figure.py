"""Draw the groups of labels.csv."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.report.figures import style
from densweep.report.figures.clusters import answer_figure
from densweep.study.grouping import Grouping
from densweep.study.prepare import Prepared


def main(prepared: Path, grouping: Path, figure: list[Path]) -> None:
    style.save(answer_figure(load(Prepared, prepared), load(Grouping, grouping)), figure)
