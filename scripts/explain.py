"""Say what each cluster is."""

from pathlib import Path

from densweep.pipeline.store import load, save
from densweep.study.explanation import explain
from densweep.study.labels import Grouping
from densweep.study.prepare import Prepared
from densweep.tables.table import Table
from densweep.tables.write import write_csv


def main(table: Path, prepared: Path, grouping: Path, clusters: Path, explanation: Path) -> None:
    described, for_page = explain(
        Table.load(table), load(Prepared, prepared), load(Grouping, grouping)
    )
    write_csv(described, clusters)
    save(for_page, explanation)
