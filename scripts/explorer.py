"""Gather what the report's explorer draws."""

from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from densweep.engine.hierarchy import load_core_distances
from densweep.report.page.explorer import Explorer
from densweep.report.page.explorer_cells import Setting
from densweep.study.json_files import read_json
from densweep.study.points import load_points


def main(
    texts: list[Path],
    used: Path,
    record: Path,
    points: list[Path],
    cells: list[Path],
    hierarchies: list[Path],
    shown_cells: list[Path],
    shown_hierarchies: list[Path],
    grid: dict[str, Any],
    cell: dict[str, Any],
    explorer: Path,
) -> None:
    """The files come in the order of the grid's product."""
    variants, eps, min_pts = grid["variant"], grid["eps"], grid["min_pts"]
    shown = cell["eps"], cell["min_pts"]
    cell_keys = [*product(variants, product(eps, min_pts)), *product(variants, [shown])]
    core_keys = [*product(variants, min_pts), *product(variants, shown[1:])]
    labels = dict(zip(cell_keys, cells + shown_cells, strict=True))
    cores = dict(zip(core_keys, hierarchies + shown_hierarchies, strict=True))
    core_distances = cache(load_core_distances)

    def load(variant: str, setting: Setting) -> tuple[np.ndarray, np.ndarray]:
        is_core = core_distances(cores[variant, setting[1]]) <= setting[0]
        return np.load(labels[variant, setting]), is_core

    tables, codings = zip(*map(load_points, points), strict=True)
    content = Explorer(
        tables=dict(zip(variants, tables, strict=True)),
        coding=codings[0],
        preparation=read_json(record)["preparation"],
        grid=grid,
        shown=shown,
        load=load,
        input_rows=np.flatnonzero(np.load(used)),
        texts=read_texts(texts[0]) if texts else {},
    )
    explorer.write_text(content.as_json(), encoding="utf-8")


def read_texts(path: Path) -> dict[str, Any]:
    import pandas as pd  # most studies show no text, and are spared this import

    return dict(pd.read_parquet(path).items())
