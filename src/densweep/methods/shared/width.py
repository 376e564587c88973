"""Which tables are wide. They are grouped, drawn and described by their rows' neighbours."""

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.metrics import MINKOWSKI_FAMILY, WIDE

NOT_WIDE = f"is for wide tables, of {WIDE} numeric columns or more"
_ON_NUMBERS = (*MINKOWSKI_FAMILY, "cosine", "correlation")


def is_wide(table: np.ndarray, coding: Coding) -> bool:
    return coding.metric.name in _ON_NUMBERS and table.shape[1] >= WIDE
