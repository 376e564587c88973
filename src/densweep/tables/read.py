"""Read a table from any of the supported kinds of file."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from densweep.engine.coding import YES_NO
from densweep.errors import InputError
from densweep.tables.reading.cells import SAMPLE_ROWS, Record
from densweep.tables.reading.encoding import decode
from densweep.tables.reading.formats import content_of, format_of
from densweep.tables.reading.json_rows import read_json
from densweep.tables.reading.layout import table_among
from densweep.tables.reading.options import ReadOptions
from densweep.tables.reading.sheets import Worksheet
from densweep.tables.reading.text import TextFile
from densweep.tables.reading.typed_files import read_folder, read_typed
from densweep.tables.table import Table

__all__ = ["BASKET_COLUMN", "ReadOptions", "read_table"]

BASKET_COLUMN = "items"


def read_table(path: Path, options: ReadOptions) -> Table:
    """Read a file, or a folder of Parquet files. docs/tables.md says what is assumed."""
    try:
        return read_folder(path, options.missing) if path.is_dir() else _read_file(path, options)
    except (InputError, OSError, UnicodeError) as error:
        raise InputError(f"{path.name}: {error}") from None


def _read_file(path: Path, options: ReadOptions) -> Table:
    suffix, content = content_of(path)
    kind = format_of(suffix)
    notes: list[str] = []
    if kind == "workbook":
        table = _read_rows(Worksheet(content, options.sheet, options.skip_rows), options)
    elif kind == "JSON":
        table = read_json(decode(content, options.encoding, notes), options.missing)
    elif kind == "text":
        text = decode(content, options.encoding, notes)
        if text[:1000].lstrip("[ \t\r\n").startswith('{"'):
            table = read_json(text, options.missing)
        else:
            is_ragged = options.baskets is not False
            rows = TextFile(text, suffix, options.delimiter, options.skip_rows, is_ragged)
            del text, content  # as large as the table itself
            table = _read_rows(rows, options)
    else:
        table = read_typed(content, suffix, options.missing)
    table.notes += notes
    return table


def _read_rows(source: TextFile | Worksheet, options: ReadOptions) -> Table:
    if not any(cell.strip() for _, row in source.records() for cell in row):
        skipped = f"nothing is left after skipping {options.skip_rows} rows"
        raise InputError(skipped if options.skip_rows else "the file is empty")
    if options.baskets or (options.baskets is None and not _answers_yes_or_no(source.records())):
        table = _baskets(source.records(), options)
    else:
        table = table_among(source.cells(), options)
    table.notes += source.notes
    return table


def _answers_yes_or_no(records: Iterable[Record]) -> bool:
    cells = [cell.strip().lower() for _, row in islice(records, 1, SAMPLE_ROWS) for cell in row]
    return 3 * sum(cell.removesuffix(".0") in YES_NO for cell in cells) > sum(map(bool, cells))


def _baskets(records: Iterable[Record], options: ReadOptions) -> Table:
    gaps = {"", *options.missing}
    rows = {
        line: [item for item in map(str.strip, row) if item not in gaps]
        for line, row in records
        if any(map(str.strip, row))
    }
    lines = list(rows)[1 if options.header else 0 :]
    if not lines:
        raise InputError("the table has no rows of data")
    baskets = pd.Series([rows[line] for line in lines], dtype=object)
    return Table(pd.DataFrame({BASKET_COLUMN: baskets}), np.array(lines))
