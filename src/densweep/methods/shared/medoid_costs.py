"""What a distance costs, and so when the medoid methods store a matrix and how far they go."""

import numpy as np

from densweep.engine.memory import require_memory
from densweep.engine.pairs import Space, distances_from, space_of
from densweep.engine.workers import Workers
from densweep.methods.shared.method import Data

_MOST_STORED_ROWS = 7000  # two copies of their matrix take under 1 GB
_WORTH_STORING = 2.5  # nanoseconds
_STUDY_NANOSECONDS, _STUDY_BYTES, _FEWEST_STUDY_ROWS = 3e9, 1e9, 3000
# Rough nanoseconds for a pair of rows, and for each column on top of that.
_USUAL_COST = 0.4, 0.06
_COSTS = {
    "minkowski": (10.0, 9.0),
    "geographic": (4.0, 0.0),
    "haversine": (4.0, 0.0),
    "gower": (0.5, 0.13),
    "jaccard": (0.7, 0.001),
    "precomputed": (1.4, 0.0),
}


def pair_nanoseconds(data: Data) -> float:
    for_pair, for_column = _COSTS.get(data.metric, _USUAL_COST)
    return for_pair + for_column * data.width


def affordable_pairs(data: Data) -> float:
    """How many distances a method may measure in a study."""
    return _STUDY_NANOSECONDS / pair_nanoseconds(data)


def study_rows(data: Data, rows: float) -> int:
    """`rows`, within the bounds that a study's memory and its comparisons set."""
    row_bytes = 100 + 3 * data.table[0].nbytes
    most = _MOST_STORED_ROWS if data.metric == "precomputed" else _STUDY_BYTES / row_bytes
    return int(max(_FEWEST_STUDY_ROWS, min(rows, most)))


def plain_space(data: Data) -> Space:
    require_memory(data.table.nbytes, "a working copy of the table")
    return space_of(data.source)


def space_for_many_passes(data: Data, workers: Workers) -> Space:
    """Most distances are quicker to measure again than to fetch from memory."""
    space = plain_space(data)
    if pair_nanoseconds(data) < _WORTH_STORING or data.rows > _MOST_STORED_ROWS:
        return space
    require_memory(16 * data.rows**2, f"storing the distances between {data.rows:,} rows")
    # The matrix is symmetric, and its transpose is already in the order of a `Space`.
    return space_of(distances_from(space, np.arange(data.rows), workers).T)
