"""Where the table lies among the cells of a text file or a worksheet.

The table is the run of rows that have numbers in the same columns. The words just above them name
the columns. Every other row is named in a note and not read as data.
"""

import numpy as np
import pyarrow as pa

from densweep.errors import InputError
from densweep.tables.column_types import numeric_spellings, typed_table
from densweep.tables.frames import column_of
from densweep.tables.header import column_names
from densweep.tables.reading.cells import SAMPLE_ROWS, Cells, filled
from densweep.tables.reading.notation import is_missing, is_number
from densweep.tables.reading.options import ReadOptions
from densweep.tables.reading.remarks import remarks, repeated_headers
from densweep.tables.reading.summaries import summary_rows
from densweep.tables.reading.top import Head, find_head, header_names, names_in_comments
from densweep.tables.spelling import Spelling
from densweep.tables.table import Table


def table_among(cells: Cells, options: ReadOptions) -> Table:
    head = find_head(cells, options.header, options.skip_rows > 0, options.missing)
    head, names = _named(cells, head, options)
    notes, end = [], head.start + len(head.header)
    if head.start:
        notes.append(f"The rows above row {cells.lines[head.start]} were taken as a title.")
    notes += _note(cells.lines[head.start + 1 : end], "units or more of the header")
    body = cells.rows(slice(end, None))
    if not len(body):
        raise InputError("the table has no rows of data")
    is_header = repeated_headers(body, head.header)
    notes += _note(body.lines[is_header], "the header again")
    body = body.rows(~is_header)
    is_remark = remarks(body, head.numeric, options.missing)
    notes += _note(body.lines[is_remark], "remarks")
    body = body.rows(~is_remark)
    if not len(body):
        raise InputError("the table has no rows of data")

    width = int(cells.fields[head.start])
    if len(head.header) and _has_row_names(body, width):
        names, width = ["", *names[:-1]], width + 1
    _refuse_long_rows(body, width)
    kept = [at for at, column in enumerate(body.columns) if names[at] or filled(column).any()]
    positions = dict(zip(column_names([names[at] for at in kept]), kept, strict=True))

    spellings = _spellings(body, positions, options)
    is_summary = _summaries(spellings, len(body), options)
    if is_summary.any():
        notes += _note(body.lines[is_summary], "a total or another summary of the other rows")
        body = body.rows(~is_summary)
        spellings = _spellings(body, positions, options)
    table = typed_table(spellings, body.lines, cells.delimiter, options.decimal, options.habits)
    if body.typed is not None:
        for name, at in positions.items():
            table.originals[name] = _as_typed(body.typed[:, at], table.frame[name].dtype.kind)
    table.notes[:0] = notes
    return table


def _named(cells: Cells, head: Head, options: ReadOptions) -> tuple[Head, list[str]]:
    names = names_in_comments(cells, head) if options.header is not False else None
    if options.header and cells.comments:  # a header in a comment is a header too
        unforced = find_head(cells, None, options.skip_rows > 0, options.missing)
        names = names_in_comments(cells, unforced)
    if names:
        if f"# {names[0]}" in (*options.habits.decimals, *options.habits.texts):
            names[0] = f"# {names[0]}"  # as a stored model knows it
        head = head._replace(header=head.header[:0])
    elif len(head.header):
        names = header_names(head.header)
    elif options.delimiter is None:
        _refuse_split_decimals(cells, head.start)
    names = names or []
    return head, names + [""] * (len(cells.columns) - len(names))


def _note(lines: np.ndarray, what: str) -> list[str]:
    if len(lines) < 2:
        return [f"Row {line} holds {what}, so it was not read as data." for line in lines]
    listed = ", ".join(map(str, lines[:5]))
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return [f"Rows {listed}{more} hold {what}, so they were not read as data."]


def _spellings(body: Cells, positions: dict[str, int], options: ReadOptions) -> dict[str, Spelling]:
    return {
        name: Spelling(
            body.columns[at], options.missing, None if body.typed is None else body.typed[:, at]
        )
        for name, at in positions.items()
    }


def _summaries(spellings: dict[str, Spelling], length: int, options: ReadOptions) -> np.ndarray:
    numeric = numeric_spellings(spellings, options.habits)
    marks = {name: options.decimal or each.evident_decimal() for name, each in numeric.items()}
    usual = next(filter(None, marks.values()), ".")
    numbers = np.array([each.parse(marks[name] or usual) for name, each in numeric.items()])
    labels = [
        each.cells
        for name, each in spellings.items()
        if name not in numeric or len(each.misfits(marks[name] or usual))
    ]
    with np.errstate(all="ignore"):
        return summary_rows(numbers.reshape(len(numeric), length), labels)


def _as_typed(values: np.ndarray, kind: str) -> pa.ChunkedArray:
    """A worksheet's column as it was. It has no whole numbers of its own, only floats."""
    cells = [
        int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell
        for cell in values
    ]
    gaps = {cell for cell in cells if isinstance(cell, str)} - {""}
    if kind not in "iuf" or len(gaps) > 1 or not all(map(is_missing, gaps)):
        gaps = set()
    return pa.chunked_array([column_of([None if c == "" or c in gaps else c for c in cells])])


def _has_row_names(body: Cells, width: int) -> bool:
    """R gives its row names no heading. With commas, the extra cell may be a number's decimals."""
    if not (body.fields == width + 1).all() or not filled(body.columns[width]).any():
        return False
    names = body.columns[0][:SAMPLE_ROWS].to_pylist()
    are_words = not any(map(is_number, names)) and len(set(names)) == len(names)
    is_counting = names == [str(row + 1) for row in range(len(names))] and len(names) > 3
    return body.delimiter != "," or are_words or is_counting


def _refuse_long_rows(body: Cells, width: int) -> None:
    is_long = np.any([filled(column) for column in body.columns[width:]], axis=0)
    for row in np.flatnonzero(is_long)[:1]:
        raise InputError(
            f"row {body.lines[row]} has {body.fields[row]} cells, but the table has "
            f"{width} columns. Quote any cell that holds a {body.delimiter!r}, or set `delimiter`. "
            "If each row lists the items of a basket, set `metric` to jaccard."
        )


def _refuse_split_decimals(cells: Cells, start: int) -> None:
    """One column with decimal commas looks like a title above two columns of whole numbers."""
    if start != 1 or cells.delimiter != "," or (cells.fields[0], len(cells.columns)) != (1, 2):
        return
    rows = cells.rows(slice(start, SAMPLE_ROWS)).texts()
    if all(is_number(",".join(row).rstrip(",")) for row in rows):
        raise InputError(
            f"row {cells.lines[1]} ({','.join(rows[0])}) could be one number with a decimal comma, "
            "or two columns; set `delimiter` to ';' for the first, or to ',' for the second"
        )
