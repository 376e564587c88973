"""A text file or a worksheet as a block of strings, before any meaning is given to it."""

import csv
import datetime
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densweep.errors import InputError

SAMPLE_ROWS = 300
_DELIMITERS = "\t;|,"  # a tie goes to the one that is less likely to stand inside a cell
_CELLS_AT_ONCE = 10_000  # more would live long enough to keep the garbage collector busy
_ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *(f"cp{page}" for page in (1252, 1254, 1250, 1251, 1253, 1255, 1256, 1257, 932, 949, 950)),
    "gb18030",
]


@dataclass
class Cells:
    """The rows that are not empty, with the spaces around each cell removed."""

    columns: list[pa.ChunkedArray]
    lines: np.ndarray  # where each row stands in the file, counted from 1
    fields: np.ndarray  # how many cells it was written with
    delimiter: str = ""
    note: str = ""  # a guess that the user should know of

    def head(self) -> list[tuple[str, ...]]:
        return list(
            zip(*(column[:SAMPLE_ROWS].to_pylist() for column in self.columns), strict=True)
        )

    def from_row(self, first: int) -> "Cells":
        columns = [column[first:] for column in self.columns]
        return Cells(columns, self.lines[first:], self.fields[first:], self.delimiter, self.note)


def text_cells(path: Path, encoding: str | None, delimiter: str | None, ragged: bool) -> Cells:
    note = ""
    if encoding is None:
        encoding = _guess_encoding(path)
        if not encoding.startswith(("utf", "ascii")):
            note = f"The file was read as {encoding}. If its accents look wrong, set `encoding`."

    def lines() -> Iterator[str]:
        with path.open(encoding=encoding, newline="") as file:
            yield file.readline().removeprefix("\ufeff")
            yield from file

    try:
        head = list(islice(lines(), SAMPLE_ROWS))
        announced = head[0].strip('"\r\n') if head[0].lower().startswith(("sep=", '"sep=')) else ""
        delimiter = delimiter or announced[4:5] or _guess_delimiter(head, path, ragged)
        cells = _collect(_records(lines, delimiter, skip_first=bool(announced)))
    except UnicodeError as error:
        raise InputError(f"the file is not {encoding} text ({error}); check `encoding`") from None
    cells.delimiter, cells.note = delimiter, note
    return cells


def sheet_cells(path: Path, sheet: str | None) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        names = book.sheet_names
        if sheet is not None and sheet not in names:
            raise InputError(f"there is no sheet {sheet!r}; the sheets are {', '.join(names)}")
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False)
            for name in ([sheet] if sheet else names)
        ]
    except CalamineError as error:
        raise InputError(f"the workbook cannot be read: {error}") from None
    filled = [each for each in sheets if each.width] or sheets[:1]
    tables = [each for each in filled if each.width > 1 and each.height > 2] or filled
    if len(tables) > 1:
        listed = ", ".join(repr(each.name) for each in tables)
        raise InputError(f"several sheets hold a table ({listed}); choose one with `sheet`")
    rows = tables[0].to_python(skip_empty_area=False)
    return _collect((line, list(map(_as_text, row))) for line, row in enumerate(rows, 1))


def _as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def _guess_encoding(path: Path) -> str:
    from charset_normalizer import from_path

    matches = from_path(path, threshold=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    # The ranking judges language, of which a table has little; valid UTF-8 is no accident.
    is_utf8 = (match for match in matches if match.encoding == "utf_8" and match.multi_byte_usage)
    best = next(is_utf8, matches.best())
    if best is None:
        raise InputError(
            "the file is not text in any usual encoding; if it is text, set `encoding`"
        )
    return best.encoding


def _guess_delimiter(head: list[str], path: Path, ragged: bool) -> str:
    """The one that splits the most rows into one same number of cells."""

    def score(delimiter: str) -> int:
        reader = csv.reader(
            (line[:100_000] for line in head), delimiter=delimiter, skipinitialspace=True
        )
        try:
            widths = Counter(len(row) for row in reader if len(row) > 1)
        except csv.Error:
            return 0
        return widths.total() if ragged else max(widths.values(), default=0)

    best = max(_DELIMITERS, key=score)
    is_split = 2 * score(best) >= sum(bool(line.strip()) for line in head)
    return (
        best if is_split or path.suffix.lower() in (".csv", ".tsv") else max(best, " ", key=score)
    )


def _records(lines: Any, delimiter: str, skip_first: bool) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    line, has_long_record = 1, False
    for row in reader:
        if line > skip_first:
            yield line, row
        has_long_record |= reader.line_num > line
        line = reader.line_num + 1
    if has_long_record:  # a line break in a cell, or a stray quote that has swallowed rows
        reader, line = (
            csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True),
            1,
        )
        try:
            for _ in reader:
                line = reader.line_num + 1
        except csv.Error:
            raise InputError(f"a quotation mark in row {line} is not closed properly") from None


def _collect(records: Iterable[tuple[int, list[str]]]) -> Cells:
    records = iter(records)
    blocks: list[list[pa.Array]] = []
    lines, fields, size = [], [], 1
    while block := list(islice(records, size)):
        numbers, rows = zip(*block, strict=True)
        columns = zip_longest(*rows, [""], fillvalue="")
        trimmed = [
            pc.utf8_trim_whitespace(pa.array(each[:-1], pa.large_string())) for each in columns
        ]
        is_filled = np.any([pc.binary_length(each).to_numpy() for each in trimmed], axis=0)
        blocks.append([each.filter(is_filled) for each in trimmed])
        lines.append(np.array(numbers)[is_filled])
        fields.append(np.array(list(map(len, rows)))[is_filled])
        size = max(SAMPLE_ROWS, _CELLS_AT_ONCE // len(trimmed))
    if not sum(map(len, lines)):
        raise InputError("the file is empty")
    blanks = [pa.repeat(pa.scalar("", pa.large_string()), len(block[0])) for block in blocks]
    whole = [
        pa.chunked_array(
            [
                block[at] if at < len(block) else blank
                for block, blank in zip(blocks, blanks, strict=True)
            ]
        )
        for at in range(max(map(len, blocks)))
    ]
    return Cells(whole, np.concatenate(lines), np.concatenate(fields))
