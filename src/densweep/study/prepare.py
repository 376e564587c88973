"""Decide what of a table is clustered, and record every decision."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from densweep.engine.metrics import Metric
from densweep.errors import InputError
from densweep.stats.levels import columns_to_drop
from densweep.tables.columns import as_categories, select_columns
from densweep.tables.header import tidy_name
from densweep.tables.preparation import Preparation
from densweep.tables.table import Table


class Prepared(NamedTuple):
    preparation: Preparation
    coded: np.ndarray
    is_used: np.ndarray
    truth: np.ndarray  # a code for each used row, or -1; empty if no column holds the truth
    record: dict[str, Any]


def prepare(
    table: Table,
    columns: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    truth: str | None = None,
    metric: str | None = None,
    p: float | None = None,
    scale: str | None = None,
    transform: str = "none",
) -> Prepared:
    selection = select_columns(table, metric, columns, exclude, truth)
    chosen, warnings = Metric.named(selection.metric, p), list(table.notes)
    preparation, coded, is_used = Preparation.fit(table, selection.used, chosen, scale, transform)

    if not columns:
        names = list(selection.used)
        for each in columns_to_drop(coded, metric=chosen):
            selection.drop(
                names[each.column], f"only {each.levels} levels, which would come out as clusters"
            )
            warnings.append(
                f"Clustered without {names[each.column]!r}: its {each.levels} levels lie so "
                "far apart that they would come out as clusters. Name it in `columns` to keep it."
            )
        if selection.used != names:
            preparation, coded, is_used = Preparation.fit(
                table, selection.used, chosen, scale, transform
            )

    if scale not in (None, preparation.scale) or transform != preparation.transform:
        warnings.append(
            f"The {chosen.name} metric takes the columns as they are, so they were not rescaled."
        )
    warnings += _spelling_warnings(preparation)
    if excluded := int((~is_used).sum()):
        rows = f"{excluded:,} of the {len(is_used):,} rows"
        warnings.append(
            f"A missing value kept {rows} out of the clustering. Their role is excluded."
        )
    record = {
        "preparation": preparation.to_json(),
        "rows": {"read": len(is_used), "used": len(coded), "excluded": excluded},
        "columns": {"used": selection.used, "left_out": selection.left_out},
        "describing": selection.describing,
        "truth": truth and tidy_name(truth),
        "warnings": warnings,
    }
    known = as_categories(table.frame[tidy_name(truth)]).factorize()[0][is_used] if truth else []
    if truth and len(np.setdiff1d(known, -1)) < 2:
        raise InputError(f"the truth, {truth!r}, has fewer than two classes among the used rows")
    return Prepared(preparation, coded, is_used, np.array(known, np.int32), record)


def _spelling_warnings(preparation: Preparation) -> Iterator[str]:
    """They are not merged, because in a column of codes, A and a may well differ."""
    for at, levels in preparation.coding.levels.items():
        spelt: dict[str, str] = {}
        for level in map(str, levels):
            first = spelt.setdefault(normalize("NFKC", level).casefold().rstrip("."), level)
            if first != level:
                yield (
                    f"In {preparation.columns[at]!r}, {first!r} and {level!r} count as different "
                    "categories. If they are one, spell them alike."
                )
                break
