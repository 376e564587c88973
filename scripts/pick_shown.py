"""Keep, as text, the columns that the user wants to see on each point."""

from pathlib import Path

from densweep.errors import InputError
from densweep.tables.columns import as_categories
from densweep.tables.table import Table


def main(table: Path, show: list[str], texts: Path) -> None:
    read = Table.load(table)
    try:
        names = read.require(show)
    except InputError as error:
        raise InputError(f"show: {error}") from None
    read.frame[names].apply(as_categories).fillna("").to_parquet(texts)
