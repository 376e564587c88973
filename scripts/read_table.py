"""Read a user's file into typed columns."""

from pathlib import Path
from typing import Any

from densweep.tables.read import ReadOptions, read_table


def main(source: Path, options: dict[str, Any], table: Path) -> None:
    read_table(source, ReadOptions(**options)).save(table)
