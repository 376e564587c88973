"""The columns that a study adds to a table. docs/outputs.md describes them."""

import numpy as np
import pyarrow as pa

from densweep.engine.hierarchy import NOISE
from densweep.study.grouping import Placed
from densweep.study.unusual import Scored

Columns = dict[str, pa.Array]  # with a value for every row of the input

_ROLES = pa.array(["excluded", "core", "border", "noise"])


def label_columns(
    rows: Placed, is_finding: bool, is_used: np.ndarray, scored: Scored | None
) -> Columns:
    """New rows have no steadiness. A model of format 1 gives no segments and no scores."""
    role = np.zeros(len(is_used), np.int8)
    role[is_used] = np.select([rows.labels == NOISE, rows.is_core], [3, 1], 2)
    labels = rows.labels if is_finding else np.zeros_like(rows.labels)
    columns = {
        "cluster": _spread(labels.astype(np.int32), is_used),
        "role": _ROLES.take(pa.array(role, mask=None if is_finding else is_used)),
    }
    if rows.steadiness is not None:
        nothing = pa.nulls(len(is_used), pa.float64())
        columns["steadiness"] = _spread(rows.steadiness, is_used) if is_finding else nothing
    if scored:
        columns["segment"] = _spread(rows.segments.astype(np.int32), is_used)
        columns["outlier_score"] = _spread(scored.scores, is_used)
        reason = np.full(len(scored.scores), -1)
        reason[scored.unusual[: len(scored.reasons)]] = np.arange(len(scored.reasons))
        places = _spread(reason, is_used, reason >= 0)
        columns["outlier_reason"] = pa.array(scored.reasons, pa.string()).take(places)
    return columns


def _spread(
    values: np.ndarray, is_used: np.ndarray, is_known: np.ndarray | bool = True
) -> pa.Array:
    """From the used rows to all rows, of which the others get no value."""
    everyone, has_value = np.zeros(len(is_used), values.dtype), is_used.copy()
    everyone[is_used], has_value[is_used] = values, is_known
    return pa.array(everyone, mask=~has_value)
