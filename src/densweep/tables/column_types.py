"""Decide which columns of text are numbers, and with which decimal mark."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from densweep.errors import InputError
from densweep.tables.spelling import Spelling, other_mark
from densweep.tables.table import Habits, Table, describe_cell


def numeric_spellings(spellings: dict[str, Spelling], known: Habits) -> dict[str, Spelling]:
    return {
        name: each
        for name, each in spellings.items()
        if name not in known.texts and each.is_numeric
    }


def typed_table(
    spellings: dict[str, Spelling],
    lines: np.ndarray,
    delimiter: str,
    decimal: str | None,
    known: Habits,
) -> Table:
    """A column that cannot be read as numbers stays text, with the reason among the flaws."""
    numeric = numeric_spellings(spellings, known)
    evident = {spelling.evident_decimal() for spelling in numeric.values()} - {None}
    usual = known.decimals if known.delimiter == delimiter else {}
    typed, flaws, decimals, notes = {}, {}, {}, []
    for name, spelling in list(numeric.items()):
        try:
            hints = evident or {usual.get(name)} - {None}
            mark = decimal or _decimal_mark(name, spelling, lines, delimiter, hints)
            typed[name] = _narrowest(to_numbers(name, spelling, lines, mark))
            if spelling.marked.any():
                decimals[name] = mark
        except InputError as flaw:
            if spelling.unit:  # "2 rooms" beside "studio" is a fine column of categories
                notes.append(f"Column {name!r} has a unit but was read as text, because {flaw}.")
                del numeric[name]
            else:
                flaws[name] = str(flaw)
    frame = pd.DataFrame(
        {
            name: typed[name] if name in typed else _as_text(each)
            for name, each in spellings.items()
        },
        copy=False,
    )
    habits = Habits(delimiter, decimals, [name for name in spellings if name not in numeric])
    originals = {name: _as_written(each) for name, each in spellings.items()}
    return Table(frame, lines, flaws, notes, habits, originals)


def to_numbers(name: str, spelling: Spelling, lines: np.ndarray, decimal: str) -> np.ndarray:
    misfits = spelling.misfits(decimal)
    for row in misfits[:1]:
        is_other_style = spelling.fits[other_mark(decimal)][row]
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
    if not spelling.marked.any():
        return "."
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
        return other_mark(grouping)
    if "." in example and delimiter != ";":
        return "."
    problem = "which could have decimals or thousands; set `decimal` to '.' or ','"
    raise InputError(describe_cell(lines[marked[0]], name, example, problem))


def _narrowest(values: np.ndarray) -> pd.Series:
    """Whole numbers stay whole, also beside missing ones."""
    is_gap = np.isnan(values)
    if ((values == np.round(values)) | is_gap).all() and not (np.abs(values) >= 2**53).any():
        return pd.Series(values).astype("Int64" if is_gap.any() else "int64")
    return pd.Series(values)


def _as_text(spelling: Spelling) -> pd.Series:
    is_gap = pc.equal(spelling.cells, "").to_numpy() | spelling.is_marked
    return pc.if_else(is_gap, None, spelling.cells).to_pandas()


def _as_written(spelling: Spelling) -> pa.ChunkedArray:
    """Without the spaces around the cells, unless two cells differ in nothing else."""
    cells, written = spelling.cells, spelling.written
    if not cells.equals(written) and pc.count_distinct(cells) != pc.count_distinct(written):
        cells = written
    is_empty = pc.equal(cells, "")
    return pc.if_else(is_empty, None, cells) if pc.any(is_empty).as_py() else cells
