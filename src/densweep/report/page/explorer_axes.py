"""What the reader can put on the explorer's axes: the figures' view, and the clustered columns."""

from typing import Any

import numpy as np

from densweep.engine.coding import Coding
from densweep.report.page.packing import clipped, packed_amounts
from densweep.report.view import View, unscaled
from densweep.tables.preparation import SavedPreparation

MOST_COLUMNS = 500
_NARROW = 60  # up to so many columns take four bytes for a value, and more take two
_FINE_STEPS, _COARSE_STEPS = 4_000_000_000, 65_000
_WITHOUT_COLUMNS = ("geographic", "haversine", "precomputed")  # the view says all that there is


def axes_of(
    view: View,
    picked: np.ndarray,
    tables: list[np.ndarray],
    coding: Coding,
    preparation: SavedPreparation,
) -> list[dict[str, Any]]:
    """`picked` are positions among the view's rows. The page starts with the first two axes."""
    derived = [
        {"name": label or "(spread at random, to show the rows)", "is_column": False}
        | packed_amounts([points[picked, at] for points in view.points], _FINE_STEPS)
        for at, label in enumerate([view.x_label, view.y_label])
    ]
    derived[0]["is_longitude"] = view.is_map
    if coding.metric.name in _WITHOUT_COLUMNS:
        return [axis | {"is_column": coding.metric.name != "precomputed"} for axis in derived]
    if preparation.get("widths"):  # a vector's coordinates mean nothing one by one
        return derived
    columns = _columns([table[view.rows[picked]] for table in tables], coding, preparation)
    is_view_of_columns = (
        set(preparation["kinds"]) == {"number"}
        and len(columns) <= 2
        and coding.metric.name != "gower"
    )
    return (columns + derived[1:])[:2] if is_view_of_columns else derived + columns


def _columns(
    samples: list[np.ndarray], coding: Coding, preparation: SavedPreparation
) -> list[dict[str, Any]]:
    names = preparation["columns"] if coding.items is None else coding.items
    spread = np.nan_to_num(samples[0][:, : len(names)]).var(axis=0)
    offered = np.sort(np.argsort(-spread.round(9), kind="stable")[:MOST_COLUMNS])
    samples = [unscaled(sample, preparation) for sample in samples]
    steps = _FINE_STEPS if len(offered) <= _NARROW else _COARSE_STEPS
    axes = []
    for at in offered.tolist():
        values = np.array([sample[:, at] for sample in samples], np.float64)
        axis = {"name": clipped(str(names[at])), "is_column": True}
        if coding.metric.name == "jaccard":
            axis["levels"] = ["no", "yes"]
        elif at in coding.levels:
            axis["levels"], values = _in_alphabetical_order(coding.levels[at], values)
        else:
            axis["is_log"] = preparation["transform"] == "log1p"
            values = np.expm1(values) if axis["is_log"] else values
        axes.append(axis | packed_amounts(list(values), steps))
    return axes


def _in_alphabetical_order(levels: list[Any], codes: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Only the levels that occur, and the codes numbered after them."""
    is_known = ~np.isnan(codes)
    present = sorted(np.unique(codes[is_known]).astype(int), key=lambda code: str(levels[code]))
    number = np.zeros(len(levels))
    number[present] = np.arange(len(present))
    renumbered = np.full(codes.shape, np.nan)
    renumbered[is_known] = number[codes[is_known].astype(int)]
    return [clipped(str(levels[code])) for code in present], renumbered
