"""Rows among and below the data that are not data: repeated headers, comments and footnotes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from densweep.tables.reading.cells import SAMPLE_ROWS, Cells
from densweep.tables.reading.sample import Sample

_PROSE = re.compile(r"^([#*†©(\[]|//|--)|:( |$)|(\w+ ){3}\w")


def repeated_headers(body: Cells, header: np.ndarray) -> np.ndarray:
    """Which rows are copies of a header's row, as when two exports were joined."""
    is_copy = np.zeros(len(body), bool)
    for names in header:
        if all(name.isdigit() or not name for name in names):
            continue  # a row of data could be 0, 1, 2 as well
        at = max(range(len(names)), key=lambda at: len(names[at]))
        is_alike = pc.equal(pc.utf8_trim_whitespace(body.columns[at]), names[at]).to_numpy()
        if len(rows := np.flatnonzero(is_alike)):
            is_copy[rows] |= (body.rows(rows).texts() == names).all(axis=1)
    return is_copy


def remarks(body: Cells, numeric: np.ndarray, missing: Sequence[str]) -> np.ndarray:
    """Which rows are comments anywhere, or notes below the last row of numbers."""
    is_remark = _comments(body, numeric)
    start = max(len(body) - SAMPLE_ROWS, 0)
    if len(body) > 2 and (numeric.any() or len(numeric) > 1):
        end = Sample(body.rows(slice(start, None)), missing)
        is_remark[start:] |= _footnotes(end, numeric, int(np.median(body.fields)))
    return is_remark


def _comments(body: Cells, numeric: np.ndarray) -> np.ndarray:
    """A row of data may start with # too, but it is as wide as the others and starts with text."""
    first = body.columns[0]
    is_marked = pc.or_(pc.starts_with(first, "#"), pc.starts_with(first, "//")).to_numpy()
    if not is_marked.any() or is_marked.mean() > 0.5:
        return np.zeros(len(body), bool)
    is_unlike = body.fields != np.median(body.fields)
    if numeric[0]:  # but not a spreadsheet's error, such as #N/A
        is_unlike |= pc.match_substring_regex(first, "^(#[ #]|//)").to_numpy()
    return is_marked & is_unlike


def _footnotes(end: Sample, numeric: np.ndarray, width: int) -> np.ndarray:
    numbers, words = (kind[:, numeric].sum(axis=1) for kind in (end.numbers, end.words))
    filled = end.filled.sum(axis=1)
    is_misshapen = (words > 0) | (end.fields != width) | ((filled == 1) & (width > 1))
    is_data = (numbers > words) & ~end.filled[:, width:].any(axis=1) | ~is_misshapen
    is_last = np.arange(len(filled)) > np.flatnonzero(is_data).max(initial=0)
    is_apart = np.cumsum(end.follows_gap & is_last) > 0
    openings = end.rows[np.arange(len(filled)), end.filled.argmax(axis=1)]
    is_prose = np.array([bool(_PROSE.search(cell)) for cell in openings])
    is_prose &= is_prose[~is_last].mean() < 0.2
    is_lone_word = (filled == 1) & (words == 1) & (end.fields < width)
    return is_last & (is_apart | is_prose | is_lone_word)
