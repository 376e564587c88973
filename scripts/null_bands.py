"""Write each cell's counts beside their range in shuffled tables."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.study.results import TestResult
from densweep.study.sweep import write_rows


def main(dependence: Path, bands: Path) -> None:
    write_rows(load(TestResult, dependence)["cells"], bands)
