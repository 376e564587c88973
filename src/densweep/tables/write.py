"""Write a table back with each row's cluster and role."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from densweep.tables.arrow_types import (
    as_text,
    decoded,
    for_parquet,
    is_number_type,
    is_text,
    save_parquet,
)
from densweep.tables.frames import column_of
from densweep.tables.number_style import as_numbers_if_lossless, as_written
from densweep.tables.table import Table

_FORMULA = r"^\s*[-+=@]|^[\t\r]"
# A sign alone, or before a number.
_HARMLESS = r"^[-+]?\p{Sc}?([\d.,]+([eE][-+]?\d+)?( ?[%\p{Sc}])?)?$"


def with_results(table: Table, clustered: Sequence[str], added: dict[str, pa.Array]) -> pa.Table:
    """Every row and column of the input, then the `added` columns.

    The `clustered` columns of a text file are written as the numbers that were read. Every other
    column is as the file had it. One that has the name of an added column is kept as input_NAME.
    """
    fields, columns = [], []
    for name, values in table.frame.items():
        column, style = table.originals.get(name), None
        was_parsed = column is not None and is_text(column.type) and values.dtype.kind in "iuf"
        if column is None or (was_parsed and name in clustered):
            column = column_of(values)
        elif was_parsed and table.habits.delimiter:
            column, style = as_numbers_if_lossless(column, values)
        kept_as = name
        while kept_as in added or (kept_as != name and kept_as in table.frame):
            kept_as = f"input_{kept_as}"
        fields.append(pa.field(kept_as, column.type, metadata=style))
        columns.append(column)
    fields += [pa.field(name, column.type) for name, column in added.items()]
    return pa.table([*columns, *added.values()], schema=pa.schema(fields))


def write_parquet(rows: pa.Table | pd.DataFrame, path: Path) -> None:
    table = _as_arrow(rows)
    columns = list(map(for_parquet, table.columns))
    save_parquet(pa.table(columns, table.column_names, metadata=table.schema.metadata), path)


def write_csv(rows: pa.Table | pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = _as_arrow(rows)
    names = _defused(pa.array(table.column_names)).to_pylist()
    columns = map(as_written, table.columns, (field.metadata for field in table.schema))
    pyarrow.csv.write_csv(pa.table(list(map(_for_csv, columns)), names), path)


def _as_arrow(rows: pa.Table | pd.DataFrame) -> pa.Table:
    return rows if isinstance(rows, pa.Table) else pa.Table.from_pandas(rows, preserve_index=False)


def _for_csv(column: pa.ChunkedArray) -> pa.ChunkedArray:
    column = decoded(column)
    kind = column.type
    is_plain = is_number_type(kind) or pa.types.is_date(kind) or kind == pa.bool_()
    return column if is_plain else _defused(as_text(column))


def _defused(text: pa.ChunkedArray) -> pa.ChunkedArray:
    is_formula = pc.match_substring_regex(text, _FORMULA)
    if not pc.any(is_formula).as_py():
        return text
    is_formula = pc.and_not(is_formula, pc.match_substring_regex(text, _HARMLESS))
    return pc.if_else(is_formula, pc.utf8_replace_slice(text, 0, 0, "'"), text)
