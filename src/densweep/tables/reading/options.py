"""What a user may say about how to read a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from densweep.tables.table import Habits


@dataclass(frozen=True)
class ReadOptions:
    """None means: find out from the file. config/README.md explains each."""

    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int = 0
    baskets: bool | None = False
    missing: Sequence[str] = ()
    habits: Habits = field(default_factory=Habits)  # of an earlier file of the same columns
