"""What the Monte Carlo tests share: seeds, subsamples, batches of draws and the p-value."""

import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from densweep.engine.coding import Coding
from densweep.engine.metrics import Metric
from densweep.engine.search import search_source
from densweep.engine.workers import available_threads
from densweep.errors import InputError

LEVEL = 0.05
FEWEST_REPLICATES = 19  # the smallest p-value is 1 / (replicates + 1)
NO_REPLICATES = "no replicates were drawn"


def require_whole(value: object, name: str, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def require_settings(replicates: object, threads: object) -> None:
    require_whole(replicates, "replicates", 0)
    if threads is not None:
        require_whole(threads, "threads", 1)


def coded(X: Any, metric: str, p: float | None) -> tuple[np.ndarray, Coding]:
    """The checked table and its fitted coding."""
    if p is not None and metric != "minkowski":
        raise InputError(f"p belongs to the minkowski metric, not to {metric}")
    coding = Coding(Metric.named(metric, p))
    table = coding.fit(X)
    search_source(table, coding)  # refuses what a sweep would refuse
    return table, coding


def generator(seed: int, stage: str, replicate: int = 0) -> np.random.Generator:
    require_whole(seed, "seed", 0)
    return np.random.default_rng([zlib.crc32(stage.encode()), replicate, seed])


def some_rows(rows: int, most: int, rng: np.random.Generator) -> np.ndarray:
    """At most `most` row numbers, ascending."""
    return np.arange(rows) if rows <= most else np.sort(rng.choice(rows, most, replace=False))


def one_blas_thread() -> AbstractContextManager[Any]:
    """Threaded linear algebra rounds differently for each thread count."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def draw_rows(
    draw_one: Callable[[int], np.ndarray], replicates: range, width: int, threads: int | None
) -> np.ndarray:
    """One row of `width` numbers for each replicate."""
    pool = ThreadPoolExecutor(threads or available_threads())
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
