"""Count the clusters and noise of every cell."""

from pathlib import Path

from densweep.pipeline.cells import stored_cells
from densweep.study.results import GridValues
from densweep.study.sweep import count_cells, write_rows


def main(
    cells: list[Path], hierarchies: list[Path], variants: list[str], grid: GridValues, sweep: Path
) -> None:
    write_rows(count_cells(variants, grid, stored_cells(variants, grid, cells, hierarchies)), sweep)
