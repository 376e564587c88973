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
    rows = cells.head()
    filled = np.array([[cell != "" for cell in row] for row in rows])
    numbers = np.array([[is_number(cell) for cell in row] for row in rows])
    words = np.array([[not is_missing(cell) for cell in row] for row in rows]) & ~numbers
    # Judge the columns by the lower rows, where there is no title.
    body = slice(min(len(rows) // 2, _MOST_TITLE_ROWS), None)
    in_use = 2 * filled[body].sum(axis=0) >= len(rows[body])
    numeric = numbers[body].sum(axis=0) > words[body].sum(axis=0)
    is_wide = 2 * filled[:, in_use].sum(axis=1) > in_use.sum()
    if numeric.any():
        is_wide |= filled[:, numeric].all(axis=1) & (numeric.sum() > 1)
        is_data = numbers[:, numeric].any(axis=1) & ~words[:, numeric].any(axis=1)
        is_data &= is_wide | (cells.fields[: len(rows)] >= cells.fields[: len(rows)][-1])
        first_data = int(is_data.argmax()) if is_data.any() else len(rows)
    else:
        first_data = len(rows)
    candidates = np.flatnonzero(is_wide[: min(first_data, _MOST_TITLE_ROWS)])
    if numeric.any() and not words[candidates][:, numeric].any():
        start = int(candidates[0]) if len(candidates) else first_data % len(rows)
        if start == 1 and in_use.sum() == 2 and filled[0].tolist()[:2] == [False, True]:
            return 0, header is not False  # one named column beside an unnamed index
        return start, _are_labels(rows, start, numeric) if header is None else header
    start = _best_header(candidates, words[:, in_use].sum(axis=1), cells.lines, bool(numeric.any()))
    if header is not None:
        return start, header
    if not numeric.any():
        below = zip(*rows[start + 1 :], strict=True)
        recurring = sum(
            name in set(column) - {""} for name, column in zip(rows[start], below, strict=False)
        )
        return start, 2 * recurring < max(in_use.sum(), 1)
    is_mostly_numbers = numbers[start, numeric].sum() > words[start, numeric].sum()
    if is_mostly_numbers and not _are_labels(rows, start, numeric & numbers[start]):
        raise InputError(
            f"row {cells.lines[start]} has both numbers and words above numeric columns, so it "
            "could be a header or data; set `header` to true or false"
        )
    return start, True


def _best_header(candidates: np.ndarray, words: np.ndarray, lines: np.ndarray, last: bool) -> int:
    """The first row with the most words, or, if `last`, the first after an empty row."""
    if not len(candidates):
        return 0
    best = candidates[words[candidates] == words[candidates].max()]
    set_apart = [row for row in best if last and row and lines[row] > lines[row - 1] + 1]
    is_double_spaced = len(lines) > 2 and (np.diff(lines[:20]) > 1).all()
    return int(set_apart[-1] if set_apart and not is_double_spaced else best[0])


def _are_labels(rows: list[tuple[str, ...]], start: int, numeric: np.ndarray) -> bool:
    """Whether numbers name the columns: years, or 0, 1, 2, above values that are neither."""

    def is_series(row: Sequence[str]) -> bool:
        cells = [cell for cell, wanted in zip(row, numeric, strict=True) if wanted and cell]
        if len(cells) < 2 or not all(cell.isascii() and cell.isdigit() for cell in cells):
            return False
        values = list(map(int, cells))
        are_years = all(1900 <= one < next_one <= 2100 for one, next_one in pairwise(values))
        return are_years or values == list(range(len(values)))

    below = [
        cell for row in rows[start + 1 :] for cell in np.array(row)[numeric] if is_number(cell)
    ]
    first = [cell for cell in np.array(rows[start])[numeric] if cell]
    fits_in = sum(cell.isdigit() and len(cell) == len(first[-1]) for cell in below) > len(below) / 4
    return is_series(rows[start]) and not fits_in if first else False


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
