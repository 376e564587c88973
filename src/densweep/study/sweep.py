"""sweep.csv: a row of counts for each cell."""

import csv
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, cast

import numpy as np

from densweep.engine.hierarchy import Counts
from densweep.study.results import GridValues, SweepRow

# From a variant's name and (eps, MinPts): each row's label, and whether it is core.
CellReader = Callable[[str, tuple[float, int]], tuple[np.ndarray, np.ndarray]]

_TYPES = {"variant": str, "eps": float, "min_pts": int} | dict.fromkeys(Counts._fields, int)


def count_cells(variants: Sequence[str], grid: GridValues, cell: CellReader) -> list[SweepRow]:
    return [
        _typed(
            {"variant": variant, "eps": eps, "min_pts": min_pts}
            | Counts.of(*cell(variant, (eps, min_pts)))._asdict()
        )
        for variant, eps, min_pts in product(variants, grid["eps"], grid["min_pts"])
    ]


def write_rows(rows: Sequence[Mapping[str, object]], path: Path) -> None:
    """For tables of settings and counts, which hold none of the user's text."""
    with path.open("w", newline="", encoding="utf-8") as file:
        names = list(rows[0]) if rows else ["eps", "min_pts"]
        writer = csv.DictWriter(file, names, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def read_sweep(path: Path) -> list[SweepRow]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(map(_typed, csv.DictReader(file)))


def _typed(row: Mapping[str, Any]) -> SweepRow:
    return cast(SweepRow, {key: read(row[key]) for key, read in _TYPES.items()})
