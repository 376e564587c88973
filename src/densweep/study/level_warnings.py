"""Warn of the classic false finding: clusters that are only the levels of a column."""

import numpy as np

from densweep.engine.metrics import MINKOWSKI_FAMILY
from densweep.stats.levels import stepped_columns
from densweep.tables.preparation import Preparation


def level_warnings(
    rows: np.ndarray, preparation: Preparation, eps: float, labels: np.ndarray
) -> list[str]:
    if preparation.coding.metric.name not in MINKOWSKI_FAMILY:
        return []
    return [
        f"The clusters rest on {preparation.columns[each.column]!r}: a step between its "
        f"{each.levels} levels is {each.step:.4g}, more than eps {eps}, so rows on different "
        "levels cannot connect. The clusters may only mirror that column."
        for each in stepped_columns(rows, eps, labels)
    ]
