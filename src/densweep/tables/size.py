"""A quick estimate of a table's size, made before the table is read."""

import re
import zipfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from densweep.tables.reading import formats

_PROBED_BYTES = 2**20
_SMALL_CELLS = 50_000
_UNPACKED_BYTES = 2**24  # of a compressed file; the rest is taken to shrink at most so much:
_USUAL_GROWTH = 12


class Size(NamedTuple):
    rows: int
    cells: int

    @property
    def is_small(self) -> bool:
        return self.cells < _SMALL_CELLS


@cache
def size_of(path: Path) -> Size:
    """Exact for Parquet, Arrow and NumPy files. For others it errs upwards."""
    try:
        if not path.is_dir():
            return _size_of_file(path)
        sizes = []
        for part in filter(formats.is_parquet, formats.files_in(path)):
            rows, cells = _size_of_typed(part, "Parquet")
            sizes.append((rows, cells + rows * str(part.relative_to(path)).count("=")))
        return Size(sum(rows for rows, _ in sizes), sum(cells for _, cells in sizes))
    except (ValueError, KeyError, *formats.UNPACKING_ERRORS):
        return Size(0, 0)  # the job that reads the file says what is wrong with it


def _size_of_file(path: Path) -> Size:
    stored, is_compressed = path.stat().st_size, formats.is_compressed(path)
    with formats.opened(path) as (suffix, file):
        kind = formats.format_of(suffix)
        start = file.read(_UNPACKED_BYTES if is_compressed else _PROBED_BYTES)
    is_whole = len(start) < _UNPACKED_BYTES
    if is_compressed:
        stored = len(start) if is_whole else max(len(start), _USUAL_GROWTH * stored)
    if kind in ("text", "JSON"):
        return _size_of_text(start[:_PROBED_BYTES], stored, kind)
    if kind == "workbook" or is_compressed:  # a packed cell takes at least about two bytes
        return Size(min(stored // 4, 2**20) if kind == "workbook" else stored // 4, stored // 2)
    return _size_of_typed(path, kind)


def _size_of_text(start: bytes, stored: int, kind: str) -> Size:
    scale = stored / max(len(start), 1)
    rows = max(map(start.count, b"\n\r")) + 1
    # Long text takes memory as many cells would.
    cells = max(rows + max(map(start.count, b",;\t| ")), len(start) // 20)
    if kind == "JSON":  # one line may hold all the rows, or all of a column
        rows = len(re.findall(rb"[]}][\s,]*[\[{]", start)) + 1
        rows = rows if rows > 1 else cells
    return Size(round(rows * scale), round(cells * scale))


def _size_of_typed(path: Path, kind: str) -> Size:
    if kind == "NumPy":
        import numpy as np

        array = np.load(path, mmap_mode="r")
        return Size(len(np.atleast_1d(array)), array.size * max(len(array.dtype), 1))
    if kind == "sparse":
        import numpy as np

        with zipfile.ZipFile(path) as archive, archive.open("shape.npy") as file:
            rows, *_, columns = np.lib.format.read_array(file).tolist()
            stored = archive.getinfo("data.npy").file_size
        # It is written out if it is narrow, and else reduced to fewer columns.
        return Size(rows, rows * min(columns, 1000) + stored // 4)
    if kind == "Parquet":
        from pyarrow.parquet import read_metadata

        footer = read_metadata(path)
        groups = map(footer.row_group, range(footer.num_row_groups))
        # A vector counts as the numbers in it.
        cells = sum(
            group.column(at).num_values for group in groups for at in range(group.num_columns)
        )
        return Size(footer.num_rows, cells)
    import pyarrow as pa

    with pa.memory_map(str(path)) as file:
        is_file = file.read_at(6, 0) == b"ARROW1"
        file.seek(0)
        open_arrow = pa.ipc.open_file if is_file else pa.ipc.open_stream
        kinds = open_arrow(file).schema.types
        has_lists = any(kind.num_fields or isinstance(kind, pa.BaseExtensionType) for kind in kinds)
        listed = file.size() // 4 if has_lists else 0  # about, as a number takes four bytes
        file.seek(0)
        first_column = pa.ipc.IpcReadOptions(included_fields=[0])
        rows = open_arrow(file, options=first_column).read_all().num_rows
    return Size(rows, max(rows * len(kinds), listed))
