"""Where a table starts below any title rows, and whether its first row names the columns."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from densweep.errors import InputError
from densweep.tables.cells import Cells
from densweep.tables.spelling import is_missing, is_number

_MOST_TITLE_ROWS = 30


def find_start(cells: Cells, header: bool | None) -> tuple[int, bool]:
    """The table's first row, and whether that is a header. A given `header` settles the latter."""
    top = _Top(cells)
    start = top.start_above_numbers() if top.numeric.any() else top.start_among_words()
    return start, top.is_header(start) if header is None else header


class _Top:
    """The first rows of a file, with each cell classed as a number, a word or neither."""

    def __init__(self, cells: Cells) -> None:
        self.rows = np.array(cells.head(), object)
        self.lines, self.fields = cells.lines[: len(self.rows)], cells.fields[: len(self.rows)]
        self.numbers = np.vectorize(is_number)(self.rows)
        self.words = ~np.vectorize(is_missing)(self.rows) & ~self.numbers
        filled = self.rows != ""
        # Judge the columns by the lower rows, where there is no title.
        body = slice(min(len(self.rows) // 2, _MOST_TITLE_ROWS), None)
        self.in_use = filled[body].mean(axis=0) >= 0.5
        self.numeric = self.numbers[body].sum(axis=0) > self.words[body].sum(axis=0)
        self.word_count = self.words[:, self.in_use].sum(axis=1)
        self.is_padded = self.fields >= np.median(self.fields[body])
        # A title fills a cell or two. A header fills most, or all but those above the row names.
        self.is_wide = 2 * filled[:, self.in_use].sum(axis=1) > self.in_use.sum()
        self.is_wide |= self.is_padded & filled[:, 1:].all(axis=1) & ~filled[:, 0]
        if self.numeric.sum() > 1:
            self.is_wide |= filled[:, self.numeric].all(axis=1)

    def start_above_numbers(self) -> int:
        """The wordiest wide row above the first row of numbers, or else that row."""
        is_data = self.numbers[:, self.numeric].any(axis=1) & (self.is_wide | self.is_padded)
        is_data &= ~self.words[:, self.numeric].any(axis=1)
        first_data = int(is_data.argmax()) if is_data.any() else len(self.rows)
        above = np.flatnonzero(self.is_wide[:first_data])
        if not len(above):
            return first_data if is_data.any() else 0
        if not self.words[above][:, self.numeric].any():
            return int(above[0])
        wordiest = above[self.word_count[above] == self.word_count[above].max()]
        # Of two such rows the second is data with stray words, unless an empty row sets it apart.
        gaps = np.diff(self.lines, prepend=self.lines[0]) > 1
        set_apart = wordiest[gaps[wordiest] & ~gaps[1:].all()]
        return int(set_apart[-1] if len(set_apart) else wordiest[0])

    def start_among_words(self) -> int:
        is_full = self.word_count >= self.word_count.max() - (self.rows[:, 0] == "")
        return int((self.is_wide & is_full).argmax())

    def is_header(self, row: int) -> bool:
        if not self.numeric.any():
            recurs = (self.rows[row + 1 :] == self.rows[row]).any(axis=0) & self.words[row]
            return bool(2 * recurs.sum() < max(self.in_use.sum(), 1))
        words, numbers = (kind[row, self.numeric].sum() for kind in (self.words, self.numbers))
        if words >= max(numbers, 1) or self._numbers_are_names(row):
            return True
        if words:
            raise InputError(
                f"row {self.lines[row]} has both numbers and words above numeric columns, so it "
                "could be a header or data; set `header` to true or false"
            )
        return False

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


def column_names(given: Sequence[object]) -> list[str]:
    """Distinct names in one Unicode form. A repeat is numbered as pandas would number it."""
    names: dict[str, None] = {}
    for position, each in enumerate(given, 1):
        base = name = tidy_name(str(each)) or f"column_{position}"
        repeat = 0
        while name in names:
            repeat += 1
            name = f"{base}.{repeat}"
        names[name] = None
    return list(names)


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
