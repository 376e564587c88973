"""What the Monte Carlo tests share: batches of draws and the p-value."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.settings import require_replicates
from densweep.engine.source import search_source
from densweep.engine.workers import thread_count

LEVEL = 0.05
FEWEST_REPLICATES = 19  # the smallest p-value is 1 / (replicates + 1)
NO_REPLICATES = "no replicates were drawn"


def require_valid(table: np.ndarray, coding: Coding, replicates: int, threads: int | None) -> None:
    """Refuse what a sweep would refuse, also where there is then nothing to test."""
    require_replicates(replicates)
    thread_count(threads)
    search_source(table, coding)


def draw_rows(
    draw_one: Callable[[int], np.ndarray], replicates: range, width: int, threads: int | None
) -> np.ndarray:
    """One row of `width` numbers for each replicate."""
    pool = ThreadPoolExecutor(thread_count(threads))
    try:
        return np.array(list(pool.map(draw_one, replicates))).reshape(len(replicates), width)
    finally:
        pool.shutdown(cancel_futures=True)


def standardised(observed: np.ndarray, draws: np.ndarray, least_spread: float) -> np.ndarray:
    """The observed row and then the draws, each column in its own standard deviations.

    Every row is treated alike, so under the null the rows' maxima are still exchangeable.
    """
    pooled = np.vstack([observed, draws])
    return (pooled - pooled.mean(axis=0)) / np.maximum(pooled.std(axis=0), least_spread)


def p_value(statistic: float, null: np.ndarray) -> float:
    """The data count as one more draw, which keeps the level at any number of replicates."""
    return (1 + int(np.count_nonzero(null >= statistic))) / (1 + len(null))
