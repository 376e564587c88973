"""A table as read: typed columns, and what is needed to point back into its file."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from densweep.errors import InputError

_LINE = "\0line"  # no tidy column name starts like this


@dataclass
class Table:
    frame: pd.DataFrame
    lines: np.ndarray  # each row's number in the file, counted from 1
    flaws: dict[str, str] = field(default_factory=dict)  # why a column of numbers is still text
    notes: list[str] = field(default_factory=list)

    @staticmethod
    def of(frame: pd.DataFrame) -> "Table":
        return Table(frame.reset_index(drop=True), np.arange(1, len(frame) + 1))

    def refuse(self, column: str, is_bad: np.ndarray, problem: str) -> None:
        """Name the first bad cell, if there is one."""
        for row in np.flatnonzero(is_bad)[:1]:
            raise InputError(
                describe_cell(self.lines[row], column, self.frame[column].iloc[row], problem)
            )

    def save(self, path: Path) -> None:
        table = pa.Table.from_pandas(self.frame.assign(**{_LINE: self.lines}), preserve_index=False)
        details = {b"densweep": json.dumps([self.flaws, self.notes])}
        pq.write_table(table.replace_schema_metadata(table.schema.metadata | details), path)

    @staticmethod
    def load(path: Path) -> "Table":
        table = pq.ParquetFile(path).read()
        frame = table.to_pandas()
        lines = frame.pop(_LINE).to_numpy()
        return Table(frame, lines, *json.loads(table.schema.metadata[b"densweep"]))


def describe_cell(line: int, column: str, value: object, problem: str) -> str:
    shown = repr(value[:60]) if isinstance(value, str) else value
    return f"row {line}, column {column!r} is {shown}, {problem}"
