"""Columns of any Arrow type as plain values and as legible text."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def is_number_type(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def is_list(kind: pa.DataType) -> bool:
    return hasattr(kind, "value_field") and not pa.types.is_map(kind)


def decoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The same values, without a dictionary or runs."""
    if pa.types.is_dictionary(column.type):
        if is_text(column.type.value_type):  # Arrow cannot look up views of strings
            column = column.cast(pa.dictionary(column.type.index_type, pa.large_string()))
        return column.cast(column.type.value_type)
    return pc.run_end_decode(column) if pa.types.is_run_end_encoded(column.type) else column


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Bytes are written in hexadecimal, items with commas, and other nested values as JSON."""
    column = decoded(column)
    kind = column.type
    if isinstance(kind, pa.FixedShapeTensorType):
        return as_text(column.cast(kind.storage_type))
    if _is_vector_type(kind):
        return _vectors_as_text(column)
    is_temporal = pa.types.is_temporal(kind) and not pa.types.is_interval(kind)
    if pa.types.is_duration(kind) or getattr(kind, "extension_name", "").startswith("pandas."):
        return pa.chunked_array([pa.array(column.to_pandas().astype("string"), pa.large_string())])
    if is_temporal:  # without decimals of a second that are all zero
        return pc.replace_substring_regex(column.cast(pa.large_string()), r"\.0+(\D|$)", r"\1")
    if is_text(kind) or is_number_type(kind) or kind in (pa.bool_(), pa.null()):
        return column.cast(pa.large_string())
    return pa.chunked_array([pa.array(map(legible, column.to_pylist()), pa.large_string())])


def _is_vector_type(kind: pa.DataType) -> bool:
    if pa.types.is_fixed_size_list(kind):
        return is_number_type(kind.value_type)
    is_plain_list = pa.types.is_list(kind) or pa.types.is_large_list(kind)
    return is_plain_list and pa.types.is_floating(kind.value_type)


def _vectors_as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """As `[0.1, 0.2]`, which can be read again."""
    text = pa.large_string()
    comma, start, end, nothing = (pa.scalar(each, text) for each in (", ", "[", "]", ""))
    chunks = []
    for chunk in column.chunks:
        lists = chunk.cast(pa.large_list(column.type.value_type))
        numbers = lists.flatten().cast(text).fill_null("NaN")
        ends = np.cumsum([0, *lists.value_lengths().fill_null(0).to_numpy()])
        lists = pa.LargeListArray.from_arrays(ends, numbers, mask=lists.is_null())
        chunks.append(
            pc.binary_join_element_wise(start, pc.binary_join(lists, comma), end, nothing)
        )
    return pa.chunked_array(chunks, text)


def legible(value: object) -> str | None:
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list) and all(map(_is_plain_item, value)):
        return ", ".join(map(str, value))
    if isinstance(value, list | dict):
        return json.dumps(value, default=legible, ensure_ascii=False, skipkeys=True)
    return None if value is None else str(value)


def _is_plain_item(item: object) -> bool:
    """Whether the item can be told from its neighbours in a list with commas."""
    return isinstance(item, int) or (isinstance(item, str) and item != "" and "," not in item)


def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers, truth values, times, text or lists of those: the kinds that a study knows."""
    column = decoded(column)
    kind = column.type
    if isinstance(kind, pa.FixedShapeTensorType):
        return plain(column.cast(kind.storage_type))
    if pa.types.is_decimal(kind):  # by way of text, the nearest float is found
        return column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_float16(kind):
        return column.cast(pa.float32())
    if pa.types.is_date(kind):
        return column.cast(pa.timestamp("ms"))
    if is_list(kind) and is_number_type(kind.value_type):
        return column
    if is_list(kind) and (is_text(kind.value_type) or pa.types.is_dictionary(kind.value_type)):
        # Arrow's own casts do not reach every layout of list and string.
        return pa.chunked_array([pa.array(column.to_pylist())])
    is_time = pa.types.is_timestamp(kind) or pa.types.is_duration(kind)
    return column if is_number_type(kind) or is_time or kind == pa.bool_() else as_text(column)


def as_series(column: pa.ChunkedArray) -> pd.Series:
    """Whole numbers and truth values keep their type beside gaps."""
    if column.null_count and pa.types.is_integer(column.type):
        name = str(column.type).replace("uint", "UInt").replace("int", "Int")
        return column.to_pandas(types_mapper=lambda _: pd.api.types.pandas_dtype(name))
    if column.null_count and column.type == pa.bool_():
        return column.to_pandas(types_mapper=lambda _: pd.BooleanDtype())
    return column.to_pandas()


def save_parquet(table: pa.Table, path: Path) -> None:
    """Floats seldom repeat, so a dictionary of them would only cost time."""
    repeating = [field.name for field in table.schema if not pa.types.is_floating(field.type)]
    pq.write_table(table, path, compression="zstd", compression_level=1, use_dictionary=repeating)


def for_parquet(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Parquet has no type for a union, an interval or an empty record, so these become text."""
    if pa.types.is_run_end_encoded(column.type):
        column = decoded(column)
    if pa.types.is_dictionary(column.type) and column.type.value_type == pa.string_view():
        column = decoded(column)
    return column if _fits_parquet(column.type) else as_text(column)


def _fits_parquet(kind: pa.DataType) -> bool:
    if pa.types.is_union(kind) or pa.types.is_interval(kind) or kind == pa.struct([]):
        return False
    return all(_fits_parquet(kind.field(at).type) for at in range(kind.num_fields))
