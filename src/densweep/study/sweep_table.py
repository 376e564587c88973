"""sweep.csv: a row of counts for each cell."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from densweep.engine.hierarchy import Counts

_TYPES = {"variant": str, "eps": float, "min_pts": int} | dict.fromkeys(Counts._fields, int)


def write_sweep(rows: Iterable[tuple[Any, ...]], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([list(_TYPES), *rows])


def read_sweep(path: Path) -> list[dict[str, Any]]:
    with path.open(newline="", encoding="utf-8") as file:
        return [
            {key: read(row[key]) for key, read in _TYPES.items()} for row in csv.DictReader(file)
        ]
