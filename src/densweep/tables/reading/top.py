"""Where a table starts below any title, and which rows name its columns."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from densweep.errors import InputError
from densweep.tables.reading.cells import SAMPLE_ROWS, Cells
from densweep.tables.reading.notation import is_number
from densweep.tables.reading.sample import Sample

_MOST_TITLE_ROWS = 100


class Head(NamedTuple):
    start: int  # the table's first row
    header: np.ndarray  # the rows from there that hold names and units, if any do
    numeric: np.ndarray  # for each column, whether it is mostly numbers


def find_head(cells: Cells, header: bool | None, is_at_top: bool, missing: Sequence[str]) -> Head:
    """A given `header` settles whether there is one. With `is_at_top`, no title is looked for."""
    top = _Top(cells.rows(slice(SAMPLE_ROWS)), missing)
    start = top.start_above_numbers() if top.numeric.any() else top.start_among_words()
    if header is None:
        header = top.is_header(start) or (is_at_top and start > 0)
    start = 0 if is_at_top else start
    return Head(start, top.rows[start : top.header_end(start) if header else start], top.numeric)


def header_names(header: np.ndarray) -> list[str]:
    """The first row's names. Where those repeat or span columns, the rows below complete them."""
    if len(header) == 1:
        return list(header[0])
    first = [name for name in header[0] if name]
    spans = any(not name and below and at for at, (name, below) in enumerate(header[:2].T))
    if len(set(first)) == len(first) and not spans:
        return [next(filter(None, column), "") for column in header.T]
    names, group = [], ""
    for name, *below in header.T:
        group = name or (group if any(below) else "")
        names.append(" ".join(filter(None, [group, *below])))
    return names


def names_in_comments(cells: Cells, head: Head) -> list[str] | None:
    """NumPy writes the header as a comment. It has a word for each column."""
    if head.start or len(head.header):
        return None
    width = int(np.median(cells.fields[:SAMPLE_ROWS]))
    fitting = [
        [name.strip() for name in row]
        for row in cells.comments[-3:]
        if len(row) == width
        and all(any(map(str.isalpha, name)) and name[-1] != ":" for name in row)
        and not any(map(is_number, row))
    ]
    return fitting[-1] if fitting else None


