"""Draw the noise rows against random markings."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.report.figures import style
from densweep.report.figures.distances import baseline_figure
from densweep.report.wording import distance_unit
from densweep.stats.significance.baseline import Baseline
from densweep.study.prepare import Record


def main(baseline: Path, record: Path, figure: list[Path]) -> None:
    unit = distance_unit(load(Record, record)["preparation"])
    style.save(baseline_figure(load(Baseline, baseline), unit), figure)
