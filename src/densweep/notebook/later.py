"""What a study in memory makes only when asked: the shuffled variant, the figures and the files."""

import json
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from densweep.engine.blas import one_blas_thread
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.search import Search
from densweep.notebook.stages import Results
from densweep.notebook.study import Writer
from densweep.pipeline import store
from densweep.report.figures import style
from densweep.report.figures.clusters import answer_figure, shown_clusters_figure
from densweep.report.figures.compared import Compared
from densweep.report.figures.distances import baseline_figure, k_distance_figure
from densweep.report.figures.methods import method_figure
from densweep.report.figures.nulls import tests_figure
from densweep.report.figures.sweep import sweep_figure
from densweep.report.page.exploring import explorer_json
from densweep.report.page.render import render_report
from densweep.report.wording import distance_unit
from densweep.study import layout
from densweep.study.events.descriptions import write_places
from densweep.study.labels import Columns
from densweep.study.model import Model
from densweep.study.options.table import TableOptions
from densweep.study.results import Summary, SweepRow
from densweep.study.search import Cut, build_index, cut_at, variant_of
from densweep.study.sweep import count_cells, write_rows
from densweep.tables.table import Table
from densweep.tables.write import with_results, write_csv, write_parquet


@dataclass
class LaterResults:
    table: Table
    options: TableOptions
    results: Results
    summary: Summary
    columns: Columns
    model: Model
    texts: pd.DataFrame  # the columns that `show` names

    def writers(self) -> dict[str, Writer]:
        found, grid = self.results, self.summary["grid"]
        rows = with_results(self.table, found.prepared.preparation.columns, self.columns)
        files: dict[str, Writer] = {
            "report.html": self._write_report,
            "summary.json": partial(store.save, self.summary),
            "labels.csv": partial(write_csv, rows),
            "labels.parquet": partial(write_parquet, rows),
            "model.npz": self.model.save,
            "clusters.csv": partial(write_csv, found.described.clusters),
            "segments.csv": partial(write_csv, found.described.segments),
            "sweep.csv": partial(write_rows, self.sweep),
        }
        if found.prepared.is_map:
            files[layout.PLACES] = partial(
                write_places, self.table, found.prepared, found.grouping, self.options.show
            )
        if dependence := found.findings.dependence:
            files["dependence.csv"] = partial(write_rows, dependence["cells"])
        for name, frame in zip(layout.COMPARISON_FILES, found.method_tables or (), strict=False):
            files[name] = partial(write_csv, frame)
        for name, suffix in product(self.options.figure_names, layout.FIGURE_FORMATS):
            files[f"figures/{name}.{suffix}"] = partial(self._write_figure, name)
        for variant, eps, min_pts in product(self.options.variants, grid["eps"], grid["min_pts"]):
            files[layout.cell_name(variant, eps, min_pts)] = partial(
                self._write_cell, variant, eps, min_pts
            )
        return files

    def picture(self) -> bytes:
        return style.rendered(self._draw("answer"), ["png"])["png"]

    @cached_property
    def _searches(self) -> dict[str, Search]:
        searches = {"real": self.results.search}
        for name in self.options.variants[1:]:
            variant = variant_of(self.results.prepared, name, self.options.seeding)
            searches[name] = variant.search(build_index(variant))
        return searches

    @cached_property
    def _cuts(self) -> dict[str, Cut]:
        setting = self.results.cut.setting
        return {name: cut_at(search, setting) for name, search in self._searches.items()}

    @cached_property
    def _hierarchies(self) -> dict[str, dict[int, Hierarchy]]:
        min_pts = self.summary["grid"]["min_pts"]
        return {name: search.hierarchies(min_pts) for name, search in self._searches.items()}

    @cached_property
    def sweep(self) -> list[SweepRow]:
        return count_cells(self.options.variants, self.summary["grid"], self._cell)

    @cached_property
    def _figures(self) -> dict[str, dict[str, bytes]]:
        with one_blas_thread():
            return {
                name: style.rendered(self._draw(name), layout.FIGURE_FORMATS)
                for name in self.options.figure_names
            }

    def _cell(self, variant: str, setting: tuple[float, int]) -> tuple[np.ndarray, np.ndarray]:
        eps, min_pts = setting
        hierarchy = self._hierarchies[variant][min_pts]
        return hierarchy.labels(eps), hierarchy.core <= eps

    def _draw(self, name: str) -> Figure:
        found, setting = self.results.findings, self.results.cut.setting
        unit = distance_unit(found.record["preparation"])
        match name:
            case "answer":
                return answer_figure(self.results.prepared, self.results.grouping)
            case "clusters":
                return shown_clusters_figure(
                    self.results.prepared, self.options.seeding, self._cuts
                )
            case "sweep":
                return sweep_figure(self.sweep, setting, unit)
            case "k_distance":
                return k_distance_figure(
                    [cut.core_distances for cut in self._cuts.values()], setting, unit
                )
            case "noise_baseline":
                return baseline_figure(found.baseline, unit)
            case "tests" if found.separation and found.dependence:
                return tests_figure(found.separation, found.dependence)
        return method_figure(name, Compared.of(self.results.methods, self.results.prepared))

    def _write_figure(self, name: str, path: Path) -> None:
        path.write_bytes(self._figures[name][path.suffix[1:]])

    def _write_cell(self, variant: str, eps: float, min_pts: int, path: Path) -> None:
        np.save(path, self._cell(variant, (eps, min_pts))[0])

    def _write_report(self, path: Path) -> None:
        found, seeding, grid = self.results.findings, self.options.seeding, self.summary["grid"]
        with one_blas_thread():
            explorer = explorer_json(
                self.results.prepared, seeding, self._cuts, grid, self._cell, self.texts
            )
        page = render_report(
            self.summary,
            found.record,
            found.explanation,
            self.sweep,
            json.loads(explorer),
            found.dependence,
            {name: files["png"] for name, files in self._figures.items()},
        )
        path.write_text(page, encoding="utf-8", newline="\n")
