"""A few rows of a file, with each cell classed as a number, a word or neither."""

from collections.abc import Sequence

import numpy as np

from densweep.tables.reading.cells import Cells
from densweep.tables.reading.notation import is_missing, is_number
from densweep.tables.reading.units import shared_unit


class Sample:
    def __init__(self, cells: Cells, missing: Sequence[str]) -> None:
        self.rows, self.lines, self.fields = cells.texts(), cells.lines, cells.fields
        self.filled = self.rows != ""
        self.numbers = np.vectorize(is_number)(self.rows)
        for at in np.flatnonzero(2 * self.numbers.sum(axis=0) < self.filled.sum(axis=0)):
            if unit := shared_unit(self.rows[:, at]):
                self.numbers[:, at] = [is_number(unit.sub("", cell)) for cell in self.rows[:, at]]
        is_gap = np.vectorize(lambda cell: is_missing(cell) or cell in missing)(self.rows)
        self.words = ~is_gap & ~self.numbers
        # Empty lines set a row apart, unless they stand between most rows.
        steps = np.diff(self.lines, prepend=self.lines[0])
        self.follows_gap = steps > max(np.median(steps), 1)
