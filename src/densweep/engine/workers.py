"""Spread kernel calls over threads, with a progress bar on a terminal and a prompt Ctrl-C."""

import math
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

import numpy as np

from densweep.engine import cgroups
from densweep.engine.settings import require_whole

Item = TypeVar("Item")
Result = TypeVar("Result")

_VALUES_WORTH_A_THREAD = 10_000
_SMALLEST_SHARE, _LARGEST_SHARE = 1024, 65_536  # rows; the largest still fits a core's cache


def available_threads() -> int:
    """The cores that this process may use, or fewer under a CPU quota or a thread limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = (os.environ.get(name, "") for name in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS"))
    asked = [int(limit) for limit in limits if limit.isdecimal()]
    return max(1, math.ceil(min(cores or 1, cgroups.cpu_quota(), *asked)))


def thread_count(threads: int | None) -> int:
    if threads is None:
        return available_threads()
    require_whole(threads, "threads", 1)
    return threads


class Workers:
    """Threads for a job on `values` numbers. A tiny job runs on the caller's thread."""

    def __init__(self, threads: int | None, values: int) -> None:
        wanted = thread_count(threads)
        is_tiny = values < _VALUES_WORTH_A_THREAD
        self.threads = 1 if is_tiny else wanted
        # Long kernels poll this flag, because compiled code never sees a KeyboardInterrupt.
        self.cancelled = np.zeros(1, np.bool_)
        self._pool = None if is_tiny else ThreadPoolExecutor(self.threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancelled[0] = True
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def share(self, rows: int) -> int:
        """How many of `rows` make one task."""
        even = rows if self.threads == 1 else rows // (2 * self.threads)
        return min(max(even, _SMALLEST_SHARE), _LARGEST_SHARE)

    def ranges(self, rows: int) -> list[tuple[int, int]]:
        share = self.share(rows)
        return [(start, min(start + share, rows)) for start in range(0, rows, share)]

    def map(
        self, stage: str, task: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        if not self._pool:
            return [task(item) for item in items]
        results: Iterable[Result] = self._pool.map(task, items)
        if sys.stderr is not None and sys.stderr.isatty():
            from tqdm import tqdm

            layout = "{l_bar}{bar}| {elapsed}<{remaining}"
            results = tqdm(results, stage, len(items), leave=False, delay=1, bar_format=layout)
        return list(results)
