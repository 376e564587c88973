"""Draw the figures of the compared methods, each of which is named by its files."""

from itertools import groupby
from pathlib import Path

from densweep.report.figures.compared import Compared
from densweep.report.figures.methods import method_figure
from densweep.report.figures.style import save
from densweep.study.json_files import read_json
from densweep.study.method_results import Result
from densweep.study.points import load_points


def main(results: list[Path], points: Path, record: Path, figure: list[Path]) -> None:
    by_method = {result.method: result for result in map(Result.load, results)}
    compared = Compared(by_method, *load_points(points), read_json(record)["preparation"])
    for name, paths in groupby(figure, lambda path: path.stem):
        save(method_figure(name, compared), list(paths))
