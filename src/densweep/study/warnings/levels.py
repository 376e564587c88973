"""Warn of the classic false finding: clusters that are only the levels of a column."""

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.metrics import MINKOWSKI_FAMILY
from densweep.stats.levels import stepped_columns
from densweep.study.warnings.phrases import some_of
from densweep.tables.preparation import Preparation


def level_warnings(
    rows: np.ndarray, preparation: Preparation, eps: float, labels: np.ndarray
) -> list[str]:
    """A table of only categories has nothing but levels, and gets no warning."""
    coding = preparation.coding
    if coding.metric.name == "gower" and "number" in preparation.kinds:
        rows = _shares_of_distance(rows, coding)
    elif coding.metric.name == "seuclidean":
        rows = coding.points(rows).values
    elif coding.metric.name not in (*MINKOWSKI_FAMILY, "sqeuclidean"):
        return []
    power = 2 if coding.metric.name == "sqeuclidean" else 1
    stepped = stepped_columns(rows, eps ** (1 / power), labels)
    if not stepped:
        return []
    names = some_of(repr(preparation.names[each.column]) for each in stepped)
    step = min(each.step for each in stepped) ** power
    if len(stepped) == 1:
        size, those = f"its {stepped[0].levels} levels is {step:.4g}", "that column"
    else:
        size, those = f"their levels is at least {step:.4g}", "those columns"
    return [
        f"The clusters rest on {names}: a step between {size}, more than eps {eps}, so rows on "
        f"different levels cannot connect. The clusters may only mirror {those}."
    ]


def _shares_of_distance(rows: np.ndarray, coding: Coding) -> np.ndarray:
    """Columns in which a step is what it adds to Gower's distance. A gap takes a usual value."""
    shares = rows / coding.spans / rows.shape[1]
    for column in shares.T:
        known = column[~np.isnan(column)]
        column[np.isnan(column)] = np.quantile(known, 0.5, method="lower") if len(known) else 0
    return shares
