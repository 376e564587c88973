"""Fit one of scikit-learn's models from several starts, with the same result on any thread count.

Its own threads each sum a share of the rows, so that their number changes the rounding, and with
it the side on which a tied row falls. Here each start has one thread, and starts run side by side.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.random import RandomState
from threadpoolctl import ThreadpoolController

from densweep.methods.shared.checks import (
    require_distinct,
    require_moderate,
    require_perceptible,
)
from densweep.methods.shared.method import Data

Fit = TypeVar("Fit")


def check_table(table: np.ndarray, k: int) -> None:
    """Refuse what scikit-learn would answer with NaN or with empty clusters."""
    require_moderate(max(table.max(), -table.min()), "values")
    require_perceptible(table)
    if len(np.unique(table[: 10 * k], axis=0)) < k:  # sorting every row is seldom needed
        require_distinct(k, len(np.unique(table, axis=0)))


def trials_per_center(k: int) -> int:
    """How many rows scikit-learn's k-means++ draws and weighs for each centre but the first."""
    return 2 + int(np.log(k))


def fit_each_start(
    data: Data, k: int, starts: int, fit_one: Callable[[RandomState], Fit]
) -> list[Fit]:
    """The starts are those that scikit-learn would take, one after another, from the same seed."""
    from sklearn import config_context

    def task(start: int) -> Fit:
        stream = RandomState(data.seed % 2**32)
        stream.random_sample(start * (1 + (k - 1) * trials_per_center(k)))
        # Each thread has its own settings.
        checked = config_context(assume_finite=True, skip_parameter_validation=True)
        with checked, _thread_pools().limit(limits=1, user_api="openmp"):
            return fit_one(stream)

    with one_library_thread(), data.workers(data.table.size * k // 50) as workers:
        return workers.map("Trying starts", task, range(starts))


@contextmanager
def one_library_thread() -> Iterator[None]:
    """Also silences the warnings about convergence, which callers check for themselves."""
    from sklearn.exceptions import ConvergenceWarning

    quiet = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with quiet, _thread_pools().limit(limits=1):
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    """It sees only the libraries that are loaded, so scikit-learn must be imported first."""
    return ThreadpoolController()
