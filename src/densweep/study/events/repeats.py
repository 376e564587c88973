"""Weights as repeated rows, for the stages that know no weights."""

from typing import NamedTuple

import numpy as np

from densweep.engine.sampling import SEED

_MOST_ROWS = 200_000  # or as many as the table has


class Repeats(NamedTuple):
    rows: np.ndarray  # ascending, and each as often as it counts
    unit: float  # the weight that one of them stands for


def are_whole(weights: np.ndarray) -> bool:
    return bool((weights % 1 == 0).all())


def repeat_rows(weights: np.ndarray) -> Repeats:
    """Exactly, for whole weights with a small total. Otherwise a sample in proportion to them."""
    total, most = float(weights.sum()), max(_MOST_ROWS, len(weights))
    if total <= most and are_whole(weights):
        return Repeats(np.repeat(np.arange(len(weights)), weights.astype(np.intp)), 1.0)
    size = int(np.clip(total, len(weights), most))
    # Even steps give a row its due to within one copy. The shuffle keeps them from falling in
    # step with a pattern in the table.
    order = np.random.default_rng(SEED).permutation(len(weights))
    marks = (np.arange(size) + 0.5) * (total / size)
    return Repeats(np.sort(order[weights[order].cumsum().searchsorted(marks)]), total / size)
