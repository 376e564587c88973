"""What the figures of the compared methods draw on."""

from typing import Any, NamedTuple

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.hierarchy import NOISE
from densweep.engine.sampling import some_rows
from densweep.report import wording
from densweep.report.palette import CLUSTER_COLORS, ranks_by_size, ranks_like, ranks_of_rows
from densweep.report.view import View, view_of
from densweep.study.method_results import Result


class Compared(NamedTuple):
    results: dict[str, Result]  # by method, skipped ones included
    table: np.ndarray
    coding: Coding
    preparation: dict[str, Any]
    aspect: float | None = None  # in place of the view's own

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
        reference = ranks_of_rows(dbscan.labels_of(result.rows), ranks_by_size(dbscan.labels))
        # A higher rank would repeat a colour while others are still free.
        reference[reference >= max(result.labels.max() + 1, len(CLUSTER_COLORS))] = NOISE
        return ranks_like(result.labels, reference)

    def sample_note(self, result: Result) -> str:
        seen, rows = len(result.rows), len(self.table)
        is_sample = 0 < seen < rows
        return f"{result.title} saw a random {seen:,} of the {rows:,} rows." * is_sample
