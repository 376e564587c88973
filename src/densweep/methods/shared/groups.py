"""Groups of rows: those that share a label, and those that are equal."""

from typing import NamedTuple

import numpy as np

from densweep.engine.source import Source
from densweep.methods.shared.method import by_first_row


class Distinct(NamedTuple):
    first: np.ndarray  # the first of each set of equal rows, ascending
    place: np.ndarray  # for every row, the place of its equal in `first`


def members_of(labels: np.ndarray) -> list[np.ndarray]:
    """Each label's rows, ascending. Labels count from 0 without gaps."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def distinct_rows(source: Source) -> Distinct:
    if isinstance(source, np.ndarray):
        kinds = (source == 0).argmax(axis=1)
        kinds = np.where(source[np.arange(len(source)), kinds] == 0, kinds, np.arange(len(source)))
    else:
        values = np.ascontiguousarray(source.values)
        kinds = np.unique(values.view(f"V{values[0].nbytes}").ravel(), return_inverse=True)[1]
    place = by_first_row(kinds)
    return Distinct(np.unique(place, return_index=True)[1], place)
