"""The cells of a grid, as their jobs have stored them."""

from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from densweep.engine.hierarchy import load_core_distances
from densweep.study.results import GridValues
from densweep.study.sweep import CellReader


def stored_cells(
    variants: list[str], grid: GridValues, cells: list[Path], hierarchies: list[Path]
) -> CellReader:
    """The files come in the order of the product of variants, eps and MinPts."""
    settings = product(grid["eps"], grid["min_pts"])
    cell_at = dict(zip(product(variants, settings), cells, strict=True))
    hierarchy_at = dict(zip(product(variants, grid["min_pts"]), hierarchies, strict=True))
    core_distances = cache(load_core_distances)

    def read(variant: str, setting: tuple[float, int]) -> tuple[np.ndarray, np.ndarray]:
        eps, min_pts = setting
        is_core = core_distances(hierarchy_at[variant, min_pts]) <= eps
        return np.load(cell_at[variant, setting]), is_core

    return read
