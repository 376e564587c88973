"""Run k-means and DBSCAN on the lesson's rings."""

from pathlib import Path

from densweep.lesson.rings import ring_experiment
from densweep.pipeline.store import save


def main(seed: int, rings: Path) -> None:
    save(ring_experiment(seed), rings)
