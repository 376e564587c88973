"""Compare the data with a test's replicates."""

from pathlib import Path
from typing import Any

import numpy as np

from densweep.study.hypotheses import as_json, build_test
from densweep.study.json_files import write_json


def main(
    test: str,
    points: Path,
    batches: list[Path],
    seed: int,
    grid: dict[str, Any],
    replicates: int,
    result: Path,
) -> None:
    steps = build_test(test, points, seed, grid)
    draws = np.concatenate([np.load(batch) for batch in batches])[:replicates]
    write_json(as_json(steps.conclude(steps.observed(), draws)), result)
