"""Count the clusters and noise of every cell."""

from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from densweep.engine.hierarchy import Counts, load_core_distances
from densweep.study.sweep_table import write_sweep


def main(grid: dict[str, Any], cells: list[Path], hierarchies: list[Path], sweep: Path) -> None:
    """The files come in the order of the grid's product."""
    variants, eps, min_pts = grid["variant"], grid["eps"], grid["min_pts"]
    core = dict(zip(product(variants, min_pts), map(load_core_distances, hierarchies), strict=True))
    rows = [
        (variant, radius, each, *Counts.of(np.load(cell), core[variant, each] <= radius))
        for (variant, radius, each), cell in zip(
            product(variants, eps, min_pts), cells, strict=True
        )
    ]
    write_sweep(rows, sweep)
