"""Choose and scale the columns."""

from pathlib import Path
from typing import Any

from densweep.pipeline.store import save
from densweep.study.prepare import prepare
from densweep.tables.table import Table


def main(table: Path, options: dict[str, Any], prepared: Path, record: Path) -> None:
    result = prepare(Table.load(table), **options)
    save(result, prepared)
    save(result.record, record)
