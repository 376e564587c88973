"""The memory and time that a job asks a cluster for, from the size of its table.

Jobs are submitted in groups, before their inputs exist, so the size comes from the user's file.
"""

import math
from typing import NamedTuple

from densweep.tables.size import Size

_SNAKEMAKE_MB = 300  # on the node, Snakemake runs beside the job
_LEAST_MINUTES = 3  # enough to start, and to compile the kernels
_SECONDS_FOR_A_CELL, _SECONDS_FOR_A_PAIR_OF_CELLS = 2e-5, 2e-10
_MOST_PRUNED_COLUMNS = 12  # in more, a search may have to measure every pair of rows


class Cost(NamedTuple):
    """`benchmarks/needs.py` checks each rule's figures against its measured peaks."""

    base_mb: int
    row: int = 0  # bytes for each row of the table
    cell: int = 0  # and for each of its cells
    searches: bool = False

    def mem_mb(self, size: Size, attempt: int) -> int:
        grown = (self.row * size.rows + self.cell * size.cells) / 1e6
        return math.ceil(_SNAKEMAKE_MB + self.base_mb + grown) * 2 ** (attempt - 1)

    def minutes(self, size: Size, attempt: int) -> int:
        seconds = _SECONDS_FOR_A_CELL * size.cells * bool(self.row or self.cell)
        if self.searches and size.cells > _MOST_PRUNED_COLUMNS * size.rows:
            seconds += _SECONDS_FOR_A_PAIR_OF_CELLS * size.rows * size.cells
        return (_LEAST_MINUTES + int(seconds / 60)) * 2 ** (attempt - 1)
