"""Files whose columns have types: Parquet, Arrow, NumPy, SciPy, and folders of Parquet files."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from densweep.engine.memory import require_memory
from densweep.errors import InputError
from densweep.tables.frames import as_table, with_index_first
from densweep.tables.geometry import with_geoparquet_points
from densweep.tables.reading.formats import UNPACKING_ERRORS, files_in, format_of, is_parquet
from densweep.tables.table import Table

_DAMAGE = (ValueError, KeyError, *UNPACKING_ERRORS, pa.ArrowException)
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read_typed(content: bytes, suffix: str, missing: Sequence[str]) -> Table:
    try:
        if format_of(suffix) == "NumPy":
            data = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
        elif format_of(suffix) == "sparse":
            data = _sparse_matrix(content)
        elif format_of(suffix) == "Parquet":
            data = pq.ParquetFile(pa.BufferReader(content)).read()
        else:
            open_arrow = pa.ipc.open_file if content.startswith(b"ARROW1") else pa.ipc.open_stream
            data = open_arrow(content).read_all()
    except _DAMAGE as error:
        cause = "it holds pickled objects" if "pickle" in str(error) else error
        raise InputError(f"the file cannot be read as {suffix}: {cause}") from None
    if isinstance(data, pa.Table):
        data = with_geoparquet_points(data)
    table = as_table(data, missing)
    stored = getattr(data, "column_names", [])
    if "__index_level_0__" in stored and table.frame.shape[1] < len(stored):
        table.notes.append("The file's unnamed index only numbers the rows, so it was not read.")
    return table


def _sparse_matrix(content: bytes) -> Any:
    from scipy import sparse

    with ZipFile(io.BytesIO(content)) as archive:
        if "format.npy" not in archive.namelist():
            raise ValueError("it holds no sparse matrix of SciPy's; save a plain array as .npy")
        require_memory(sum(each.file_size for each in archive.infolist()), "unpacking it")
    matrix = sparse.load_npz(io.BytesIO(content))
    if hasattr(matrix, "check_format"):  # SciPy's routines trust the positions
        matrix.check_format(full_check=True)
    return matrix


def read_folder(folder: Path, missing: Sequence[str]) -> Table:
    """The files are stacked in the order of their names. A sub-folder `key=value` adds a column."""
    if (folder / "_delta_log").exists() or any(folder.glob("metadata/*.metadata.json")):
        raise InputError(
            "a Delta or Iceberg folder also holds deleted rows; export its table to Parquet"
        )
    files = files_in(folder)
    parts = list(filter(is_parquet, files))
    if not parts:
        raise InputError("the folder holds no Parquet files; name one file in it")
    partitions = [_partition(part.relative_to(folder)) for part in parts]
    try:
        stored = (pq.ParquetFile(part).read() for part in parts)
        pieces = [with_index_first(with_geoparquet_points(piece)) for piece in stored]
        whole = pa.concat_tables(pieces, promote_options="permissive")
    except _DAMAGE as error:
        raise InputError(f"the folder's files cannot be read as one table: {error}") from None
    piece_of_row = np.repeat(np.arange(len(pieces)), [len(piece) for piece in pieces])
    for key in dict.fromkeys(key for partition in partitions for key in partition):
        if key not in whole.column_names:
            values = _whole_if_plain([partition.get(key) for partition in partitions])
            whole = whole.append_column(key, values.take(piece_of_row))
    table = as_table(whole, missing)
    if others := sorted(path.name for path in set(files) - set(parts)):
        table.notes.append(f"Only Parquet files were read, not {', '.join(others[:5])}.")
    if len({frozenset(piece.column_names) for piece in pieces}) > 1:
        table.notes.append("The folder's files differ in their columns, which leaves gaps.")
    return table


def _partition(path: Path) -> dict[str, str | None]:
    pairs = [part.split("=", 1) for part in path.parent.parts if "=" in part]
    return {unquote(key): None if text == _NO_PARTITION else unquote(text) for key, text in pairs}


def _whole_if_plain(texts: list[str | None]) -> pa.Array:
    values = pa.array(texts, pa.string())
    is_whole = pc.all(pc.match_substring_regex(values, r"^(0|-?[1-9]\d{0,17})$")).as_py()
    return values.cast(pa.int64()) if is_whole else values
