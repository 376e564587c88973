"""Numbers as people write them: decimal commas, grouped thousands, currency and percent signs."""

import re
import unicodedata
from collections.abc import Sequence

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
SPACERS = "' \u00a0\u202f\u2009\u2019"
SYMBOLS = "%" + "".join(
    sign
    for sign in map(chr, [*range(0x2100), *range(0xFDFC, 0xFFE7)])
    if unicodedata.category(sign) == "Sc"
)
_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def _pattern(decimal: str) -> str:
    grouping = "," if decimal == "." else "."
    thousands = rf"[1-9]\d{{0,2}}([{grouping}{SPACERS}]\d{{3}})+"
    lakhs = rf"[1-9]\d?([{grouping}]\d\d)+[{grouping}]\d{{3}}"
    digits = rf"((\d+|{thousands}|{lakhs})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?"
    symbol = f"[{SYMBOLS}][{SPACERS}]?"
    amount = rf"({symbol})?{digits}([{SPACERS}]?[{SYMBOLS}])?"
    negative = rf"{symbol}-{digits}|\({amount}\)|{digits}-"
    return rf"^([-+\x{{2212}}]?{amount}|{negative}|[-+]?(?i:inf|infinity))$"


PATTERNS = {decimal: _pattern(decimal) for decimal in ".,"}
_COMPILED = {
    decimal: re.compile(pattern.replace(r"\x{2212}", "\u2212"), re.ASCII)
    for decimal, pattern in PATTERNS.items()
}


def is_number(cell: str, decimals: str = ".,") -> bool:
    return any(_COMPILED[decimal].match(cell) for decimal in decimals)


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
        values = pc.if_else(matches(cells, _PLAIN), cells, "nan").cast(pa.float64())
        return found | np.isin(values.to_numpy(), numbers)
    if numbers and (pa.types.is_integer(column.type) or pa.types.is_floating(column.type)):
        values = column.to_numpy()
        with np.errstate(over="ignore"):  # a float32 column holds the mark rounded
            return np.isin(
                values, np.array(numbers, values.dtype if values.dtype.kind == "f" else None)
            )
    return np.zeros(len(column), bool)


def matches(cells: pa.ChunkedArray, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).to_numpy()
