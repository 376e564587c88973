"""Draw one batch of a test's replicates."""

from pathlib import Path
from typing import Any

import numpy as np

from densweep.study.hypotheses import build_test


def main(
    test: str, points: Path, seed: int, grid: dict[str, Any], first: int, last: int, draws: Path
) -> None:
    np.save(draws, build_test(test, points, seed, grid).draw(range(first - 1, last)))
