"""Whether a table holds vectors, which are then clustered in place of its other columns."""

from collections.abc import Sequence
from typing import NamedTuple

from densweep.engine.metrics import MINKOWSKI_FAMILY, WHITENED
from densweep.errors import InputError
from densweep.tables.columns import is_numeric
from densweep.tables.table import Table
from densweep.tables.vectors.dense import vector_width
from densweep.tables.vectors.numbered import have_unit_length, numbered_columns, share_one_unit
from densweep.tables.vectors.sparse import sparse_width

_METRICS = (None, *MINKOWSKI_FAMILY, "sqeuclidean", *WHITENED, "cosine", "correlation")
_PAIR = 2  # more likely a position than a direction
_OUTNUMBERING = 10


class Vectors(NamedTuple):
    metric: str
    widths: dict[str, int]  # the columns with a vector in each cell, and its length
    coordinates: list[str]  # or the columns that together hold one vector
    is_sparse: bool = False

    @property
    def columns(self) -> list[str]:
        return [*self.widths, *self.coordinates]


def find_vectors(
    table: Table, candidates: Sequence[str], metric: str | None, are_named: bool
) -> Vectors | None:
    """Sparse vectors, the widest column of dense ones, or else numbered columns of one unit."""
    frame = table.frame
    for name in candidates:
        if width := sparse_width(frame[name]):
            if metric not in (None, "cosine", "euclidean") or (are_named and len(candidates) > 1):
                raise InputError(
                    f"the sparse vectors in {name!r} can only be clustered by themselves, "
                    "with the cosine or the euclidean metric"
                )
            return Vectors(metric or "cosine", {name: width}, [], is_sparse=True)
    if metric not in _METRICS:
        return None
    numbers = [name for name in candidates if is_numeric(frame[name]) or name in table.flaws]
    is_wanted = are_named or (bool(metric) and not numbers)
    found = {name: width for name in candidates if (width := vector_width(frame[name], is_wanted))}
    if found and are_named:
        are_directions = len(found) == len(candidates) and min(found.values()) > _PAIR
        default = "cosine" if are_directions else "euclidean"
        return Vectors(metric or default, found, [])
    if found:
        widest = max(found, key=found.__getitem__)
        if found[widest] > _PAIR or not numbers:
            return find_vectors(table, [widest], metric, are_named=True)

    family = numbered_columns(numbers)
    others = len(candidates if are_named else numbers) - len(family)
    if not family or others > (0 if are_named else len(family) // _OUTNUMBERING):
        return None
    if table.flaws.keys() & family or not share_one_unit(frame[family]):
        return None
    default = "cosine" if have_unit_length(frame[family]) else "euclidean"
    return Vectors(metric or default, {}, family)
