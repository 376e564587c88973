"""Rows as sets of items, compared by the share of their items that they have in common."""

from itertools import compress
from typing import Any

import numpy as np
from scipy.sparse import issparse

from densweep.engine.coding import YES_NO, Coding, is_baskets
from densweep.engine.source import coded
from densweep.errors import InputError

_RARE = 1 / 3
_ROUNDING = 1e-12  # 4 items of 5 are similar at 0.8, although 1 - 0.8 is just below 0.2


def read_items(X: Any) -> tuple[Any, str]:
    """The input, and its metric. A table holds categories, unless it ticks off items."""
    if issparse(X) or is_baskets(X):
        return X, "jaccard"
    table, coding = coded(X, "gower", None)  # the one coding that keeps missing values
    for row, column in np.argwhere(table % 1 > 0)[:1]:
        name = list(getattr(X, "columns", range(table.shape[1])))[column]
        raise InputError(
            f"row {row}, column {name!r} is {table[row, column]}, which is not a category or an "
            "item. The matching metric takes any value as a category."
        )
    is_known, is_yes = ~np.isnan(table), _yeses(table, coding)
    if is_yes is not None:
        is_flags = is_known.all() and all({*each} <= {0, 1} for each in coding.levels.values())
        # Two noes make rows alike in a vote, but not where nearly all answers are no.
        if is_flags or is_yes.sum() < _RARE * is_known.sum():
            return is_yes, "jaccard"
    if is_known.all():
        return table, "matching"
    rows = zip(table.tolist(), is_known.tolist(), strict=True)
    return [set(compress(enumerate(row), known)) for row, known in rows], "jaccard"


def _yeses(table: np.ndarray, coding: Coding) -> np.ndarray | None:
    """None unless every known value is a yes or a no."""
    answers = table.copy()
    for at, levels in coding.levels.items():
        meanings = [YES_NO.get(str(level).lower().removesuffix(".0"), -1) for level in levels]
        answers[:, at] = np.take([*meanings, 0], np.nan_to_num(table[:, at], nan=-1).astype(int))
    return answers == 1 if np.isin(np.nan_to_num(answers), (0, 1)).all() else None


def similarity_at(distance: np.ndarray, metric: str) -> np.ndarray:
    """Jaccard's coefficient. A column in which two rows differ adds two items to their union."""
    return (1 - distance) / (1 + distance) if metric == "matching" else 1 - distance


def reach_of(similarity: float, metric: str) -> float:
    """The distance up to which rows are at least so similar. The formula is its own inverse."""
    return float(similarity_at(np.array(similarity), metric)) + _ROUNDING
