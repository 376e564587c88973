"""A text file or a worksheet as a block of strings, before any meaning is given to it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densweep.errors import InputError

SAMPLE_ROWS = 300
Record = tuple[int, list[str]]  # a row's number in the file, and its cells
_RECORDS_AT_ONCE = 2000  # more would live long enough to keep the garbage collector busy
_MOST_PADDING = 50_000_000


@dataclass
class Cells:
    columns: list[pa.ChunkedArray]
    lines: np.ndarray  # where each row stands in the file, counted from 1
    fields: np.ndarray  # how many cells it was written with
    delimiter: str = ""
    comments: list[list[str]] = field(default_factory=list)  # above the rows, split as they are
    typed: np.ndarray | None = None  # a worksheet's own values, by row and column

    def __len__(self) -> int:
        return len(self.lines)

    @staticmethod
    def of(records: Iterable[Record]) -> "Cells":
        lines: list[int] = []
        fields: list[int] = []
        records, blocks = iter(records), [pa.array([""], pa.large_string())]
        while block := list(islice(records, _RECORDS_AT_ONCE)):
            numbers, rows = zip(*block, strict=True)
            lines += numbers
            fields += map(len, rows)
            blocks.append(pa.array(list(chain.from_iterable(rows)), pa.large_string()))
        counts, cells = np.array(fields, np.int64), pa.concat_arrays(blocks)
        numbered = np.array(lines, np.int64)
        _refuse_vast_padding(numbered, counts)
        starts = 1 + np.cumsum(counts) - counts  # the cell at 0 is the empty one
        columns = [
            pa.chunked_array([cells.take(np.where(at < counts, starts + at, 0))])
            for at in range(counts.max(initial=0))
        ]
        return Cells(columns, numbered, counts)

    def rows(self, which: slice | np.ndarray) -> "Cells":
        """A slice, a mask or positions."""
        if isinstance(which, np.ndarray) and which.dtype == bool:
            if which.all():
                return self
            which = np.flatnonzero(which)
        return replace(
            self,
            columns=[
                column[which] if isinstance(which, slice) else column.take(which)
                for column in self.columns
            ],
            lines=self.lines[which],
            fields=self.fields[which],
            typed=None if self.typed is None else self.typed[which],
        )

    def texts(self) -> np.ndarray:
        """The strings by row and column, without the spaces around them. Meant for a few rows."""
        texts = [[cell.strip() for cell in column.to_pylist()] for column in self.columns]
        return np.array(texts, object).reshape(len(self.columns), len(self)).T

    def merged(self, other: "Cells") -> "Cells":
        """The rows of both, in the order of their lines."""
        if not len(other):
            return self
        lines, fields = np.r_[self.lines, other.lines], np.r_[self.fields, other.fields]
        _refuse_vast_padding(lines, fields)
        width = max(len(self.columns), len(other.columns))
        columns = [
            pa.chunked_array([*ours.chunks, *theirs.chunks], pa.large_string())
            for ours, theirs in zip(self._padded(width), other._padded(width), strict=True)
        ]
        return Cells(columns, lines, fields).rows(np.argsort(lines, kind="stable"))

    def without_empty_rows(self) -> "Cells":
        is_filled = np.zeros(len(self), bool)
        for column in self.columns:
            if not is_filled.all():
                is_filled |= filled(column)
        return self.rows(is_filled)

    def _padded(self, width: int) -> list[pa.ChunkedArray]:
        blank = pa.chunked_array([pa.repeat(pa.scalar("", pa.large_string()), len(self))])
        return self.columns + [blank] * (width - len(self.columns))


def filled(column: pa.ChunkedArray) -> np.ndarray:
    return pc.and_not(pc.not_equal(column, ""), pc.utf8_is_space(column)).to_numpy()


def _refuse_vast_padding(lines: np.ndarray, fields: np.ndarray) -> None:
    if len(fields) * fields.max(initial=0) > 2 * fields.sum() + _MOST_PADDING:
        raise InputError(
            f"row {lines[fields.argmax()]} has {fields.max():,} cells, far more than the others"
        )
