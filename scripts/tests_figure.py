"""Draw both tests against their null distributions."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.report.figures import style
from densweep.report.figures.nulls import tests_figure
from densweep.study.results import TestResult


def main(separation: Path, dependence: Path, figure: list[Path]) -> None:
    style.save(tests_figure(load(TestResult, separation), load(TestResult, dependence)), figure)
