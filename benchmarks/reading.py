"""Reading a million rows and writing them back, beside pandas on the same file."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from timing import duration, judged, seconds, table

from densweep.tables.read import ReadOptions, read_table
from densweep.tables.table import Table
from densweep.tables.write import with_results, write_csv, write_parquet

ROWS, MOST_SECONDS = 1_000_000, 1.0


def reading():
    numbers = np.random.default_rng(0).normal(50, 15, (ROWS, 6)).round(4)
    frame = pd.DataFrame(numbers).add_prefix("x")
    with tempfile.TemporaryDirectory() as name:
        source, stored, csv, parquet = (
            Path(name, each) for each in ("a.csv", "table.parquet", "b.csv", "b.parquet")
        )
        write_csv(frame, source)
        read = read_table(source, ReadOptions())
        rows = with_results(read, list(frame), {"cluster": pa.array(np.arange(ROWS) % 3)})
        steps = {  # our work, its file, and the same work by pandas
            "Read CSV": (
                lambda: read_table(source, ReadOptions()),
                source,
                lambda: pd.read_csv(source),
            ),
            "Store the table": (
                lambda: read.save(stored),
                stored,
                lambda: frame.to_parquet(parquet),
            ),
            "Load it": (lambda: Table.load(stored), stored, lambda: pd.read_parquet(parquet)),
            "Write CSV": (
                lambda: write_csv(rows, csv),
                csv,
                lambda: frame.to_csv(csv, index=False),
            ),
            "Write Parquet": (
                lambda: write_parquet(rows, parquet),
                parquet,
                lambda: frame.to_parquet(parquet),
            ),
        }
        lines = []
        for step, (work, path, peer) in steps.items():
            ours = seconds(work)
            size, theirs = f"{path.stat().st_size / 1e6:.0f} MB", seconds(peer)
            time = judged(duration(ours), step != "Read CSV" or ours <= MOST_SECONDS)
            lines.append([step, size, time, duration(theirs), f"{ours / theirs:.2f}"])
    return table(["1,000,000 x 6", "File", "densweep", "pandas", "Ratio"], lines)


SECTIONS = {"reading": reading}

if __name__ == "__main__":
    print(reading())
