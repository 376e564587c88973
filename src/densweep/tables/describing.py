"""The columns that clusters are described by, in their original units."""

from collections import Counter
from itertools import chain

import numpy as np
import pandas as pd

from densweep.tables.columns import MOST_CATEGORIES, as_categories, as_numbers, is_numeric
from densweep.tables.preparation import Preparation
from densweep.tables.preparing.wild_cells import find_fences, without_codes
from densweep.tables.table import Table
from densweep.tables.vectors.numbered import unnamed_columns

_MOST_ITEMS = 200


def describing_columns(
    table: Table,
    preparation: Preparation,
    others: list[str],
    truth: str | None,
    is_used: np.ndarray,
) -> tuple[pd.DataFrame, list[str]]:
    """The used rows as floats and categories, and which of those columns were clustered."""
    frame = table.frame
    columns: dict[str, pd.Series] = {}
    for name, kind in meaningful_columns(preparation).items():
        if kind == "basket":
            columns |= _items(frame[name])
        elif kind == "number":
            columns[name] = pd.Series(preparation.numbers(table, name))
        else:
            columns[name] = as_categories(frame[name]).astype("category")
    used = list(columns)
    for name in others:
        is_class = name == truth and frame[name].nunique() <= MOST_CATEGORIES
        if is_numeric(frame[name]) and not is_class:
            values = as_numbers(table, name)
            values = without_codes(values, find_fences(values))
            columns[name] = pd.Series(values).replace([np.inf, -np.inf], np.nan)
        else:
            columns[name] = as_categories(frame[name]).astype("category")
    return pd.DataFrame(columns, frame.index)[is_used].reset_index(drop=True), used


def meaningful_columns(preparation: Preparation) -> dict[str, str]:
    """The clustered columns with their kinds, but no coordinate: "column 212" tells nobody much."""
    unnamed = set(unnamed_columns(preparation.columns))
    return {
        name: kind
        for name, kind in zip(preparation.columns, preparation.kinds, strict=True)
        if kind not in ("vector", "coordinate") and name not in unnamed
    }


def _items(baskets: pd.Series) -> dict[str, pd.Series]:
    """A column for each of the commonest items."""
    contents = [[] if items is None else list(map(str, items)) for items in baskets]
    common = [item for item, _ in Counter(chain.from_iterable(contents)).most_common(_MOST_ITEMS)]
    holders = pd.Series(contents).explode()
    present = np.zeros((len(common), len(contents)), np.int8)
    positions = pd.Index(common).get_indexer(holders)
    present[positions[positions >= 0], holders.index[positions >= 0]] = 1
    return {
        item: pd.Series(pd.Categorical.from_codes(flags, ["absent", "present"]))
        for item, flags in zip(common, present, strict=True)
    }
