"""Write each place's outline and description for a GIS."""

from pathlib import Path

from densweep.pipeline.store import load
from densweep.study.events.descriptions import write_places
from densweep.study.grouping import Grouping
from densweep.study.prepare import Prepared
from densweep.tables.table import Table


def main(table: Path, prepared: Path, grouping: Path, show: list[str], places: Path) -> None:
    write_places(
        Table.load(table), load(Prepared, prepared), load(Grouping, grouping), show, places
    )
