"""A finished study, wherever its results are kept."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from densweep.errors import InputError
from densweep.notebook.frames import index_of, labels_frame
from densweep.pipeline.atomic import AtomicFiles
from densweep.pipeline.draft import publish_files
from densweep.report.terminal import terminal_lines
from densweep.study.model import Model
from densweep.study.results import Summary
from densweep.tables.frames import as_table
from densweep.tables.read import read_table

Writer = Callable[[Path], object]


class Study(ABC):
    """The results of `densweep.analyze` or `densweep.load`. docs/outputs.md describes each.

    Attributes:
        summary: What summary.json holds: the verdict, the recommended setting, the warnings.
        labels: Each row's cluster, role, segment and outlier score, on the input's index.
        clusters: What each cluster is, as in clusters.csv.
        segments: The same for each segment, as in segments.csv.
        methods: The compared methods and their scores, as in methods.csv.
    """

    summary: Summary
    labels: pd.DataFrame
    clusters: pd.DataFrame
    segments: pd.DataFrame
    methods: pd.DataFrame
    _model: Model

    @property
    @abstractmethod
    def sweep(self) -> pd.DataFrame:
        """The clusters and noise at each eps and MinPts, as in sweep.csv."""

    def predict(self, table: Any) -> pd.DataFrame:
        """Label new rows. The study's own rows get their labels back.

        Args:
            table: As for `analyze`, with the clustered columns in any order.

        Returns:
            Each row's cluster, role, segment and outlier score, on the table's index.
        """
        if isinstance(table, str | PathLike):
            path = Path(table).expanduser()
            rows = read_table(path, self._model.reading_options(path))
        else:
            rows = as_table(table, self._model.missing)
        return labels_frame(self._model.predict(rows), index_of(table))

    def report(self, path: str | PathLike[str] = "report.html") -> Path:
        """Write the report, one HTML file that opens offline, and return its path."""
        path = Path(path).expanduser()
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"the report must be an .html file, not {path.name}")
        with AtomicFiles() as files:
            self._files()["report.html"](files.beside(path))
        return path

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the files that `densweep run` would, for `load` and `densweep predict`.

        It replaces an earlier study in the folder, but never a file that you wrote or edited.
        """
        folder = Path(folder).expanduser()
        publish_files(self._files(), folder)
        return folder

    def __repr__(self) -> str:
        return "\n".join(terminal_lines(self.summary))

    def _repr_html_(self) -> str:
        from densweep.report.page.glance import render_glance

        groups = self.segments if self.clusters.empty else self.clusters
        return render_glance(self.summary, self._picture(), groups)

    @abstractmethod
    def _files(self) -> dict[str, Writer]:
        """What writes each result, by its name in the study's folder."""

    @abstractmethod
    def _picture(self) -> bytes:
        """The clusters, as a PNG."""
