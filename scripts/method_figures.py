"""Draw the figures of the compared methods, each of which is named by its files."""

from itertools import groupby
from pathlib import Path

from densweep.pipeline.store import load
from densweep.report.figures import style
from densweep.report.figures.compared import Compared
from densweep.report.figures.methods import method_figure
from densweep.study.comparing.results import Result
from densweep.study.prepare import Prepared


def main(results: list[Path], prepared: Path, figure: list[Path]) -> None:
    compared = Compared.of([load(Result, path) for path in results], load(Prepared, prepared))
    for name, paths in groupby(figure, lambda path: path.stem):
        style.save(method_figure(name, compared), list(paths))
