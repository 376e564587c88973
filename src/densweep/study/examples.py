"""Describe a wide table's clusters by their most typical rows and their distinctive words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from densweep.methods.shared.width import is_wide
from densweep.stats.describing.exemplars import typical_rows
from densweep.stats.describing.words import distinctive_words
from densweep.study.prepare import Prepared
from densweep.study.results import Examples
from densweep.tables.columns import as_categories, is_numeric, is_time
from densweep.tables.table import Table


def find_examples(
    table: Table, prepared: Prepared, labels: np.ndarray, show: Sequence[str]
) -> list[Examples]:
    """For each cluster. A table that is not wide gets none, since its columns say more."""
    coding, used = prepared.preparation.coding, np.flatnonzero(prepared.is_used)
    if not is_wide(prepared.coded, coding):
        return []
    shown = {
        name: as_categories(table.frame[name]).fillna("").iloc[used] for name in table.require(show)
    }
    texts = [shown[name] for name in shown if _is_text(table.frame[name])]
    typical = typical_rows(prepared.coded, coding, labels)
    words = distinctive_words(map(" ".join, zip(*texts, strict=True)), labels) if texts else None
    return [
        {
            "rows": table.lines[used[rows]].tolist(),
            "shown": {name: column.iloc[rows].tolist() for name, column in shown.items()},
            "words": [each.word for each in words[cluster]] if words else None,
        }
        for cluster, rows in enumerate(typical)
    ]


def with_examples(described: pd.DataFrame, examples: list[Examples]) -> pd.DataFrame:
    """`described` has a row for each cluster. The new columns follow those of its rule."""
    added = pd.DataFrame(list(map(_as_cells, examples)))
    after_rule = described.columns.get_loc("rule_recall") + 1
    parts = described.iloc[:, :after_rule], added, described.iloc[:, after_rule:]
    return pd.concat(parts, axis=1) if examples else described


def _as_cells(found: Examples) -> dict[str, str]:
    words = {} if found["words"] is None else {"words": ", ".join(found["words"])}
    shown = {f"example_{name}": " | ".join(values) for name, values in found["shown"].items()}
    return words | {"examples": " | ".join(map(str, found["rows"]))} | shown


def _is_text(column: pd.Series) -> bool:
    return not (is_numeric(column) or is_time(column))
