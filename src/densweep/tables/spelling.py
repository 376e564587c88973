"""Numbers as people write them: decimal commas, grouped thousands, currency and percent signs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING_TEXT = ("", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", "\\N")
# Among words, these could be a category. Among numbers, they can only mean that there is none.
MISSING_NUMBER = frozenset(
    {
        *(mark.lower() for mark in MISSING_TEXT),
        *(
            "-",
            "--",
            "---",
            "\u2013",
            "\u2014",
            ".",
            "..",
            "n.a.",
            "none",
            "nil",
            "missing",
            "-nan",
        ),
        *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#na"),
    }
)
_SPACERS = "' \u00a0\u202f\u2009\u2019"
_SYMBOLS = "$€£¥₺₹%"
_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def _pattern(decimal: str) -> str:
    grouping = "," if decimal == "." else "."
    thousands = rf"[1-9]\d{{0,2}}([{grouping}{_SPACERS}]\d{{3}})+"
    lakhs = rf"[1-9]\d?([{grouping}]\d\d)+[{grouping}]\d{{3}}"
    digits = rf"((\d+|{thousands}|{lakhs})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?"
    symbol = f"[{_SYMBOLS}][{_SPACERS}]?"
    amount = rf"({symbol})?{digits}([{_SPACERS}]?[{_SYMBOLS}])?"
    negative = rf"{symbol}-{digits}|\({amount}\)|{digits}-"
    return rf"^([-+\x{{2212}}]?{amount}|{negative}|[-+]?(?i:inf|infinity))$"


_PATTERNS = {decimal: _pattern(decimal) for decimal in ".,"}
_ANY_NUMBER = re.compile("|".join(_PATTERNS.values()).replace(r"\x{2212}", "\u2212"), re.ASCII)


def is_number(cell: str) -> bool:
    return bool(_ANY_NUMBER.match(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_NUMBER


def is_marked(column: pa.ChunkedArray, marks: Sequence[str]) -> np.ndarray:
    """Which cells hold one of the user's marks. A number matches however it is written."""
    marks = [str(mark).strip() for mark in marks]
    numbers = [float(mark) for mark in marks if re.match(_PLAIN, mark)]
    if marks and column.type in (pa.string(), pa.large_string()):
        cells = pc.utf8_trim_whitespace(column.fill_null(""))
        found = pc.is_in(cells, pa.array(marks, cells.type)).to_numpy()
        if not numbers:
            return found
        values = pc.if_else(_matches(cells, _PLAIN), cells, "nan").cast(pa.float64())
        return found | np.isin(values.to_numpy(), numbers)
    if numbers and (pa.types.is_integer(column.type) or pa.types.is_floating(column.type)):
        values = column.to_numpy()
        with np.errstate(over="ignore"):  # a float32 column holds the mark rounded
            return np.isin(
                values, np.array(numbers, values.dtype if values.dtype.kind == "f" else None)
            )
    return np.zeros(len(column), bool)


def _matches(cells: pa.ChunkedArray, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


@dataclass
class Spelling:
    """How a column of text would read as numbers, under either decimal mark."""

    cells: pa.ChunkedArray

    @cached_property
    def missing(self) -> np.ndarray:
        marks = pa.array(sorted(MISSING_NUMBER), self.cells.type)
        return pc.is_in(pc.ascii_lower(self.cells), marks).to_numpy(zero_copy_only=False)

    @cached_property
    def fits(self) -> dict[str, np.ndarray]:
        return {decimal: _matches(self.cells, pattern) for decimal, pattern in _PATTERNS.items()}

    def is_numeric(self) -> bool:
        """Whether most cells are numbers."""
        return 2 * np.sum(self.fits["."] | self.fits[","]) > np.sum(~self.missing)

    def is_code(self) -> bool:
        """Leading zeros, or more digits than a float holds, must survive as written."""
        return (
            bool(_matches(self.cells, r"^(0\d+|\+\d{9,}|\d{16,})$").any()) and not self.marked.any()
        )

    @cached_property
    def marked(self) -> np.ndarray:
        return _matches(self.cells, "[.,]") & ~self.missing

    def evident_decimal(self) -> str | None:
        """The decimal mark, if some cell can only be read one way."""
        dots, commas = self.fits["."].sum(), self.fits[","].sum()
        return "." if dots > commas else "," if commas > dots else None

    def grouping_mark(self) -> str | None:
        """The mark in a column like 950; 1,200; 13,480, where decimals would vary in length."""
        marked = self.marked
        if marked.sum() < 8 or not _matches(self.cells, r"^\D*[1-9]\d{0,2}\D*$").any():
            return None
        return "," if "," in self.cells[int(marked.argmax())].as_py() else "."

    def misfits(self, decimal: str) -> np.ndarray:
        return np.flatnonzero(~self.fits[decimal] & ~self.missing)

    def symbols(self) -> list[str]:
        if not _matches(self.cells, f"[{_SYMBOLS}]").any():
            return []
        return [symbol for symbol in _SYMBOLS if _matches(self.cells, f"[{symbol}]").any()]

    def parse(self, decimal: str) -> np.ndarray:
        """Floats, with NaN for the missing. There must be no misfits."""
        cells = pc.if_else(pa.array(self.missing), "nan", self.cells)
        if decimal == "." and (_matches(self.cells, _PLAIN) | self.missing).all():
            return pc.cast(cells, pa.float64()).to_numpy()
        cells = pc.replace_substring_regex(cells, r"^(.*)-$", r"-\1")
        cells = pc.replace_substring_regex(cells, r"[(\x{2212}]", "-")
        noise = f"[{',' if decimal == '.' else '.'}{_SPACERS}{_SYMBOLS})]"
        cells = pc.replace_substring(pc.replace_substring_regex(cells, noise, ""), ",", ".")
        values = pc.cast(cells, pa.float64()).to_numpy()
        return np.where(_matches(self.cells, "%"), values / 100, values)
