"""Draw the sweep as heat maps."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.report.figures import style
from densweep.report.figures.sweep import sweep_figure
from densweep.report.wording import distance_unit
from densweep.study.prepare import Record
from densweep.study.search import Cut
from densweep.study.sweep import read_sweep


def main(sweep: Path, record: Path, cut: Path, figure: list[Path]) -> None:
    unit = distance_unit(load(Record, record)["preparation"])
    style.save(sweep_figure(read_sweep(sweep), load(Cut, cut).setting, unit), figure)
