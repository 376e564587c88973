"""Compare the data with a test's replicates."""

from pathlib import Path

import numpy as np

from densweep.pipeline.indexes import load_index
from densweep.pipeline.store import load, save
from densweep.study.hypotheses import build_test, conclude
from densweep.study.prepare import Prepared
from densweep.study.results import GridValues


def main(
    prepared: Path,
    index: Path,
    batches: list[Path],
    seed: int,
    grid: GridValues | None,
    replicates: int,
    result: Path,
) -> None:
    used = load(Prepared, prepared)
    test = build_test(used, seed, grid)
    draws = np.concatenate([np.load(batch) for batch in batches])
    save(conclude(test, draws[:replicates], used, load_index(index)), result)
