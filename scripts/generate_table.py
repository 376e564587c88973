"""Generate the lesson's subscribers."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from densweep.lesson.subscribers import subscribers


def main(seed: int, candidates: int, table: Path) -> None:
    pq.write_table(pa.Table.from_pylist(list(subscribers(seed, candidates))), table)
