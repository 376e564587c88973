"""The number of clusters: as given, or else the one with the best silhouette."""

import numpy as np

from densweep.density.copies import distinct_rows
from densweep.engine.pairs import space_of
from densweep.engine.sampling import some_rows
from densweep.engine.settings import require_whole
from densweep.engine.source import row_count, take
from densweep.errors import InputError
from densweep.methods.partitioning.swaps import build, improve
from densweep.methods.shared.criteria import silhouette
from densweep.methods.shared.engine_calls import distances_to
from densweep.methods.shared.method import Data

MOST_TRIED = 10
_SAMPLE_ROWS = 600


def cluster_count(data: Data, k: int | None) -> int:
    if k is None:
        return _best_silhouette(data)
    require_whole(k, "k", 1)
    if k > data.rows:
        rows = "row" if data.rows == 1 else "rows"
        raise InputError(f"k is {k}, but the table has only {data.rows} {rows}")
    return int(k)


def _best_silhouette(data: Data) -> int:
    """Among PAM's partitions of a sample into 2 to 10 clusters (Rousseeuw, 1987).

    It is 1 if the sampled rows are all equal, and never more than there are distinct rows.
    """
    sample = take(data.source, some_rows(data.rows, _SAMPLE_ROWS))
    # Under the cosine metric, even equal rows may be apart.
    most = min(MOST_TRIED, len(distinct_rows(sample).first))
    with data.workers(0) as workers:
        matrix = distances_to(space_of(sample), np.arange(row_count(sample)))
        space = space_of(matrix)
        start = build(space, most, workers)
        tried = [improve(space, start[:k], workers) for k in range(2, len(start) + 1)]
    widths = [silhouette(matrix, matrix[medoids].argmin(axis=0)) or 0.0 for medoids in tried]
    return len(tried[np.argmax(widths)]) if tried else 1
