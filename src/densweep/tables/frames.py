"""A table from data whose columns have types already: a frame, an Arrow table or an array."""

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from densweep.engine.inputs.arrays import as_array, checked_sparse, is_sparse
from densweep.engine.memory import require_memory
from densweep.errors import InputError
from densweep.tables.arrow_types import as_series, is_text, legible, plain
from densweep.tables.column_types import typed_table
from densweep.tables.header import column_names
from densweep.tables.reading.notation import is_marked
from densweep.tables.spelling import Spelling
from densweep.tables.table import Habits, Table
from densweep.tables.vectors.sparse import SPARSE_COLUMN, spelt_out

_NOT_CONVERTIBLE = (pa.ArrowException, OverflowError, TypeError, ValueError)
_ROWS_AT_ONCE = 256
_MOST_WRITTEN_OUT = 1000  # columns of a sparse matrix
_SPELT_BYTES = 100  # for each of its values
_MIXED = {b"densweep": b"mixed"}  # on a field of text that was made from values of several types


def as_table(data: Any, missing: Sequence[str] = (), parse_text: bool = False) -> Table:
    """Read a pandas or Polars frame, an Arrow table, an array, a sparse matrix or a list of rows.

    Cells that equal one of the `missing` marks count as missing. Text stays text, unless it stands
    among numbers or `parse_text` is set. `data` is left as it is.
    """
    if is_sparse(data):
        data = _of_sparse(data)
    if _is_array_of_numbers(data) and not missing:
        return _of_numbers(data)
    columns = _as_arrow(data)
    if not columns.num_rows or not columns.num_columns:
        raise InputError("the table has no rows of data")
    originals = dict(zip(column_names(columns.column_names), columns.columns, strict=True))
    values, untyped = {}, {}
    for (name, column), field in zip(originals.items(), columns.schema, strict=True):
        known = plain(column)
        if field.metadata == _MIXED or (parse_text and is_text(known.type)):
            untyped[name] = Spelling(known.fill_null(""), missing)
        elif (marked := is_marked(known, missing)).any():
            known = pc.if_else(marked, None, known)
        values[name] = as_series(known)
    lines = np.arange(1, columns.num_rows + 1)
    parsed = typed_table(untyped, lines, "", None, Habits())
    frame = pd.DataFrame(values | dict(parsed.frame.items()))
    return Table(frame, lines, parsed.flaws, parsed.notes, originals=originals)


def _of_sparse(matrix: Any) -> np.ndarray | pd.DataFrame:
    """Its width alone decides the form, so that new rows take the same."""
    if matrix.ndim != 2 or matrix.shape[1] <= _MOST_WRITTEN_OUT:
        return as_array(matrix, np.result_type(matrix.dtype, np.float32).type)
    require_memory(_SPELT_BYTES * (matrix.shape[0] + matrix.nnz), "reading the sparse matrix")
    return spelt_out(checked_sparse(matrix)).to_frame(SPARSE_COLUMN)


def _is_array_of_numbers(data: Any) -> bool:
    if type(data) is not np.ndarray or data.ndim != 2 or not data.size or not data.dtype.isnative:
        return False
    return data.dtype.kind in "iu" or data.dtype in (np.float32, np.float64)


def _of_numbers(array: np.ndarray) -> Table:
    """One block, not a copy of each column. It is turned in pieces that fit the cache."""
    by_column = np.empty(array.shape[::-1], array.dtype)
    for start in range(0, len(array), _ROWS_AT_ONCE):
        by_column[:, start : start + _ROWS_AT_ONCE] = array[start : start + _ROWS_AT_ONCE].T
    names = column_names([""] * len(by_column))
    return Table.of(pd.DataFrame(by_column.T, columns=names, copy=False))


def column_of(values: Any) -> pa.Array:
    """Values of several types have no Arrow type in common, so they become text."""
    if isinstance(values, list) or pd.api.types.is_object_dtype(values):
        kinds = set(map(type, values))
        if {datetime.date, datetime.datetime} <= kinds:  # Arrow would drop the time of day
            values = [pd.Timestamp(v) if type(v) is datetime.date else v for v in values]
        is_gap = pd.Series(values, dtype=object).isna().to_numpy()
        kinds = {type(value) for value, gap in zip(values, is_gap, strict=True) if not gap}
        # Arrow would take True for 1, and a number for a date.
        if (len(kinds) > 1 and kinds & {bool, bytes, str}) or _has_numbers_and_times(kinds):
            return _as_texts(values)
    try:
        return pa.array(values, from_pandas=True)
    except _NOT_CONVERTIBLE:
        return _as_texts(values)


def _has_numbers_and_times(kinds: set[type]) -> bool:
    times = datetime.date | datetime.time | datetime.timedelta
    return bool(kinds & {int, float}) and any(issubclass(kind, times) for kind in kinds)


def _as_texts(values: Any) -> pa.Array:
    texts = pd.Series(values, dtype=object).map(legible, na_action="ignore")
    return pa.array(texts.astype(object), pa.large_string(), from_pandas=True)


def _as_arrow(data: Any) -> pa.Table:
    if isinstance(data, pd.Series):
        return _from_pandas(data.to_frame("" if data.name is None else data.name))
    if isinstance(data, pd.DataFrame):
        return _from_pandas(data)
    if hasattr(data, "__arrow_c_stream__"):
        return _from_stream(data)
    return _from_pandas(_frame_of(data))


def _from_stream(data: Any) -> pa.Table:
    try:
        table = data if isinstance(data, pa.Table) else pa.table(data)
    except pa.ArrowInvalid:  # the stream is one column
        return pa.table([pa.chunked_array(data)], [str(getattr(data, "name", ""))])
    return with_index_first(table)


def with_index_first(table: pa.Table) -> pa.Table:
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
    try:
        if isinstance(data, np.ndarray):
            data = data.astype(data.dtype.newbyteorder("="), copy=False)
        frame = pd.DataFrame(data)
    except (TypeError, ValueError) as error:
        raise InputError(f"the data is not a table of rows and columns: {error}") from None
    is_named = not isinstance(frame.columns, pd.RangeIndex)
    return frame if is_named else frame.set_axis([""] * frame.shape[1], axis=1)


def _from_pandas(frame: pd.DataFrame) -> pa.Table:
    index, named = frame.index, []
    if index.names != [None] or index.dtype.kind not in "iu":
        for at, name in enumerate(index.names):
            unnamed = f"level_{at}" if index.nlevels > 1 else "index"
            named.append(
                (unnamed if name is None else name, index.get_level_values(at).to_series())
            )
    fields, columns = [], []
    for name, values in [*named, *frame.items()]:
        column = column_of(_native(values))
        is_mixed = is_text(column.type) and pd.api.types.infer_dtype(values).startswith("mixed")
        name = str(tuple(map(str, name)) if isinstance(name, tuple) else name)
        fields.append(pa.field(name, column.type, metadata=_MIXED if is_mixed else None))
        columns.append(column)
    return pa.table(columns, schema=pa.schema(fields))


def _native(column: pd.Series) -> pd.Series:
    """Convert what Arrow does not take: bins, sparse columns, foreign byte order, long doubles."""
    if isinstance(getattr(column.dtype, "categories", None), pd.IntervalIndex | pd.PeriodIndex):
        return column.cat.rename_categories(str)
    if isinstance(column.dtype, pd.SparseDtype):
        return column.sparse.to_dense()
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufmM":
        kind = column.dtype.newbyteorder("=")
        return column.astype(np.float64 if kind == np.longdouble else kind)
    return column
