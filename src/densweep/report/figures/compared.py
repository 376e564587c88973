"""What the figures of the compared methods draw on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.hierarchy import NOISE
from densweep.engine.sampling import some_rows
from densweep.report import wording
from densweep.report.palette import CLUSTER_COLORS, ranks_by_size, ranks_like, ranks_of_rows
from densweep.report.view import View, view_of
from densweep.study.comparing.results import Result
from densweep.study.prepare import Prepared
from densweep.study.search import real_variant
from densweep.tables.preparation import SavedPreparation


@dataclass(frozen=True)
class Compared:
    results: dict[str, Result]  # by method, skipped ones included
    table: np.ndarray
    coding: Coding
    preparation: SavedPreparation
    aspect: float | None = None  # in place of the view's own

    @staticmethod
    def of(results: list[Result], prepared: Prepared, aspect: float | None = None) -> "Compared":
        by_method = {result.method: result for result in results}
        return Compared(
            by_method, *real_variant(prepared.tamed()).plain, prepared.record["preparation"], aspect
        )

    @property
    def unit(self) -> str:
        return wording.distance_unit(self.preparation)

    def view(self, among: np.ndarray, most: int, landmarks: np.ndarray | None = None) -> View:
        rows = among[some_rows(len(among), most)]
        view = view_of([self.table], self.coding, self.preparation, rows, landmarks)
        return view._replace(aspect=self.aspect or view.aspect)

    def ranks(self, result: Result) -> np.ndarray:
        """A cluster takes the look of the one of DBSCAN's that it overlaps most."""
        dbscan = self.results["dbscan"]
        if result is dbscan or dbscan.skipped:
            return ranks_by_size(result.labels)
        reference = self._dbscan_ranks[result.rows]
        # A higher rank would repeat a colour while others are still free.
        reference[reference >= max(result.labels.max() + 1, len(CLUSTER_COLORS))] = NOISE
        return ranks_like(result.labels, reference)

    @cached_property
    def _dbscan_ranks(self) -> np.ndarray:
        """For each row of the table, since DBSCAN is never given a sample."""
        labels = self.results["dbscan"].labels
        return ranks_of_rows(labels, ranks_by_size(labels))

    def sample_note(self, result: Result) -> str:
        seen, rows = len(result.rows), len(self.table)
        if 0 < seen < rows:
            return f"{result.title} saw a random {seen:,} of the {rows:,} rows."
        return ""
