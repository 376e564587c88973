"""Read a user's file into typed columns."""

from pathlib import Path
from typing import Any

from densweep.pipeline.digests import file_digest
from densweep.pipeline.store import save
from densweep.tables.read import ReadOptions, read_table


def main(source: Path, options: dict[str, Any], table: Path, checksum: Path) -> None:
    read_table(source, ReadOptions(**options)).save(table)
    save(file_digest(source), checksum)
