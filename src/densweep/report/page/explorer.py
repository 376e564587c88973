"""The data behind the page's explorer, on as many rows as keep the page small and quick."""

import json
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.sampling import some_rows
from densweep.report.page.explorer_axes import axes_of
from densweep.report.page.explorer_cells import Cell, cells_of
from densweep.report.page.packing import clipped, packed
from densweep.report.view import View, view_of
from densweep.study.results import GridValues
from densweep.study.sweep import CellReader
from densweep.tables.preparation import SavedPreparation

MOST_ROWS = 3000  # so that a browser draws both variants in well under 100 ms
MOST_BYTES = 4_000_000
_FEWEST_ROWS = 50


@dataclass
class Explorer:
    tables: dict[str, np.ndarray]  # the coded rows of each variant
    coding: Coding
    preparation: SavedPreparation
    grid: GridValues
    shown: Cell
    load: CellReader
    input_rows: np.ndarray  # for each used row, its position in the input
    texts: dict[str, Any]  # the columns that the user asked to see, as pandas columns of text

    def as_json(self) -> str:
        rows = min(MOST_ROWS, len(self._view.rows))
        while True:
            text = json.dumps(self._content(rows), separators=(",", ":"), allow_nan=False)
            if len(text) <= MOST_BYTES or rows <= _FEWEST_ROWS:
                return text
            rows = max(int(0.9 * rows * MOST_BYTES / len(text)) // 50 * 50, _FEWEST_ROWS)

    @cached_property
    def _view(self) -> View:
        return view_of(list(self.tables.values()), self.coding, self.preparation)

    def _content(self, most: int) -> dict[str, Any]:
        view = self._view
        picked = some_rows(len(view.rows), most)
        rows = view.rows[picked]
        variants = [
            cells_of(self.grid, self.shown, rows, partial(self.load, variant))
            for variant in self.tables
        ]
        return {
            "rows": len(rows),
            "row_numbers": packed(self.input_rows[rows] + 1),
            "texts": [
                [clipped(name), list(map(clipped, column.iloc[self.input_rows[rows]]))]
                for name, column in self.texts.items()
            ],
            "columns": len(self.coding.items or self.preparation["columns"]),
            "axes": axes_of(
                view, picked, list(self.tables.values()), self.coding, self.preparation
            ),
            "aspect": {"auto": None, "equal": 1}.get(str(view.aspect), view.aspect),
            "cells": [
                {"eps": eps, "min_pts": min_pts, "variants": [v[eps, min_pts] for v in variants]}
                for eps, min_pts in sorted(variants[0])
            ],
        }
