"""Compare the data with a test's replicates."""

from pathlib import Path

import numpy as np

from densweep.pipeline.store import load, save
from densweep.study.hypotheses import build_test, conclude
from densweep.study.prepare import Prepared
from densweep.study.results import GridValues


def main(
    prepared: Path,
    batches: list[Path],
    seed: int,
    grid: GridValues | None,
    replicates: int,
    result: Path,
) -> None:
    test = build_test(load(Prepared, prepared), seed, grid)
    draws = np.concatenate([np.load(batch) for batch in batches])
    save(conclude(test, draws[:replicates]), result)
