"""Run k-means and DBSCAN on the lesson's rings."""

from pathlib import Path

from densweep.lesson.rings import ring_experiment
from densweep.study.json_files import write_json


def main(seed: int, rings: Path) -> None:
    write_json(ring_experiment(seed), rings)
