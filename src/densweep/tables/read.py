"""Read a table from any of the supported kinds of file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from densweep.engine.coding import YES_NO
from densweep.errors import InputError
from densweep.tables.cells import Cells, sheet_cells, text_cells
from densweep.tables.column_types import typed_table
from densweep.tables.frames import as_table
from densweep.tables.header import column_names, find_start
from densweep.tables.spelling import is_number
from densweep.tables.table import Habits, Table

BASKET_COLUMN = "items"
_TOTAL = re.compile(r"\b(totale?s?|totaal|summ?e?|suma|gesamt|toplam)\b", re.IGNORECASE)
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


@dataclass(frozen=True)
class ReadOptions:
    """None means: find out from the file. config/README.md explains each."""

    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int = 0
    baskets: bool | None = False
    missing: Sequence[str] = ()
    habits: Habits = field(default_factory=Habits)  # of an earlier file of the same columns


def read_table(path: Path, options: ReadOptions) -> Table:
    try:
        table = _read(path, options)
        if table.frame.empty:
            raise InputError("the table has no rows of data")
        if options.missing:
            marked = as_table(table.frame, options.missing)
            table.frame, table.originals = marked.frame, marked.originals
    except (InputError, OSError) as error:
        raise InputError(f"{path.name}: {error}") from None
    return table


def _read(path: Path, options: ReadOptions) -> Table:
    suffix = path.suffix.lower()
    if suffix in (".parquet", ".pq", ".npy"):
        return _read_typed(path, is_array=suffix == ".npy")
    if suffix in _WORKBOOKS:
        cells = sheet_cells(path, options.sheet)
    else:
        cells = text_cells(path, options.encoding, options.delimiter, options.baskets is not False)
    cells = cells.from_row(int(np.searchsorted(cells.lines, options.skip_rows + 1)))
    if not len(cells.lines):
        raise InputError(f"nothing is left after skipping {options.skip_rows} rows")
    if options.baskets or (options.baskets is None and not _answers_yes_or_no(cells)):
        table = _baskets(cells.from_row(1 if options.header else 0))
    else:
        table = _columns(cells, options)
    table.notes += [cells.note] if cells.note else []
    return table


def _read_typed(path: Path, is_array: bool) -> Table:
    try:
        if is_array:
            array = np.load(path, allow_pickle=False)
            frame = pd.DataFrame(array.astype(array.dtype.newbyteorder("=")))
            frame = frame if array.dtype.names else frame.set_axis([""] * frame.shape[1], axis=1)
        else:
            frame = pd.read_parquet(path)
    except (ValueError, EOFError, pa.ArrowException) as error:
        raise InputError(f"the file cannot be read as {path.suffix}: {error}") from None
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    return Table.of(frame.set_axis(column_names(list(frame.columns)), axis=1))


def _columns(cells: Cells, options: ReadOptions) -> Table:
    start, has_header = find_start(cells, options.header)
    if options.skip_rows:
        start, has_header = 0, has_header or (start > 0 and options.header is not False)
    if options.delimiter is None and not has_header:
        _refuse_split_decimals(cells, start)
    names = [column[start].as_py() if has_header else "" for column in cells.columns]
    body, width = cells.from_row(start + has_header), int(cells.fields[start])
    if has_header and _has_row_names(body, width):
        names, width = ["", *names[:-1]], width + 1
    _refuse_long_rows(body, width)
    kept = [at for at, column in enumerate(body.columns) if names[at] or _first_filled(column) >= 0]
    columns = dict(
        zip(
            column_names([names[at] for at in kept]), (body.columns[at] for at in kept), strict=True
        )
    )
    table = typed_table(columns, body.lines, cells.delimiter, options.decimal, options.habits)
    if _ends_with_totals(table.frame):
        above = {name: column[:-1] for name, column in columns.items()}
        table = typed_table(
            above, body.lines[:-1], cells.delimiter, options.decimal, options.habits
        )
        table.notes.append(
            f"Row {body.lines[-1]} adds up the rows above it, so it was not read as data."
        )
    if start:
        table.notes.append(f"The rows above row {cells.lines[start]} were taken as a title.")
    return table


def _ends_with_totals(frame: pd.DataFrame) -> bool:
    """Whether the last row holds the sums of two columns, or of one beside a word like Total."""
    numbers = frame.select_dtypes("number").to_numpy(np.float64, na_value=np.nan)
    if len(numbers) < 4:
        return False
    above, last = numbers[:-1], numbers[-1]
    is_sum = np.isclose(np.nansum(above, axis=0), last, rtol=1e-4, atol=0) & (
        (above != 0).sum(axis=0) > 2
    )
    is_named = any(_TOTAL.search(cell) for cell in frame.iloc[-1] if isinstance(cell, str))
    sums = (is_sum & (last != 0)).sum()
    return sums > 0 if is_named else sums > max(1, np.isfinite(last).sum() / 2)


def _has_row_names(body: Cells, width: int) -> bool:
    """R gives its row names no heading. With commas, the extra cell may be a number's decimals."""
    is_one_longer = len(body.lines) > 0 and (body.fields == width + 1).all()
    return is_one_longer and body.delimiter != "," and _first_filled(body.columns[width]) >= 0


def _first_filled(column: pa.ChunkedArray) -> int:
    return pc.index(pc.not_equal(column, ""), True).as_py()


def _refuse_long_rows(body: Cells, width: int) -> None:
    rows = [row for column in body.columns[width:] if (row := _first_filled(column)) >= 0]
    if rows:
        raise InputError(
            f"row {body.lines[min(rows)]} has {body.fields[min(rows)]} cells, but the table has "
            f"{width} columns. Quote any cell that holds a {body.delimiter!r}, or set `delimiter`. "
            "If each row lists the items of a basket, set `metric` to jaccard."
        )


def _refuse_split_decimals(cells: Cells, start: int) -> None:
    """One column with decimal commas looks like a title above two columns of whole numbers."""
    rows = cells.head()[start:]
    is_split = start == 1 and cells.delimiter == "," and (cells.fields[0], len(rows[0])) == (1, 2)
    if is_split and all(is_number(",".join(row).rstrip(",")) for row in rows):
        raise InputError(
            f"row {cells.lines[1]} ({','.join(rows[0])}) could be one number with a decimal comma, "
            "or two columns; set `delimiter` to ';' for the first, or to ',' for the second"
        )


def _answers_yes_or_no(cells: Cells) -> bool:
    filled = [cell.lower() for row in cells.head()[1:] for cell in row if cell]
    return 3 * sum(cell.removesuffix(".0") in YES_NO for cell in filled) > len(filled)


def _baskets(cells: Cells) -> Table:
    rows = zip(*(column.to_pylist() for column in cells.columns), strict=True)
    baskets = [[item for item in row if item] for row in rows]
    return Table(pd.DataFrame({BASKET_COLUMN: pd.Series(baskets, dtype=object)}), cells.lines)
