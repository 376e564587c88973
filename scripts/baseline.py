"""Compare the noise rows with rows marked at random."""

from pathlib import Path

import numpy as np

from densweep.lesson.stream import MARKING, permutation
from densweep.stats.significance.baseline import NEIGHBOR, random_marking
from densweep.study.distances import neighbor_distances
from densweep.study.json_files import write_json


def main(distances: Path, labels: Path, seed: int, is_lesson: bool, baseline: Path) -> None:
    is_noise = np.load(labels) < 0
    order = permutation(len(is_noise), seed + MARKING) if is_lesson else None
    write_json(
        random_marking(neighbor_distances(distances, NEIGHBOR), is_noise, seed, order), baseline
    )
