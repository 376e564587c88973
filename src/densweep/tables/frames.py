"""A table from data whose columns have types already: a frame, an Arrow table or an array."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from densweep.errors import InputError
from densweep.tables.arrow_types import as_series, legible, plain
from densweep.tables.header import column_names
from densweep.tables.spelling import is_marked
from densweep.tables.table import Table

_NOT_CONVERTIBLE = (pa.ArrowException, OverflowError, TypeError, ValueError)


def as_table(data: Any, missing: Sequence[str] = ()) -> Table:
    """Read a pandas or Polars frame, an Arrow table, an array or a list of rows.

    Cells that equal one of the `missing` marks count as missing. `data` is left as it is.
    """
    columns = _as_arrow(data)
    if not columns.num_rows or not columns.num_columns:
        raise InputError("the table has no rows of data")
    values, originals = {}, {}
    for name, column in zip(column_names(columns.column_names), columns.columns, strict=True):
        known = plain(column)
        if (marked := is_marked(known, missing)).any():
            known = pc.if_else(marked, None, known)
        values[name], originals[name] = as_series(known), column
    lines = np.arange(1, columns.num_rows + 1)
    return Table(pd.DataFrame(values), lines, originals=originals)


def column_of(values: Any) -> pa.Array:
    """Values of several types have no Arrow type in common, so they become text."""
    try:
        return pa.array(values, from_pandas=True)
    except _NOT_CONVERTIBLE:
        texts = pd.Series(values, dtype=object).map(legible, na_action="ignore")
        return pa.array(texts, pa.large_string(), from_pandas=True)


def _as_arrow(data: Any) -> pa.Table:
    if isinstance(data, pd.Series):
        return _from_pandas(data.to_frame("" if data.name is None else data.name))
    if isinstance(data, pd.DataFrame):
        return _from_pandas(data)
    if hasattr(data, "__arrow_c_stream__"):
        return _from_stream(data)
    return _from_pandas(_frame_of(data))


def _from_stream(data: Any) -> pa.Table:
    if not isinstance(data, pa.Table):
        stream = pa.chunked_array(data)
        if not pa.types.is_struct(stream.type):
            return pa.table([stream], [str(getattr(data, "name", ""))])
        data = pa.table(data)
    return _with_index_first(data)


def _with_index_first(table: pa.Table) -> pa.Table:
    """pandas stores its index after the columns, or only describes it if it is a range."""
    levels = (table.schema.pandas_metadata or {}).get("index_columns", [])
    first = {}
    for at, level in enumerate(levels):
        if isinstance(level, dict):
            numbers = np.arange(level["start"], level["stop"], level["step"])
            if level["name"] is not None and len(numbers) == len(table):
                first[str(level["name"])] = pa.array(numbers)
        elif level in table.column_names:
            column, table = table[level], table.drop_columns(level)
            if not level.startswith("__index_level_"):
                first[level] = column
            elif len(levels) > 1 or not pa.types.is_integer(column.type):
                first[f"level_{at}" if len(levels) > 1 else "index"] = column
    return pa.table([*first.values(), *table.columns], [*first, *table.column_names])


def _frame_of(data: Any) -> pd.DataFrame:
    if hasattr(data, "toarray"):
        raise InputError("a sparse matrix is not a table; pass `matrix.toarray()`")
    try:
        if isinstance(data, np.ndarray):
            data = data.astype(data.dtype.newbyteorder("="), copy=False)
        frame = pd.DataFrame(data)
    except (TypeError, ValueError) as error:
        raise InputError(f"the data is not a table of rows and columns: {error}") from None
    is_named = not isinstance(frame.columns, pd.RangeIndex)
    return frame if is_named else frame.set_axis([""] * frame.shape[1], axis=1)


def _from_pandas(frame: pd.DataFrame) -> pa.Table:
    index, names, columns = frame.index, [], []
    if index.names != [None] or index.dtype.kind not in "iu":
        for at, name in enumerate(index.names):
            unnamed = f"level_{at}" if index.nlevels > 1 else "index"
            names.append(unnamed if name is None else str(name))
            columns.append(column_of(index.get_level_values(at)))
    for name, column in frame.items():
        names.append(str(tuple(map(str, name)) if isinstance(name, tuple) else name))
        columns.append(column_of(_native(column)))
    return pa.table(columns, names)


def _native(column: pd.Series) -> pd.Series:
    """Arrow takes neither sparse columns, nor another machine's byte order, nor long doubles."""
    if isinstance(column.dtype, pd.SparseDtype):
        return column.sparse.to_dense()
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufmM":
        kind = column.dtype.newbyteorder("=")
        return column.astype(np.float64 if kind == np.longdouble else kind)
    return column
