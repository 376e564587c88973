"""Score how unusual each row is."""

from pathlib import Path

from densweep.pipeline.store import load, save
from densweep.study.prepare import Prepared
from densweep.study.unusual import find_outliers
from densweep.tables.table import Table


def main(table: Path, prepared: Path, outliers: Path) -> None:
    save(find_outliers(Table.load(table), load(Prepared, prepared)), outliers)
