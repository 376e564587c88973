"""What the user should know of how a table was prepared. Each kind of thing gets one warning."""

from collections.abc import Iterator
from unicodedata import normalize

import numpy as np

from densweep.study.warnings.phrases import some_of
from densweep.tables.columns import as_numbers
from densweep.tables.preparation import Preparation
from densweep.tables.preparing.wild_cells import Fences
from densweep.tables.table import Table


def of_coded_columns(levels: dict[str, int]) -> Iterator[str]:
    if len(levels) == 1:
        ((name, count),) = levels.items()
        yield (
            f"Clustered without {name!r}: its {count} levels lie so far apart that they would "
            "come out as clusters. Name it in `columns` to keep it."
        )
    elif levels:
        yield (
            f"Clustered without {some_of(map(repr, levels))}: their few levels lie so far apart "
            "that they would come out as clusters. Name them in `columns` to keep them."
        )


def of_ignored_scaling(
    preparation: Preparation, scale: str | None, transform: str
) -> Iterator[str]:
    if scale not in (None, preparation.scale) or transform != preparation.transform:
        metric = preparation.coding.metric.name
        yield f"The {metric} metric takes the columns as they are, so they were not rescaled."


def of_reduction(preparation: Preparation) -> Iterator[str]:
    if reduction := preparation.reduction:
        yield (
            f"The {reduction.width:,} sparse columns were reduced to {reduction.reduced_width}, so "
            f"all distances are approximate. A truncated SVD holds {reduction.kept:.0%} of their "
            "sum of squares, and the rest was hashed. If these are counts of words, weight them "
            "by tf-idf first, or the groups may only show which common words a text has."
        )


def of_spellings(preparation: Preparation) -> Iterator[str]:
    """The categories are not merged, because in a column of codes, A and a may well differ."""
    pairs = {}
    for at, levels in preparation.coding.levels.items():
        spelt: dict[str, str] = {}
        for level in map(str, levels):
            first = spelt.setdefault(normalize("NFKC", level).casefold().rstrip("."), level)
            if first != level:
                pairs[preparation.columns[at]] = f"{first!r} and {level!r}"
                break
    if pairs:
        (name, pair), *others = pairs.items()
        warning = f"In {name!r}, {pair} count as different categories."
        if others:
            warning += f" So do {some_of(f'{pair} in {name!r}' for name, pair in others)}."
        yield f"{warning} If they are one, spell them alike."


def of_missing_codes(table: Table, fences: dict[str, Fences]) -> Iterator[str]:
    found = []
    for name, fence in fences.items():
        values = as_numbers(table, name)
        codes = np.unique(values[fence.is_code(values)])
        found += [f"{code:.10g} in {name!r}" for code in codes]
    if found:
        what = "a code for a missing value" if len(found) == 1 else "codes for missing values"
        yield f"Taken as {what}, far from the other numbers: {some_of(found)}."


def of_wild_cells(
    table: Table, used_rows: np.ndarray, wild_rows: dict[str, np.ndarray]
) -> Iterator[str]:
    cells = [
        f"{table.frame[name].iloc[row]} in {name!r} (row {table.lines[row]})"
        for name, rows in wild_rows.items()
        for row in used_rows[rows[:3]]
    ]
    if total := sum(map(len, wild_rows.values())):
        yield (
            f"Check what lies far from the other numbers: {some_of(cells, total=total)}. "
            "Such a cell keeps its row, but does not count towards its column's scale."
        )


def of_excluded_rows(is_used: np.ndarray, gaps: dict[str, int]) -> Iterator[str]:
    if excluded := np.count_nonzero(~is_used):
        worst_first = sorted(gaps, key=lambda name: -gaps[name])
        places = some_of(f"{name!r} ({gaps[name]:,})" for name in worst_first)
        yield (
            f"A missing value kept {excluded:,} of the {len(is_used):,} rows out of the "
            f"clustering. Their role is excluded. The gaps are in {places}."
        )
