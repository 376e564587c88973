"""Write a table back with each row's cluster and role."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

_FORMULA = r"^\s*[-+=@]|^[\t\r]"
_HARMLESS = r"^[-+]?(\d+[.,]?\d*)?$"  # a sign alone, or before a number


def labelled(
    frame: pd.DataFrame, is_used: np.ndarray, labels: np.ndarray, is_core: np.ndarray | None
) -> pd.DataFrame:
    """With no `is_core`, there are no clusters to have a role in."""
    cluster = np.zeros(len(frame), np.int32)
    role = np.zeros(len(frame), np.int8)
    cluster[is_used] = labels
    role[is_used] = -1 if is_core is None else np.where(is_core, 1, np.where(labels < 0, 3, 2))
    roles = pd.Categorical.from_codes(role, ["excluded", "core", "border", "noise"]).astype(
        "string"
    )
    return with_columns(frame, cluster=pd.arrays.IntegerArray(cluster, ~is_used), role=roles)


def with_columns(frame: pd.DataFrame, **added: object) -> pd.DataFrame:
    """An input column of the same name is kept under another."""
    for name in added.keys() & set(frame.columns):
        other = f"input_{name}"
        while other in frame:
            other = f"input_{other}"
        frame = frame.rename(columns={name: other})
    return frame.assign(**added)


def write_parquet(frame: pd.DataFrame, path: Path) -> None:
    pq.write_table(pa.Table.from_pandas(frame, preserve_index=False), path)


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = pa.Table.from_pandas(frame, preserve_index=False)
    names = _defused(pa.array(table.column_names)).to_pylist()
    pyarrow.csv.write_csv(pa.table(list(map(_for_csv, table.columns)), names), path)


def _for_csv(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _for_csv(column.cast(kind.value_type))
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return _defused(column)
    is_plain = pa.types.is_primitive(kind) or pa.types.is_decimal(kind)
    return (
        column if is_plain else _defused(pa.array(map(_as_text, column.to_pylist()), pa.string()))
    )


def _as_text(value: object) -> str | None:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return None if value is None else str(value)


def _defused(text: pa.ChunkedArray) -> pa.ChunkedArray:
    is_formula = pc.and_not(
        pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _HARMLESS)
    )
    return pc.if_else(is_formula, pc.utf8_replace_slice(text, 0, 0, "'"), text)
