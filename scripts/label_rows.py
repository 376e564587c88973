"""Write every input row with its cluster, and the model that labels new rows."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.study.labels import Grouping, label_columns
from densweep.study.model import Model, Reading
from densweep.study.prepare import Prepared
from densweep.tables.table import Table
from densweep.tables.write import with_results, write_csv, write_parquet


def main(
    table: Path,
    prepared: Path,
    grouping: Path,
    reading: Reading,
    csv: Path,
    parquet: Path,
    model: Path,
) -> None:
    read, used, found = Table.load(table), load(Prepared, prepared), load(Grouping, grouping)
    rows = with_results(read, used.preparation.columns, label_columns(found, used.is_used))
    write_csv(rows, csv)
    write_parquet(rows, parquet)
    Model.of(used, found, reading, read.habits).save(model)
