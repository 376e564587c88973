"""Numbers that only pass through a study, stored as numbers where their text can be restored."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from densweep.tables.reading.notation import MISSING_TEXT, matches

# Arrow's metadata for a field: the least number of decimals, and the mark for a missing value.
Style = dict[bytes, bytes]
_MOST_EXACT_DIGITS = 15
_SAMPLED_CELLS = 1000


def as_numbers_if_lossless(
    text: pa.ChunkedArray, values: pd.Series
) -> tuple[pa.ChunkedArray, Style | None]:
    """`values` are what the text was read as. 1.10 beside 1.2 stays text, and so does 5 kg."""
    is_gap = pc.is_in(text, pa.array([*MISSING_TEXT, None], text.type))
    digits, gaps = pc.if_else(is_gap, None, text), pc.unique(text.filter(is_gap)).to_pylist()
    least, most = pc.min_max(_decimals(digits)).values()
    is_whole = values.dtype.kind != "f" and most.as_py() == -1
    try:
        numbers = digits.cast(pa.int64() if is_whole else pa.float64())
    except pa.ArrowInvalid:
        return text, None
    read = values.to_numpy(np.float64, na_value=np.nan)
    if len(gaps) > 1 or not np.all((numbers.to_numpy() == read) | np.isnan(read)):
        return text, None
    decimals, gap = max(least.as_py() or 0, 0), "".join(filter(None, gaps))
    restored = _padded(numbers.cast(pa.large_string()), decimals)
    differs = pc.not_equal(restored, digits).fill_null(False)
    if pc.any(differs).as_py():
        is_merged = pc.count_distinct(numbers) != pc.count_distinct(digits)
        if is_merged or not _are_printed_floats(digits.filter(differs), restored.filter(differs)):
            return text, None
        decimals = 0
    return numbers, {b"decimals": b"%d" % decimals, b"gap": gap.encode()}


def _are_printed_floats(written: pa.ChunkedArray, restored: pa.ChunkedArray) -> bool:
    """Exponents, and more digits than are needed, are a program's ways to write one same float."""
    is_long = pc.greater(pc.binary_length(written), _MOST_EXACT_DIGITS + 1).to_numpy()
    if not np.all(is_long | matches(written, "[eE][-+]|(?i:inf)") | matches(restored, "e")):
        return False
    exact = map(Decimal, written.filter(is_long)[:_SAMPLED_CELLS].to_pylist())
    return all(Decimal(f"{float(each):.{len(each.as_tuple().digits)}g}") == each for each in exact)


def as_written(column: pa.ChunkedArray, style: Style | None) -> pa.ChunkedArray:
    """The text that the numbers came from, if it is not how Arrow writes them anyway."""
    decimals, gap = int((style or {}).get(b"decimals", 0)), (style or {}).get(b"gap", b"").decode()
    if not decimals and not gap:
        return column
    text = _padded(column.cast(pa.large_string()), decimals)
    return text.fill_null(gap) if gap else text


def _padded(text: pa.ChunkedArray, decimals: int) -> pa.ChunkedArray:
    if not decimals:
        return text
    present = pc.if_else(pc.match_substring(text, "e"), decimals, _decimals(text))
    endings = ["." + "0" * decimals, *("0" * (decimals - count) for count in range(decimals + 1))]
    ending = pa.array(endings, text.type).take(pc.add(pc.min_element_wise(present, decimals), 1))
    return pc.binary_join_element_wise(text, ending, pa.scalar("", text.type))


def _decimals(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """How many characters follow the dot, or -1 without one."""
    dots = pc.find_substring(text, ".")
    return pc.if_else(pc.less(dots, 0), -1, pc.subtract(pc.binary_length(text), pc.add(dots, 1)))
