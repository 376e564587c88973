"""Search each variant of a table once, and cut DBSCAN's results from that search.

The index keeps every digit, and its depth follows from the table's size alone. So it depends on
neither the eps nor the MinPts values of the grid, and adding to the grid reruns nothing.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.linking.index import Index
from densweep.engine.memory import require_memory, search_bytes
from densweep.engine.sampling import generator, shuffle_columns
from densweep.engine.search import Search, neighbor_index
from densweep.engine.source import Source, search_source
from densweep.engine.workers import Workers
from densweep.lesson.stream import column_orders
from densweep.stats.setting.candidates import LARGE_TABLE
from densweep.study.events.context import RowContext
from densweep.study.prepare import Prepared
from densweep.study.results import Seeding, Setting

# Deep enough for MinPts 64, or 16 on a large table, and for steadiness to raise it by a quarter.
_DEPTH, _LARGE_TABLE_DEPTH = 79, 19


class Variant(NamedTuple):
    """The coded rows as they are, or with their columns shuffled."""

    rows: np.ndarray
    coding: Coding
    context: RowContext | None  # it stays with its row, also in a shuffle

    @property
    def plain(self) -> tuple[np.ndarray, Coding]:
        """For the stages that know no groups, times or weights."""
        return self.rows, self.coding

    @property
    def in_context(self) -> tuple[np.ndarray, Coding]:
        return self.context.added_to(*self.plain) if self.context else self.plain

    @property
    def source(self) -> Source:
        return search_source(*self.in_context)

    def search(self, index: Index | None) -> Search:
        return Search(self.source, index)


class Cut(NamedTuple):
    """DBSCAN at one setting."""

    setting: Setting
    labels: np.ndarray
    core_distances: np.ndarray

    @property
    def is_core(self) -> np.ndarray:
        return self.core_distances <= self.setting["eps"]


def real_variant(prepared: Prepared) -> Variant:
    return Variant(prepared.coded, prepared.preparation.coding, prepared.context)


def variant_of(prepared: Prepared, name: str, seeding: Seeding) -> Variant:
    """The shuffled variant has the same columns, with no relation between them."""
    rows, coding, context = real_variant(prepared)
    if name == "shuffled" and seeding["is_lesson"]:
        orders = column_orders(len(rows), rows.shape[1], seeding["seed"])
        rows = np.take_along_axis(rows, np.array(orders).T, axis=0)
    elif name == "shuffled":
        rows = shuffle_columns(rows, generator(seeding["seed"], "shuffle"))
    return Variant(rows, coding, context)


def build_index(variant: Variant) -> Index:
    source, rows = variant.source, len(variant.rows)
    depth = _LARGE_TABLE_DEPTH if rows > LARGE_TABLE else _DEPTH
    width = 0 if isinstance(source, np.ndarray) else source.values.shape[1]
    require_memory(search_bytes(rows, width, depth, 0), f"the index of {rows:,} rows")
    with Workers(None, variant.rows.size) as workers:
        return neighbor_index(source, depth, workers)


def cut_at(search: Search, setting: Setting) -> Cut:
    (hierarchy,) = search.hierarchies([setting["min_pts"]]).values()
    return Cut(setting, hierarchy.labels(setting["eps"]), hierarchy.core)
