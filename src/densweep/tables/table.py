"""A table as read: typed columns, and what is needed to point back into its file."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from densweep.errors import InputError, unknown_name
from densweep.tables.arrow_types import for_parquet, save_parquet
from densweep.tables.header import tidy_name

_LINE = "\0line"  # no tidy column name starts like this
_ORIGINAL = "\0original "


@dataclass
class Habits:
    """What a text file showed of its columns. A few more rows of it may not show that again."""

    delimiter: str = ""
    decimals: dict[str, str] = field(default_factory=dict)  # of the columns that had a mark
    texts: list[str] = field(default_factory=list)  # the columns that were not numbers


@dataclass
class Table:
    frame: pd.DataFrame
    lines: np.ndarray  # each row's number in the file, counted from 1
    flaws: dict[str, str] = field(default_factory=dict)  # why a column of numbers is still text
    notes: list[str] = field(default_factory=list)
    habits: Habits = field(default_factory=Habits)
    # Columns as the file had them, where `frame` may hold something else.
    originals: dict[str, pa.ChunkedArray] = field(default_factory=dict)

    @staticmethod
    def of(frame: pd.DataFrame) -> "Table":
        return Table(frame.reset_index(drop=True), np.arange(1, len(frame) + 1))

    def require(self, names: Iterable[str]) -> list[str]:
        """The columns of these names, without repeats."""
        found = list(dict.fromkeys(map(tidy_name, names)))
        for name in found:
            if name not in self.frame:
                raise InputError(unknown_name("column", name, list(self.frame.columns)))
        return found

    def refuse(self, column: str, is_bad: np.ndarray, problem: str) -> None:
        """Name the first bad cell, if there is one. For vectors, `is_bad` has a row for each."""
        for row in is_bad.nonzero()[0][:1]:
            raise InputError(
                describe_cell(self.lines[row], column, self.frame[column].iloc[row], problem)
            )

    def save(self, path: Path) -> None:
        table = pa.Table.from_pandas(self.frame.assign(**{_LINE: self.lines}), preserve_index=False)
        for name, column in self.originals.items():
            if not column.equals(table[name]):
                table = table.append_column(_ORIGINAL + name, for_parquet(column))
        details = {b"densweep": json.dumps([self.flaws, self.notes, vars(self.habits)])}
        save_parquet(table.replace_schema_metadata(table.schema.metadata | details), path)

    @staticmethod
    def load(path: Path) -> "Table":
        table = pq.ParquetFile(path).read()
        stored = [name for name in table.column_names if name.startswith(_ORIGINAL)]
        originals = {name.removeprefix(_ORIGINAL): table[name] for name in stored}
        frame = table.drop_columns(stored).to_pandas()
        lines = frame.pop(_LINE).to_numpy()
        flaws, notes, habits = json.loads(table.schema.metadata[b"densweep"])
        return Table(frame, lines, flaws, notes, Habits(**habits), originals)


def describe_cell(line: int, column: str, value: object, problem: str) -> str:
    shown = repr(value[:60]) if isinstance(value, str) else value
    if isinstance(value, np.ndarray):
        shown = np.array2string(value, threshold=6)
    return f"row {line}, column {column!r} is {shown}, {problem}"
