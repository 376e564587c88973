"""Draw the clusters, real beside shuffled."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.report.figures import style
from densweep.report.figures.clusters import shown_clusters_figure
from densweep.study.prepare import Prepared
from densweep.study.results import Seeding
from densweep.study.search import Cut


def main(
    prepared: Path, cuts: list[Path], variants: list[str], seeding: Seeding, figure: list[Path]
) -> None:
    shown = {variant: load(Cut, path) for variant, path in zip(variants, cuts, strict=True)}
    style.save(shown_clusters_figure(load(Prepared, prepared), seeding, shown), figure)
