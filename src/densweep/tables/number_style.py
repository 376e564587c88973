"""Numbers that only pass through a study, stored as numbers where their text can be restored."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from densweep.tables.reading.notation import MISSING_TEXT, matches

# Arrow's metadata for a field: the least number of decimals, and the mark for a missing value.
Style = dict[bytes, bytes]
_MOST_EXACT_DIGITS = 15


def as_numbers_if_lossless(
    text: pa.ChunkedArray, values: pd.Series
) -> tuple[pa.ChunkedArray, Style | None]:
    """`values` are what the text was read as. 1.10 beside 1.2 stays text, and so does 5 kg."""
    is_gap = pc.is_in(text, pa.array([*MISSING_TEXT, None], text.type))
    digits, gaps = pc.if_else(is_gap, None, text), pc.unique(text.filter(is_gap)).to_pylist()
    dots, lengths = pc.find_substring(digits, "."), pc.binary_length(digits)
    try:
        numbers = digits.cast(
            pa.float64()
            if values.dtype.kind == "f" or _any(pc.greater_equal(dots, 0))
            else pa.int64()
        )
    except pa.ArrowInvalid:
        return text, None
    read = values.to_numpy(np.float64, na_value=np.nan)
    if len(gaps) > 1 or not np.all((numbers.to_numpy() == read) | np.isnan(read)):
        return text, None
    decimals = pc.min(pc.if_else(pc.less(dots, 0), 0, pc.subtract(lengths, pc.add(dots, 1))))
    style = {
        b"decimals": b"%d" % (decimals.as_py() or 0),
        b"gap": ((gaps and gaps[0]) or "").encode(),
    }
    restored = _padded(numbers.cast(pa.large_string()), int(style[b"decimals"]))
    differs = pc.not_equal(restored, digits).fill_null(False)
    if _any(differs):
        # Exponents, and digits beyond a float's, are a program's way to write the same number.
        written, again = digits.filter(differs), restored.filter(differs)
        is_long = pc.greater(pc.binary_length(written), _MOST_EXACT_DIGITS + 1).to_numpy()
        is_same = is_long | matches(written, "[eE][-+]|(?i:inf)") | matches(again, "e")
        if not is_same.all() or pc.count_distinct(numbers) != pc.count_distinct(digits):
            return text, None
        style[b"decimals"] = b"0"
    return numbers, style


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
    dots, lengths = pc.find_substring(text, "."), pc.binary_length(text)
    present = pc.if_else(pc.less(dots, 0), -1, pc.subtract(lengths, pc.add(dots, 1)))
    present = pc.if_else(pc.match_substring(text, "e"), decimals, present)
    endings = ["." + "0" * decimals, *("0" * (decimals - count) for count in range(decimals + 1))]
    ending = pa.array(endings, text.type).take(pc.add(pc.min_element_wise(present, decimals), 1))
    return pc.binary_join_element_wise(text, ending, pa.scalar("", text.type))


def _any(flags: pa.ChunkedArray) -> bool:
    return bool(pc.any(flags).as_py())
