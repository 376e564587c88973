"""How a column of text reads as numbers."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densweep.tables.reading.notation import (
    MISSING_NUMBER,
    MISSING_TEXT,
    PATTERNS,
    SPACERS,
    SYMBOLS,
    is_marked,
    is_number,
    matches,
)
from densweep.tables.reading.units import shared_unit

__all__ = ["MISSING_TEXT", "Spelling"]

_SAMPLED_CELLS, _RUN_CELLS = 500, 10  # to take single cells, Arrow would copy the whole column
_CODE = r"^(0\d+|\+\d{9,}|-?\d{16,}|\d+E\d+|\d\d+e\d+)$"


class Spelling:
    """A column under either decimal mark.

    `marks` are the user's for a missing value. Numbers among a worksheet's `typed` values are
    taken as they are, and have no say in how the column's text is read.
    """

    def __init__(
        self, cells: pa.ChunkedArray, marks: Sequence[str] = (), typed: np.ndarray | None = None
    ) -> None:
        self.written, self.cells = cells, pc.utf8_trim_whitespace(cells)
        self.is_marked = is_marked(self.cells, marks)
        self._marks, self._typed, self._parsed = marks, None, dict[str, np.ndarray]()
        digits = pc.if_else(self.is_marked, "", self.cells) if self.is_marked.any() else self.cells
        if typed is not None:
            self._typed = np.array([v if type(v) in (int, float) else np.nan for v in typed], float)
            digits = pc.if_else(~np.isnan(self._typed) & ~self.is_marked, "0", digits)
        sample = _sampled(digits)
        self.unit = None if _cast(sample) is not None else shared_unit(sample.to_pylist())
        if self.unit:
            digits = pc.replace_substring_regex(digits, self.unit.pattern, "")
        self._digits = digits

    @cached_property
    def missing(self) -> np.ndarray:
        if self._plain:
            return np.isnan(self._plain[1])
        return _is_missing(self._digits)

    @cached_property
    def fits(self) -> dict[str, np.ndarray]:
        return {decimal: matches(self._digits, pattern) for decimal, pattern in PATTERNS.items()}

    @cached_property
    def marked(self) -> np.ndarray:
        """Which numbers have a dot or a comma."""
        if self._plain:
            return pc.match_substring(self._digits, self._plain[0]).to_numpy() & ~self.missing
        return matches(self._digits, "[.,]") & ~self.missing

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most cells are numbers, and none is a code that must survive as written."""
        if self._plain:
            is_mostly = not self.missing.all()
        else:
            known = _sampled(self._digits.filter(~self.missing))
            is_mostly = 2 * matches(known, "|".join(PATTERNS.values())).sum() > len(known)
        return bool(is_mostly) and bool(self.marked.any() or not matches(self._digits, _CODE).any())

    def evident_decimal(self) -> str | None:
        """The decimal mark, if some cell can only be read one way."""
        if self._plain:
            mark, first = self._plain[0], np.flatnonzero(self.marked)[:_SAMPLED_CELLS]
            if not len(first):
                return None
            cells = self._digits.take(first)
            if not all(is_number(cell.as_py(), other_mark(mark)) for cell in cells):
                return mark
        dots, commas = self.fits["."].sum(), self.fits[","].sum()
        return "." if dots > commas else "," if commas > dots else None

    def grouping_mark(self) -> str | None:
        """The mark in a column like 950; 1,200; 13,480, where decimals would vary in length."""
        marked = self.marked
        if marked.sum() < 8 or not matches(self._digits, r"^\D*[1-9]\d{0,2}\D*$").any():
            return None
        return "," if "," in self._digits[int(marked.argmax())].as_py() else "."

    def misfits(self, decimal: str) -> np.ndarray:
        if self._is_plain(decimal):
            return np.zeros(0, int)
        return np.flatnonzero(~self.fits[decimal] & ~self.missing)

    def symbols(self) -> list[str]:
        if self._plain:
            return []
        found = pc.extract_regex(self._digits, f"(?P<sign>[{SYMBOLS}])")
        return sorted(pc.unique(pc.struct_field(found, "sign")).drop_null().to_pylist())

    def parse(self, decimal: str) -> np.ndarray:
        """Floats, with NaN for the missing and the misfits."""
        if decimal not in self._parsed:
            if self._plain and self._is_plain(decimal):
                values = self._plain[1]
            else:
                values = _parse(pc.if_else(self.fits[decimal], self._digits, "nan"), decimal)
            if self._typed is not None:
                values = np.where(np.isnan(self._typed) | self.is_marked, values, self._typed)
            if self._marks:
                is_gap = is_marked(pa.chunked_array([values]), self._marks)
                values = np.where(is_gap, np.nan, values)
            self._parsed[decimal] = values
        return self._parsed[decimal]

    def _is_plain(self, decimal: str) -> bool:
        return self._plain is not None and (self._plain[0] == decimal or not self.marked.any())

    @cached_property
    def _plain(self) -> tuple[str, np.ndarray] | None:
        """The mark and the values, if the cells are bare numbers: Arrow reads those far faster."""
        sample = _sampled(self._digits)
        has_gaps = bool(_is_missing(sample).any())
        for mark in ".,":
            if _bare(sample, mark, True) is not None:
                values = _bare(self._digits, mark, has_gaps)
                if values is None and not has_gaps:
                    values = _bare(self._digits, mark, True)
                return None if values is None else (mark, values)
        return None


def other_mark(decimal: str) -> str:
    return "," if decimal == "." else "."


def _sampled(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if len(cells) <= _SAMPLED_CELLS:
        return cells
    starts = np.linspace(0, len(cells) - _RUN_CELLS, _SAMPLED_CELLS // _RUN_CELLS, dtype=int)
    runs = [chunk for start in starts for chunk in cells.slice(start, _RUN_CELLS).chunks]
    return pa.chunked_array([pa.concat_arrays(runs)])


def _is_missing(cells: pa.ChunkedArray) -> np.ndarray:
    marks = pa.array(sorted(MISSING_NUMBER), cells.type)
    return pc.is_in(pc.ascii_lower(cells), marks).to_numpy()


def _cast(cells: pa.ChunkedArray) -> np.ndarray | None:
    try:
        return cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def _bare(cells: pa.ChunkedArray, decimal: str, has_gaps: bool) -> np.ndarray | None:
    cells = pc.if_else(_is_missing(cells), "nan", cells) if has_gaps else cells
    if decimal == ".":
        return _cast(cells)
    has_dots = pc.any(pc.match_substring(cells, ".")).as_py()
    return None if has_dots else _cast(pc.replace_substring(cells, ",", "."))


def _parse(cells: pa.ChunkedArray, decimal: str) -> np.ndarray:
    digits = pc.replace_substring_regex(cells, r"^(.*)-$", r"-\1")
    digits = pc.replace_substring_regex(digits, r"[(\x{2212}]", "-")
    digits = pc.replace_substring_regex(digits, f"[{other_mark(decimal)}{SPACERS}{SYMBOLS})]", "")
    values = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy()
    return np.where(pc.match_substring(cells, "%").to_numpy(), values / 100, values)
