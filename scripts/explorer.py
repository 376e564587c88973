"""Gather what the report's explorer draws."""

from pathlib import Path

import pandas as pd

from densweep.pipeline.cells import stored_cells
from densweep.pipeline.store import load
from densweep.report.page.exploring import explorer_json
from densweep.study.prepare import Prepared
from densweep.study.results import GridValues, Seeding
from densweep.study.search import Cut


def main(
    prepared: Path,
    texts: Path | None,
    cuts: list[Path],
    cells: list[Path],
    hierarchies: list[Path],
    variants: list[str],
    grid: GridValues,
    seeding: Seeding,
    explorer: Path,
) -> None:
    content = explorer_json(
        load(Prepared, prepared),
        seeding,
        {variant: load(Cut, path) for variant, path in zip(variants, cuts, strict=True)},
        grid,
        stored_cells(variants, grid, cells, hierarchies),
        pd.read_parquet(texts) if texts else pd.DataFrame(),
    )
    explorer.write_text(content, encoding="utf-8")