class _Top(Sample):
    def __init__(self, cells: Cells, missing: Sequence[str]) -> None:
        super().__init__(cells, missing)
        filled = self.filled
        # Judge the columns by the lower rows, where there is no title, and not by a short note.
        lower = np.arange(len(filled)) >= min(len(filled) // 2, _MOST_TITLE_ROWS)
        counts = filled.sum(axis=1)
        body = lower & (2 * counts > np.quantile(counts[lower], 0.75))
        self.in_use = filled[body].mean(axis=0) >= 0.5
        self.numeric = self.numbers[body].sum(axis=0) > self.words[body].sum(axis=0)
        self.word_count = self.words[:, self.in_use].sum(axis=1)
        self.is_padded = self.fields >= np.median(self.fields[body])
        # A title fills a cell or two. A header fills most, or all but those above the row names.
        self.is_wide = 2 * filled[:, self.in_use].sum(axis=1) > self.in_use.sum()
        self.is_wide |= self.is_padded & filled[:, 1:].all(axis=1) & ~filled[:, 0]
        if self.numeric.sum() > 1:
            self.is_wide |= filled[:, self.numeric].all(axis=1)
        self.is_label = np.array([row[0][-1:] == ":" or row[0][:1] == "#" for row in self.rows])
        self.is_too_long = filled[:, self.fields[body].max() :].any(axis=1)

    def start_above_numbers(self) -> int:
        """The wordiest wide row above the first row of numbers, or else that row."""
        has_words = self.words[:, self.numeric].any(axis=1)
        is_data = self.numbers[:, self.numeric].any(axis=1) & ~has_words
        is_data &= self.is_wide | self.is_padded
        is_data &= ~self._are_settings(is_data)
        first_data = int(is_data.argmax()) if is_data.any() else len(self.rows)
        above = np.flatnonzero(self.is_wide[:first_data])
        if not len(above):
            return first_data if is_data.any() else 0
        if not has_words[above].any():
            return int(above[0])
        above = above[has_words[above]]
        for is_unlikely in self.is_label, self.is_too_long, self.word_count < self.word_count.max():
            above = above if is_unlikely[above].all() else above[~is_unlikely[above]]
        # Of two such rows the second holds units or data, unless an empty row sets it apart.
        set_apart = above[self.follows_gap[above]]
        if len(set_apart):
            return self._with_groups(int(set_apart[-1]))
        named = self.word_count[above] + (self.rows[above, 0] == "")
        return self._with_groups(int(above[named >= self.word_count[above].max()][0]))

    def _are_settings(self, is_data: np.ndarray) -> np.ndarray:
        """Rows such as `Rate,10` above the header: a name and a value, but no row of the table."""
        is_pair = self.words[:, 0] & (self.filled.sum(axis=1) <= 2)
        is_heading = self.words[:, self.numeric].all(axis=1) & self.is_wide
        for row in np.flatnonzero(is_heading[: len(self.rows) // 2])[::-1]:
            is_unlike = self.is_label | (is_pair & (self.in_use.sum() > 2 or self.follows_gap[row]))
            is_copy = (self.rows[:row] == self.rows[row]).all(axis=1).any()
            if is_unlike[:row][is_data[:row]].all() and not is_copy:
                return np.arange(len(self.rows)) < row
        return np.zeros(len(self.rows), bool)

    def _with_groups(self, row: int) -> int:
        """Names that repeat, such as min and max, belong to the groups named just above them."""
        names = self.rows[row, self.filled[row]]
        is_below_groups = row > 0 and self.filled[row - 1].sum() > 1 and not self.follows_gap[row]
        return row - 1 if is_below_groups and len(set(names)) < len(names) else row

    def start_among_words(self) -> int:
        is_full = self.word_count >= self.word_count.max() - (self.rows[:, 0] == "")
        return int((self.is_wide & is_full).argmax())

    def is_header(self, row: int) -> bool:
        if not self.numeric.any():
            return bool(2 * self._recurring(row).sum() < max(self.in_use.sum(), 1))
        words, numbers = (kind[row, self.numeric].sum() for kind in (self.words, self.numbers))
        if words >= max(numbers, 1) or self._numbers_are_names(row):
            return True
        if words:
            raise InputError(
                f"row {self.lines[row]} has both numbers and words above numeric columns, so it "
                "could be a header or data; set `header` to true or false"
            )
        return False

    def header_end(self, start: int) -> int:
        end = start + 1
        while end < len(self.rows) - 1 and self._continues_header(start, end):
            end += 1
        return end

    def _continues_header(self, start: int, row: int) -> bool:
        """Units and second names are words above numbers, and unlike any row of data."""
        if row > start + 1 and not (self.filled[row] & self.filled[start:row].any(axis=0)).any():
            return True  # pandas names the index in a row of its own
        cells = self.rows[row, self.filled[row]]
        if not "".join(cells).strip("-=:+ "):  # a ruled line, or a dash for no unit
            return not (self.rows[row + 1 :] == self.rows[row])[:, self.filled[row]].any()
        words, numbers = (kind[row, self.numeric].sum() for kind in (self.words, self.numbers))
        if words <= numbers or self._recurring(row).any():
            return False
        is_bracketed = any(cell[0] in "([" for cell in cells)
        return bool(words > 1 or is_bracketed or not self.words[row, ~self.numeric].any())

    def _recurring(self, row: int) -> np.ndarray:
        """Which of the row's words stand in later rows too, other than in a repeated header."""
        is_same = self.rows[row + 1 :] == self.rows[row]
        is_other_row = ~is_same.all(axis=1)
        if not self.numeric.any() and (len(self.numeric) < 2 or not is_other_row[:10].all()):
            is_other_row[:] = True  # among words, a row of data may well have copies
        return is_same[is_other_row].any(axis=0) & self.words[row]

    def _numbers_are_names(self, row: int) -> bool:
        """Years, or 0, 1, 2, above values that are not like them."""
        columns = self.numeric & self.numbers[row]
        names, below = self.rows[row, columns], self.rows[row + 1 :, columns].ravel()
        if len(names) < 2 or not all(map(str.isdigit, names)):
            return False
        values = list(map(int, names))
        are_years = all(1900 <= one < following <= 2100 for one, following in pairwise(values))
        alike = sum(cell.isdigit() and len(cell) == len(names[-1]) for cell in below)
        is_counting = values == list(range(len(values)))
        return (is_counting and len(values) > 3) or (
            (is_counting or are_years) and 4 * alike <= len(below)
        )
