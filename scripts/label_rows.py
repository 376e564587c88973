"""Write every input row with its cluster, and the model that labels new rows."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.study.grouping import Grouping
from densweep.study.labels import label_columns
from densweep.study.model import Model, Reading
from densweep.study.prepare import Prepared
from densweep.study.unusual import Outliers
from densweep.tables.table import Table
from densweep.tables.write import with_results, write_csv, write_parquet


def main(
    table: Path,
    prepared: Path,
    grouping: Path,
    outliers: Path,
    reading: Reading,
    csv: Path,
    parquet: Path,
    model: Path,
) -> None:
    read, used = Table.load(table), load(Prepared, prepared)
    found, unusual = load(Grouping, grouping), load(Outliers, outliers)
    added = label_columns(found.rows, found.is_finding, used.is_used, unusual.rows)
    rows = with_results(read, used.preparation.columns, added)
    write_csv(rows, csv)
    write_parquet(rows, parquet)
    Model.of(used, found, unusual.scorer, reading, read.habits).save(model)
