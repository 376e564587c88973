"""Draw one batch of a test's replicates."""

from pathlib import Path

import numpy as np

from densweep.pipeline.store import load
from densweep.study.hypotheses import build_test
from densweep.study.prepare import Prepared
from densweep.study.results import GridValues


def main(
    prepared: Path, seed: int, grid: GridValues | None, first: int, last: int, draws: Path
) -> None:
    test = build_test(load(Prepared, prepared), seed, grid)
    np.save(draws, test.draw(range(first - 1, last)))
