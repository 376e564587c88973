"""Each row's cluster and role: the columns that a study adds to a table."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from densweep.engine.hierarchy import NOISE
from densweep.engine.search import Search
from densweep.stats.steadiness import steadiness
from densweep.study.results import Decision, Setting
from densweep.study.search import Cut

Columns = dict[str, pa.Array]  # with a value for every row of the input

COLUMNS = ("cluster", "role", "steadiness")
_ROLES = pa.array(["excluded", "core", "border", "noise"])


class Grouping(NamedTuple):
    """What a study makes of the used rows."""

    setting: Setting | None  # None if it presents no clusters; then the rest is empty
    labels: np.ndarray
    is_core: np.ndarray
    steadiness: np.ndarray


def group_rows(search: Search, cut: Cut, decision: Decision) -> Grouping:
    if decision["labelled"] is None:
        return Grouping(None, cut.labels[:0], cut.is_core[:0], np.empty(0))
    return Grouping(cut.setting, cut.labels, cut.is_core, steadiness(search, **cut.setting))


def label_columns(grouping: Grouping, is_used: np.ndarray) -> Columns:
    if grouping.setting is None:
        return {
            "cluster": _spread(np.zeros(is_used.sum(), np.int32), is_used),
            "role": _ROLES.take(pa.array(np.zeros(len(is_used), np.int8), mask=is_used)),
            "steadiness": pa.nulls(len(is_used), pa.float64()),
        }
    columns = cluster_and_role(grouping.labels, grouping.is_core, is_used)
    return columns | {"steadiness": _spread(grouping.steadiness, is_used)}


def cluster_and_role(labels: np.ndarray, is_core: np.ndarray, is_used: np.ndarray) -> Columns:
    role = np.zeros(len(is_used), np.int8)
    role[is_used] = np.select([labels == NOISE, is_core], [3, 1], 2)
    return {"cluster": _spread(labels.astype(np.int32), is_used), "role": _ROLES.take(role)}


def _spread(values: np.ndarray, is_used: np.ndarray) -> pa.Array:
    """From the used rows to all rows, of which the others get no value."""
    everyone = np.zeros(len(is_used), values.dtype)
    everyone[is_used] = values
    return pa.array(everyone, mask=~is_used)
