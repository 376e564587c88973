"""Do the clusters only follow calendar time, as drift or a change of instrument would make them?"""

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.engine.sampling import SEED, some_rows

_MOST_ROWS = 20_000
_FEWEST_ROWS = 20  # fewer can fall into order by chance
_EXPLAINED = 0.8  # of what the clusters' sizes alone leave unexplained


def follows_time(labels: np.ndarray, times: np.ndarray) -> bool:
    """Whether each cluster has a period of its own, so that a row's time all but gives its label.

    `times` are numbers or datetime64 values. Noise rows and rows without a time are left out.
    Clusters that come and go, as day and night do, do not count.
    """
    rows = np.flatnonzero((labels != NOISE) & ~np.isnan(times))
    # Rows of one date may be stored cluster by cluster, so their order must not count.
    rows = np.random.default_rng(SEED).permutation(rows[some_rows(len(rows), _MOST_ROWS)])
    in_order = labels[rows[np.argsort(times[rows], kind="stable")]]
    _, cluster, sizes = np.unique(in_order, return_inverse=True, return_counts=True)
    if len(sizes) < 2 or len(rows) < _FEWEST_ROWS:
        return False
    turns = np.argsort(np.bincount(cluster, np.arange(len(rows))) / sizes)
    in_its_period = np.mean(cluster == np.repeat(turns, sizes[turns]))
    by_chance = np.sum((sizes / len(rows)) ** 2)
    return bool(in_its_period - by_chance >= _EXPLAINED * (1 - by_chance))
