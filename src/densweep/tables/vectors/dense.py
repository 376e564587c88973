"""A column whose cells are vectors: lists of numbers, or text such as `[0.1, 0.2]`."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from densweep.errors import InputError
from densweep.tables.columns import as_numbers
from densweep.tables.header import column_names
from densweep.tables.spelling import MISSING_TEXT
from densweep.tables.table import Table

_PROBED_CELLS = 100
_ROWS_AT_ONCE = 4096
_NUMBER = r"(?i:[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf|infinity))"
_LIST = rf"^\s*\[\s*{_NUMBER}(\s*,\s*{_NUMBER}|\s+{_NUMBER}|\s+\.\.\.)*\s*\]\s*$"


def vector_width(column: pd.Series, is_named: bool = False) -> int:
    """The length of the column's vectors, going by its first cells; 0 if it holds none.

    Lists of distinct whole numbers are baskets, unless the user has named the column.
    """
    if column.dtype.kind != "O":
        return 0
    first = column.iloc[np.flatnonzero(column.notna())[:_PROBED_CELLS]]
    cells = [cell for cell in first if _is_filled(cell)]
    if cells and isinstance(cells[0], str):
        texts = pa.array(map(str, cells), pa.large_string())
        lists = _split(texts.filter(pc.match_substring_regex(texts, _LIST))).to_pylist()
        vectors = [np.array([0.5 if each == "..." else float(each) for each in v]) for v in lists]
    else:
        vectors = [v for v in map(np.asarray, cells) if v.ndim == 1 and v.dtype.kind in "iuf"]
    for width, count in Counter(map(len, vectors)).most_common(1):
        if width > 1 and 2 * count > len(cells) and (is_named or not _are_baskets(vectors, width)):
            return width
    return 0


def as_vectors(table: Table, name: str, width: int) -> np.ndarray:
    """A row for each cell, of NaN for an empty one. Single precision stays single."""
    column = table.frame[name]
    rows = np.flatnonzero([_is_filled(cell) for cell in column.fillna("")])
    cells = column.iloc[rows]
    is_text = pd.api.types.infer_dtype(cells) == "string"
    is_single = all(getattr(cell, "dtype", None) == np.float32 for cell in cells)
    vectors = np.full((len(column), width), np.nan, np.float32 if is_single else np.float64)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        try:
            lists = pa.array(column.iloc[some], pa.large_string() if is_text else None)
            lists = _split(lists) if is_text else lists
            values = pc.list_flatten(lists).cast(pa.from_numpy_dtype(vectors.dtype), safe=False)
        except pa.ArrowException:
            raise _no_vector(table, name, some) from None
        lengths = pc.list_value_length(lists).to_numpy()
        for at in np.flatnonzero(lengths != width)[:1]:
            raise InputError(
                f"row {table.lines[some[at]]}, column {name!r} has {lengths[at]:,} numbers, "
                f"but the vectors have {width:,}"
            )
        vectors[some] = values.to_numpy(zero_copy_only=False).reshape(-1, width)
    return vectors


def gathered(table: Table, name: str, width: int) -> Table:
    """A bare array of that width as one column of vectors. Any other table stays as it is."""
    if list(table.frame) != column_names([""] * width):
        return table
    rows = list(np.column_stack([as_numbers(table, each) for each in table.frame]))
    return Table(pd.DataFrame({name: rows}), table.lines)


def _is_filled(cell: object) -> bool:
    if isinstance(cell, str):
        return cell not in ("", "[]") and cell not in MISSING_TEXT
    return not hasattr(cell, "__len__") or len(cell) > 0


def _are_baskets(vectors: list[np.ndarray], width: int) -> bool:
    """Baskets seldom have one size, and seldom hold an item twice."""
    items = np.concatenate(vectors)
    are_items = ((items >= 0) & (items == np.round(items))).all()
    is_ragged = any(len(each) != width for each in vectors)
    return bool(are_items and (is_ragged or all(len(set(each)) == width for each in vectors)))


def _split(texts: pa.Array) -> pa.Array:
    inside = pc.ascii_trim(texts, "[] \t\r\n")
    return pc.ascii_split_whitespace(pc.replace_substring(inside, ",", " "))


def _no_vector(table: Table, name: str, rows: np.ndarray) -> InputError:
    texts = pa.array(map(str, table.frame[name].iloc[rows]), pa.large_string())
    is_cut_short = pc.match_substring(texts, "...").to_numpy(zero_copy_only=False)
    is_list = pc.match_substring_regex(texts, _LIST).to_numpy(zero_copy_only=False)
    at = np.argmax(is_cut_short | ~is_list)
    problem = (
        "lost numbers to '...' when it was printed; save the vectors as lists or in Parquet"
        if is_cut_short[at] and is_list[at]
        else f"is {texts[at].as_py()[:60]!r}, which is not a list of numbers"
    )
    return InputError(f"row {table.lines[rows[at]]}, column {name!r} {problem}")
