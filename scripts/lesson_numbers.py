"""Write the lesson's published numbers, unrounded."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

from densweep.lesson.numbers import focus_numbers, sweep_numbers, table_numbers
from densweep.study.json_files import read_json, write_json
from densweep.study.sweep_table import read_sweep


def main(
    subscribers: Path,
    labels: Path,
    baseline: Path,
    sweep: Path,
    rings: Path,
    seed: int,
    focus: dict[str, Any],
    numbers: Path,
) -> None:
    content = {
        "table": table_numbers(pq.ParquetFile(subscribers).read().to_pydict(), seed),
        "focus": focus_numbers(np.load(labels), **focus),
        "fifth_neighbor": read_json(baseline)["means"],
        **sweep_numbers(read_sweep(sweep)),
        "rings": read_json(rings)["scores"],
    }
    write_json(content, numbers)
