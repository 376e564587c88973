"""Decide which columns of text are numbers, and with which decimal mark."""

import numpy as np
import pandas as pd
import pyarrow as pa

from densweep.errors import InputError
from densweep.tables.spelling import Spelling
from densweep.tables.table import Habits, Table, describe_cell


def typed_table(
    columns: dict[str, pa.ChunkedArray],
    lines: np.ndarray,
    delimiter: str,
    decimal: str | None,
    known: Habits,
) -> Table:
    """A column that cannot be read as numbers stays text, with the reason among the flaws."""
    spellings = {
        name: Spelling(cells) for name, cells in columns.items() if name not in known.texts
    }
    numeric = {name: s for name, s in spellings.items() if s.is_numeric() and not s.is_code()}
    evident = {spelling.evident_decimal() for spelling in numeric.values()} - {None}
    usual = known.decimals if known.delimiter == delimiter else {}
    typed, flaws, decimals = {}, {}, {}
    for name, spelling in numeric.items():
        try:
            hints = evident or {usual.get(name)} - {None}
            mark = decimal or _decimal_mark(name, spelling, lines, delimiter, hints)
            typed[name] = _narrowest(to_numbers(name, spelling, lines, mark))
            if spelling.marked.any():
                decimals[name] = mark
        except InputError as flaw:
            flaws[name] = str(flaw)
    frame = pd.DataFrame(
        {name: typed[name] if name in typed else _as_text(cells) for name, cells in columns.items()}
    )
    texts = [name for name in columns if name not in numeric]
    return Table(frame, lines, flaws, habits=Habits(delimiter, decimals, texts))


def to_numbers(name: str, spelling: Spelling, lines: np.ndarray, decimal: str) -> np.ndarray:
    misfits = spelling.misfits(decimal)
    for row in misfits[:1]:
        is_other_style = spelling.fits["," if decimal == "." else "."][row]
        problem = (
            f"but the decimal mark is {decimal!r}" if is_other_style else "which is not a number"
        )
        problem += f" (one of {len(misfits)} such cells)" if len(misfits) > 1 else ""
        raise InputError(describe_cell(lines[row], name, spelling.cells[row].as_py(), problem))
    if len(symbols := spelling.symbols()) > 1:
        raise InputError(f"column {name!r} mixes the units {' and '.join(symbols)}")
    return spelling.parse(decimal)


def _decimal_mark(
    name: str, spelling: Spelling, lines: np.ndarray, delimiter: str, evident: set[str | None]
) -> str:
    if mark := spelling.evident_decimal():
        return mark
    marked = np.flatnonzero(spelling.marked & spelling.fits["."])
    if not len(marked):
        return "."
    # Every marked cell is like 1.234, which the column alone cannot explain.
    if len(evident) == 1:
        return str(*evident)
    example = spelling.cells[marked[0]].as_py()
    if "." in example and delimiter in (",", ""):
        return "."
    if grouping := spelling.grouping_mark():
        return "." if grouping == "," else ","
    if "." in example and delimiter != ";":
        return "."
    problem = "which could have decimals or thousands; set `decimal` to '.' or ','"
    raise InputError(describe_cell(lines[marked[0]], name, example, problem))


def _narrowest(values: np.ndarray) -> pd.Series:
    """Whole numbers stay whole, also beside missing ones."""
    known = values[~np.isnan(values)]
    if (np.abs(known) < 2**53).all() and (known == np.round(known)).all():
        return pd.Series(values).astype("int64" if len(known) == len(values) else "Int64")
    return pd.Series(values)


def _as_text(cells: pa.ChunkedArray) -> pd.Series:
    text = cells.to_pandas()
    return text.mask(text == "")
