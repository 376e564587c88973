"""Keep, as text, the columns that the user wants to see on each point."""

from pathlib import Path

from densweep.report.page.exploring import shown_texts
from densweep.tables.table import Table


def main(table: Path, show: list[str], texts: Path) -> None:
    shown_texts(Table.load(table), show).to_parquet(texts)
