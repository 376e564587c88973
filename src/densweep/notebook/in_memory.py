"""A study whose results are in memory."""

import json
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from densweep.notebook.frames import index_of, labels_frame
from densweep.notebook.stages import run_stages
from densweep.notebook.study import Study, Writer
from densweep.pipeline.digests import file_digest
from densweep.report.page.exploring import shown_texts
from densweep.study.labels import label_columns
from densweep.study.model import Model
from densweep.study.options.table import TableOptions
from densweep.study.summary import summarize
from densweep.tables.frames import as_table
from densweep.tables.read import ReadOptions, read_table

if TYPE_CHECKING:
    from densweep.notebook.later import LaterResults


class StudyInMemory(Study):
    def __init__(self, data: Any, options: TableOptions) -> None:
        path = Path(data).expanduser() if isinstance(data, str | PathLike) else None
        if path:
            table = read_table(path, ReadOptions(**options.reading()))
        else:  # a copy, or a later change to the data would show in the saved rows
            table = as_table(data.copy() if hasattr(data, "copy") else data, options.missing)
        self._options, self._table = options, table
        self._texts = shown_texts(table, options.show)
        self._results = found = run_stages(table, options)
        self._columns = label_columns(
            found.grouping.rows,
            found.grouping.is_finding,
            found.prepared.is_used,
            found.outliers.rows,
        )
        self._model = Model.of(
            found.prepared,
            found.grouping,
            found.outliers.scorer,
            options.model_reading(path),
            table.habits,
        )
        configuration = options.recorded() | {"path": path.name if path else None}
        self._summary = summarize(
            found.findings, configuration, file_digest(path) if path else None
        )

        # The caller may change these without changing what is saved.
        self.summary = json.loads(json.dumps(self._summary))
        self.labels = labels_frame(self._columns, index_of(data))
        self.clusters = found.described.clusters.copy()
        self.segments = found.described.segments.copy()
        self.methods = found.method_tables.methods.copy() if found.method_tables else pd.DataFrame()

    @property
    def sweep(self) -> pd.DataFrame:
        return pd.DataFrame(self._later.sweep)

    def _files(self) -> dict[str, Writer]:
        return self._later.writers()

    def _picture(self) -> bytes:
        return self._later.picture()

    @cached_property
    def _later(self) -> "LaterResults":
        from densweep.notebook.later import LaterResults  # which loads Matplotlib

        return LaterResults(
            self._table,
            self._options,
            self._results,
            self._summary,
            self._columns,
            self._model,
            self._texts,
        )
