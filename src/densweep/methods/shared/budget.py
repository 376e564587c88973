"""How many rows a study gives a method: what takes about 3 s on one core, and under 1 GB."""

from densweep.methods.shared.method import Data

MOST_STORED_ROWS = 7000  # two copies of their matrix take under 1 GB
_NANOSECONDS, _BYTES, _FEWEST_ROWS = 3e9, 1e9, 3000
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


def affordable_pairs(data: Data, extra_nanoseconds: float = 0.0) -> float:
    """How many distances a method may measure, if it spends so much more on each."""
    return _NANOSECONDS / (pair_nanoseconds(data) + extra_nanoseconds)


def study_rows(data: Data, rows: float) -> int:
    """`rows`, within the bounds that a study's memory and its comparisons set."""
    row_bytes = 100 + 3 * data.table[0].nbytes
    most = MOST_STORED_ROWS if data.metric == "precomputed" else _BYTES / row_bytes
    return int(max(_FEWEST_ROWS, min(rows, most)))
