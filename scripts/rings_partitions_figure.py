"""Draw the lesson's rings under every compared method."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.report.figures import style
from densweep.report.figures.compared import Compared
from densweep.report.figures.methods import method_figure
from densweep.study.comparing.results import Result
from densweep.study.prepare import Prepared


def main(results: list[Path], prepared: Path, figure: list[Path]) -> None:
    rings = Compared.of(
        [load(Result, path) for path in results], load(Prepared, prepared), aspect=1.0
    )
    style.save(method_figure("partitions", rings), figure)
