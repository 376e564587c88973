"""A study whose results are in memory.

The shuffled variant, the sweep and the figures are made only when they are asked for.
"""

import json
from functools import cached_property, partial
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from densweep.engine.blas import one_blas_thread
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.search import Search
from densweep.notebook.frames import index_of, labels_frame
from densweep.notebook.stages import run_stages
from densweep.notebook.study import Study, Writer
from densweep.pipeline import store
from densweep.pipeline.digests import file_digest
from densweep.report.figures import style
from densweep.report.figures.clusters import answer_figure, shown_clusters_figure
from densweep.report.figures.compared import Compared
from densweep.report.figures.distances import baseline_figure, k_distance_figure
from densweep.report.figures.methods import method_figure
from densweep.report.figures.nulls import tests_figure
from densweep.report.figures.sweep import sweep_figure
from densweep.report.page.exploring import explorer_json, shown_texts
from densweep.report.page.render import render_report
from densweep.report.wording import distance_unit
from densweep.study import layout
from densweep.study.events.descriptions import write_places
from densweep.study.labels import label_columns
from densweep.study.model import Model
from densweep.study.options import TableOptions
from densweep.study.results import SweepRow
from densweep.study.search import Cut, build_index, cut_at, variant_of
from densweep.study.summary import summarize
from densweep.study.sweep import count_cells, write_rows
from densweep.tables.frames import as_table
from densweep.tables.read import ReadOptions, read_table
from densweep.tables.write import with_results, write_csv, write_parquet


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
        return pd.DataFrame(self._sweep)

    def _files(self) -> dict[str, Writer]:
        found, grid = self._results, self._summary["grid"]
        rows = with_results(self._table, found.prepared.preparation.columns, self._columns)
        files: dict[str, Writer] = {
            "report.html": self._write_report,
            "summary.json": partial(store.save, self._summary),
            "labels.csv": partial(write_csv, rows),
            "labels.parquet": partial(write_parquet, rows),
            "model.npz": self._model.save,
            "clusters.csv": partial(write_csv, found.described.clusters),
            "segments.csv": partial(write_csv, found.described.segments),
            "sweep.csv": partial(write_rows, self._sweep),
        }
        if found.prepared.is_map:
            files[layout.PLACES] = partial(
                write_places, self._table, found.prepared, found.grouping, self._options.show
            )
        if dependence := found.findings.dependence:
            files["dependence.csv"] = partial(write_rows, dependence["cells"])
        for name, frame in zip(layout.COMPARISON_FILES, found.method_tables or (), strict=False):
            files[name] = partial(write_csv, frame)
        for name, suffix in product(self._options.figure_names, layout.FIGURE_FORMATS):
            files[f"figures/{name}.{suffix}"] = partial(self._write_figure, name)
        for variant, eps, min_pts in product(self._options.variants, grid["eps"], grid["min_pts"]):
            files[layout.cell_name(variant, eps, min_pts)] = partial(
                self._write_cell, variant, eps, min_pts
            )
        return files

    def _picture(self) -> bytes:
        return style.rendered(self._draw("answer"), ["png"])["png"]

    @cached_property
    def _searches(self) -> dict[str, Search]:
        searches = {"real": self._results.search}
        for name in self._options.variants[1:]:
            variant = variant_of(self._results.prepared, name, self._options.seeding)
            searches[name] = variant.search(build_index(variant))
        return searches

    @cached_property
    def _cuts(self) -> dict[str, Cut]:
        setting = self._results.cut.setting
        return {name: cut_at(search, setting) for name, search in self._searches.items()}

    @cached_property
    def _hierarchies(self) -> dict[str, dict[int, Hierarchy]]:
        min_pts = self._summary["grid"]["min_pts"]
        return {name: search.hierarchies(min_pts) for name, search in self._searches.items()}

    @cached_property
    def _sweep(self) -> list[SweepRow]:
        return count_cells(self._options.variants, self._summary["grid"], self._cell)

    @cached_property
    def _figures(self) -> dict[str, dict[str, bytes]]:
        with one_blas_thread():
            return {
                name: style.rendered(self._draw(name), layout.FIGURE_FORMATS)
                for name in self._options.figure_names
            }

    def _cell(self, variant: str, setting: tuple[float, int]) -> tuple[np.ndarray, np.ndarray]:
        eps, min_pts = setting
        hierarchy = self._hierarchies[variant][min_pts]
        return hierarchy.labels(eps), hierarchy.core <= eps

    def _draw(self, name: str) -> Figure:
        found, setting = self._results.findings, self._results.cut.setting
        unit = distance_unit(found.record["preparation"])
        match name:
            case "answer":
                return answer_figure(self._results.prepared, self._results.grouping)
            case "clusters":
                return shown_clusters_figure(
                    self._results.prepared, self._options.seeding, self._cuts
                )
            case "sweep":
                return sweep_figure(self._sweep, setting, unit)
            case "k_distance":
                return k_distance_figure(
                    [cut.core_distances for cut in self._cuts.values()], setting, unit
                )
            case "noise_baseline":
                return baseline_figure(found.baseline, unit)
            case "tests" if found.separation and found.dependence:
                return tests_figure(found.separation, found.dependence)
        return method_figure(name, Compared.of(self._results.methods, self._results.prepared))

    def _write_figure(self, name: str, path: Path) -> None:
        path.write_bytes(self._figures[name][path.suffix[1:]])

    def _write_cell(self, variant: str, eps: float, min_pts: int, path: Path) -> None:
        np.save(path, self._cell(variant, (eps, min_pts))[0])

    def _write_report(self, path: Path) -> None:
        found, seeding, grid = self._results.findings, self._options.seeding, self._summary["grid"]
        with one_blas_thread():
            explorer = explorer_json(
                self._results.prepared, seeding, self._cuts, grid, self._cell, self._texts
            )
        page = render_report(
            self._summary,
            found.record,
            found.explanation,
            self._sweep,
            json.loads(explorer),
            found.dependence,
            {name: files["png"] for name, files in self._figures.items()},
        )
        path.write_text(page, encoding="utf-8", newline="\n")
