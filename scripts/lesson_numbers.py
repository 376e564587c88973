"""Write the lesson's published numbers, unrounded."""

from pathlib import Path

import pyarrow.parquet as pq

from densweep.lesson.rings import Rings
from densweep.pipeline.store import load, save
from densweep.stats.significance.baseline import Baseline
from densweep.study.lesson import published_numbers
from densweep.study.search import Cut
from densweep.study.sweep import read_sweep


def main(
    subscribers: Path, cut: Path, baseline: Path, sweep: Path, rings: Path, seed: int, numbers: Path
) -> None:
    columns = pq.ParquetFile(subscribers).read().to_pydict()
    results = load(Cut, cut), load(Baseline, baseline), read_sweep(sweep), load(Rings, rings)
    save(published_numbers(columns, seed, *results), numbers)
