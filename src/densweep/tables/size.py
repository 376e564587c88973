"""A quick estimate of a table's size, made before the table is read."""

import zipfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

_PROBED_BYTES = 2**20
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
    if path.is_dir():
        sizes = [size_of(part) for part in path.rglob("*.parquet")]
        return Size(sum(size.rows for size in sizes), sum(size.cells for size in sizes))
    suffix, stored = path.suffix.lower(), path.stat().st_size
    try:
        if suffix in (".parquet", ".pq"):
            from pyarrow.parquet import read_metadata

            footer = read_metadata(path)
            return Size(footer.num_rows, footer.num_rows * footer.num_columns)
        if suffix == ".npy":
            import numpy as np

            array = np.load(path, mmap_mode="r")
            return Size(len(np.atleast_1d(array)), array.size * max(len(array.dtype), 1))
        with path.open("rb") as file:
            start = file.read(_PROBED_BYTES)
    except (ValueError, EOFError, OSError, zipfile.BadZipFile):
        return Size(0, 0)  # the job that reads the file says what is wrong with it
    if suffix.startswith((".xl", ".ods")):  # a compressed cell takes at least about two bytes
        return Size(min(stored // 4, 2**20), stored // 2)
    scale = stored / max(len(start), 1)
    rows = max(map(start.count, b"\n\r")) + 1
    # Long text takes memory as many cells would.
    cells = max(rows + max(map(start.count, b",;\t| ")), len(start) // 20)
    return Size(round(rows * scale), round(cells * scale))
