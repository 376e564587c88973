"""Whether a column with a few levels is a coarse measurement, or only a code."""

from collections import Counter

import numpy as np

_FINE_LEVELS, _FINE_SPREAD = 8, 1.5  # so many levels, with a standard deviation of so many steps
_GRADED_LEVELS = 4  # fewer are classes, whatever they go with
_LEAST_CORRELATION = 0.2
_CHANCE_CORRELATION = 3.5  # standard errors
_COPY = 0.999  # a column this closely correlated is the same one again, and bears nothing out
_SET = 3  # columns, such as the questions of a survey


def coarse_measurements(table: np.ndarray, columns: list[int]) -> list[int]:
    """Those of `columns` that have fine steps, rise and fall with another, or are one of a set.

    Only the order of each column's values counts.
    """
    scales, places = zip(
        *(np.unique(table[:, at], return_inverse=True) for at in columns), strict=True
    )
    levels = np.array([len(scale) for scale in scales])
    is_fine = (levels >= _FINE_LEVELS) & (np.std(places, axis=1) >= _FINE_SPREAD)

    ranks = np.array([_standard_ranks(column) for column in table.T])
    correlation = np.abs(ranks[columns] @ ranks.T) / len(table)
    least = max(_LEAST_CORRELATION, _CHANCE_CORRELATION / np.sqrt(len(table)))
    is_related = (correlation > least) & (correlation < _COPY)
    sharing = Counter(map(tuple, scales))
    shares_scale = np.array([sharing[tuple(scale)] >= _SET for scale in scales])
    is_graded = (levels >= _GRADED_LEVELS) & (is_related.any(axis=1) | shares_scale)

    # The flags that spell out one category are related too, but are never raised together.
    is_raised = (np.array(places) > 0).astype(np.float32)
    companions = (is_related[:, columns] & (is_raised @ is_raised.T > 0)).sum(axis=1)
    return np.compress(is_fine | is_graded | (companions + 1 >= _SET), columns).tolist()


def _standard_ranks(column: np.ndarray) -> np.ndarray:
    _, place, counts = np.unique(column, return_inverse=True, return_counts=True)
    ranks = (counts.cumsum() - counts / 2)[place]
    return (ranks - ranks.mean()) / (ranks.std() or 1)
