"""The memory and time that a job asks a cluster for, from the size of its table.

Jobs are submitted in groups, before their inputs exist, so the size comes from the user's file.
"""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

_PROBED_BYTES = 2**20
_SNAKEMAKE_MB = 300  # on the node, Snakemake runs beside the job
_LEAST_MINUTES = 3  # enough to start, and to compile the kernels
_SECONDS_FOR_A_CELL, _SECONDS_FOR_A_PAIR_OF_CELLS = 2e-5, 2e-10
_MOST_PRUNED_COLUMNS = 12  # in more, a search may have to measure every pair of rows
_SMALL_CELLS = 50_000


class Size(NamedTuple):
    rows: int
    cells: int

    @property
    def is_small(self) -> bool:
        return self.cells < _SMALL_CELLS


@cache
def size_of(path: Path) -> Size:
    """Exact for Parquet and NumPy files. For others it errs upwards."""
    suffix, stored = path.suffix.lower(), path.stat().st_size
    try:
        if suffix in (".parquet", ".pq"):
            from pyarrow.parquet import read_metadata

            footer = read_metadata(path)
            return Size(footer.num_rows, footer.num_rows * footer.num_columns)
        if suffix == ".npy":
            array = np.load(path, mmap_mode="r")
            return Size(len(np.atleast_1d(array)), array.size * max(len(array.dtype), 1))
        with path.open("rb") as file:
            start = file.read(_PROBED_BYTES)
    except (ValueError, EOFError, OSError):
        return Size(0, 0)  # the job that reads the file says what is wrong with it
    if suffix.startswith((".xl", ".ods")):  # a compressed cell takes at least about two bytes
        return Size(min(stored // 4, 2**20), stored // 2)
    scale = stored / max(len(start), 1)
    rows = max(map(start.count, b"\n\r")) + 1
    # Long text takes memory as many cells would.
    cells = max(rows + max(map(start.count, b",;\t| ")), len(start) // 20)
    return Size(round(rows * scale), round(cells * scale))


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
