"""Draw the lesson's rings under every compared method."""

from pathlib import Path

from densweep.report.figures.compared import Compared
from densweep.report.figures.methods import method_figure
from densweep.report.figures.style import save
from densweep.study.method_results import Result
from densweep.study.points import load_points

AS_GIVEN = {"columns": ["x", "y"], "kinds": ["number"] * 2, "transform": "none", "center": []}


def main(results: list[Path], points: Path, figure: list[Path]) -> None:
    by_method = {result.method: result for result in map(Result.load, results)}
    rings = Compared(by_method, *load_points(points), AS_GIVEN, aspect=1.0)
    save(method_figure("partitions", rings), figure)
