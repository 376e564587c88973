"""Draw the k-distance curve."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.report.figures import style
from densweep.report.figures.distances import k_distance_figure
from densweep.report.wording import distance_unit
from densweep.study.prepare import Record
from densweep.study.search import Cut


def main(cuts: list[Path], record: Path, figure: list[Path]) -> None:
    shown = [load(Cut, path) for path in cuts]
    unit = distance_unit(load(Record, record)["preparation"])
    style.save(
        k_distance_figure([cut.core_distances for cut in shown], shown[0].setting, unit), figure
    )
