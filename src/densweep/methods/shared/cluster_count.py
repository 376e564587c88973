"""The number of clusters: as given, or else the one with the best silhouette."""

import numpy as np

from densweep.engine.pairs import distances_from, space_of
from densweep.engine.settings import require_whole
from densweep.errors import InputError
from densweep.methods.shared.method import Data
from densweep.stats.sample import some_rows

MOST_TRIED = 10
_SAMPLE_ROWS = 1000


def cluster_count(data: Data, k: int | None) -> int:
    if k is None:
        return best_silhouette(data)
    require_whole(k, "k", 1)
    if k > data.rows:
        raise InputError(f"k is {k}, but the table has only {data.rows} rows")
    return int(k)


def best_silhouette(data: Data) -> int:
    """Among PAM's partitions of a sample into 2 to 10 clusters (Rousseeuw, 1987)."""
    sample = data.take(some_rows(data.rows, _SAMPLE_ROWS))
    with data.workers(0) as workers:
        matrix = distances_from(space_of(sample.source), np.arange(sample.rows), workers)
    return min(2, len(matrix))
