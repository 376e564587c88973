"""Split a text into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from densweep.errors import InputError
from densweep.tables.reading.cells import SAMPLE_ROWS, Cells, Record

_DELIMITERS = "\t;|,"  # a tie goes to the one that is less likely to stand inside a cell
_SEPARATOR = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)  # Excel's first line
_COMMENT = re.compile(r"(#[#!]+|#(?! of | ?[,;|\t])(?=\s)|//)(.*)", re.DOTALL)  # not "# of visits"
_LINE_END = r"\r\n|\r|\n"


class TextFile:
    """The rows of a text, below the skipped rows and the comments at its top."""

    def __init__(
        self, text: str, suffix: str, delimiter: str | None, skip_rows: int, is_ragged: bool
    ) -> None:
        self.notes: list[str] = []
        self._data, self._first_line, comments, start = text.encode(), 1, [], 0
        for line in self._lines():
            if announced := _SEPARATOR.match(line):
                delimiter = delimiter or announced[1]
            elif (comment := _COMMENT.match(line)) and self._first_line > skip_rows:
                comments.append(comment[2].strip())
            elif line.strip() and self._first_line > skip_rows:
                break
            self._first_line += 1
            start += len(line.encode())
        self._data = self._data[start:]
        self._has_quoting, self._has_line_breaks_in_cells = True, False
        self.delimiter = delimiter or self._guess_delimiter(suffix, is_ragged)
        self._check_quotes()
        self._comments = [row for each in comments for row in self._reader([each], self.delimiter)]
        if comments:
            self.notes.append(f"The comments above row {self._first_line} were not read as data.")

    def records(self) -> Iterator[Record]:
        reader, line = self._reader(self._lines(), self.delimiter), self._first_line
        for row in reader:
            yield line, row
            line = self._first_line + reader.line_num

    def cells(self) -> Cells:
        """Arrow is the faster parser, but only Python's can skip spaces that follow a delimiter."""
        data, delimiter = self._data, self.delimiter.encode()
        padding = [b"  ", b"\n ", b"\r "] if delimiter == b" " else []
        padding += [delimiter + b' "', b'  "'] if b'"' in data else []
        is_padded = data.startswith(b" ") or any(each in data for each in padding)
        is_for_arrow = data and len(delimiter) == 1 and not is_padded
        cells = self._split_by_arrow() if is_for_arrow else Cells.of(self.records())
        cells.delimiter, cells.comments = self.delimiter, self._comments
        return cells.without_empty_rows()

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self._data), "utf-8", newline="")

    def _reader(self, lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
        csv.field_size_limit(2**31 - 1)
        quoting: Any = csv.QUOTE_MINIMAL if self._has_quoting else csv.QUOTE_NONE
        return csv.reader(
            lines, delimiter=delimiter, skipinitialspace=True, quoting=quoting, strict=strict
        )

    def _guess_delimiter(self, suffix: str, is_ragged: bool) -> str:
        """The one that splits the most rows into one same number of cells."""
        head = [line for line in islice(self._lines(), SAMPLE_ROWS) if line.strip()]
        # A line break or a delimiter between quotes says nothing about the file.
        rows = re.split(_LINE_END, re.sub(r'(?<!\w)"[^"\t]*"', "_", "".join(head)).strip())

        def score(delimiter: str) -> int:
            cells = (row.split() if delimiter == " " else row.split(delimiter) for row in rows)
            widths = Counter(width for width in map(len, cells) if width > 1)
            return widths.total() if is_ragged else max(widths.values(), default=0)

        best = max(_DELIMITERS, key=score)
        is_split = 2 * score(best) >= len(rows)
        return best if is_split or suffix in (".csv", ".tsv") else max(best, " ", key=score)

    def _check_quotes(self) -> None:
        """A stray quotation mark must not swallow rows. Between tabs, it is a plain character."""
        if b'"' not in self._data:
            return
        split = f"\\x{{{self.delimiter.encode()[0]:x}}}"
        cell = rf'( *"([^"]|"")*" *| *([^" {split}\r\n][^{split}\r\n]*)?)'
        one_line = cell.replace('[^"]', r'[^"\r\n]')
        whole = pa.array([self._data], pa.large_binary())

        def consists_of(pattern: str) -> bool:
            rows = rf"^({pattern}[{split}\r\n])*{pattern}$"
            return pc.match_substring_regex(whole, rows)[0].as_py()

        if consists_of(one_line):
            return
        self._has_line_breaks_in_cells = True
        line, is_swallowing = self._first_stray_quote(is_well_formed=consists_of(cell))
        if line and self.delimiter == "\t":
            self._has_quoting = False
            self.notes.append(
                f"Quotes were read as plain characters, as row {line} has a lone one."
            )
        elif is_swallowing:
            raise InputError(
                f"a quotation mark in row {line} is not closed; remove the stray quote"
            )
        elif line:
            self.notes.append(
                f"Row {line} has quotes inside a quoted cell, and may have lost some."
            )

    def _first_stray_quote(self, is_well_formed: bool) -> tuple[int, bool]:
        """Its row, or 0, and whether it makes one cell of several lines."""
        lines = list(self._lines())
        reader, start, first = self._reader(lines, self.delimiter), 0, 0
        for row in reader:
            spanned, line = lines[start : reader.line_num], self._first_line + start
            start = reader.line_num
            if '"' not in spanned[0]:
                continue
            is_stray = not is_well_formed and not self._is_strict(spanned)
            are_rows = all(each.count(self.delimiter) >= max(len(row) - 1, 1) for each in spanned)
            if len(spanned) > 1 and is_stray:
                return line, True
            if are_rows and len(spanned) > (1 if self.delimiter == "\t" else 3):
                return line, True
            first = first or (line if is_stray else 0)
        return first, False

    def _is_strict(self, lines: list[str]) -> bool:
        try:
            list(self._reader(lines, self.delimiter, strict=True))
        except csv.Error:
            return False
        return True

    def _split_by_arrow(self) -> Cells:
        """Arrow takes the rows of the usual width, and hands the few others back."""
        widths = Counter(len(row) for _, row in islice(self.records(), SAMPLE_ROWS) if row)
        names = list(map(str, range(widths.most_common(1)[0][0])))
        others: list[Record] = []

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            others.append((row.number, next(self._reader([row.text], self.delimiter))))
            return "skip"

        block_size = min(len(self._data) + 1, 2**24)  # the longest row must fit in a block
        table = pyarrow.csv.read_csv(
            pa.BufferReader(self._data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=block_size),
            pyarrow.csv.ParseOptions(
                delimiter=self.delimiter,
                quote_char='"' if self._has_quoting else False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        )
        unusual = Cells.of(others)
        numbers = np.delete(np.arange(1, len(table) + len(others) + 1), unusual.lines - 1)
        cells = Cells(table.columns, numbers, np.full(len(table), len(names))).merged(unusual)
        cells.lines += self._first_line - 1
        if self._has_line_breaks_in_cells:
            breaks = sum(pc.count_substring_regex(c, _LINE_END).to_numpy() for c in cells.columns)
            cells.lines += np.cumsum(breaks) - breaks
        return cells
