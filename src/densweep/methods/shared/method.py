"""What a method is given, what it returns, and how it describes itself."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.hierarchy import NOISE
from densweep.engine.metrics import MINKOWSKI_FAMILY, NAMES
from densweep.engine.source import Source, search_source
from densweep.engine.workers import Workers
from densweep.methods.shared.checks import require_perceptible


@dataclass(frozen=True, eq=False)
class Data:
    """A checked table with its metric. A method must not write to it."""

    table: np.ndarray
    coding: Coding
    columns: Sequence[Hashable]  # their names, or else their positions
    seed: int = 0
    threads: int | None = None

    @property
    def rows(self) -> int:
        return len(self.table)

    @property
    def width(self) -> int:
        return self.table.shape[1]

    @property
    def metric(self) -> str:
        return self.coding.metric.name

    @cached_property
    def source(self) -> Source:
        if self.metric == "euclidean":
            require_perceptible(self.table)
        return search_source(self.table, self.coding)

    def workers(self, values: int) -> Workers:
        """Threads for a job on about so many numbers."""
        return Workers(self.threads, values)

    def take(self, rows: np.ndarray) -> "Data":
        is_matrix = self.metric == "precomputed"
        return replace(self, table=self.table[np.ix_(rows, rows) if is_matrix else rows])


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """What `densweep.cluster` returns. Each method adds what is particular to it."""

    labels: np.ndarray  # each row's cluster, counted from 0 without gaps, or -1 for noise
    parameters: dict[str, Any]  # as used, with the defaults filled in

    @property
    def clusters(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def noise(self) -> int:
        return int(np.count_nonzero(self.labels == NOISE))

    def __repr__(self) -> str:
        name = type(self).__name__
        return f"{name}(clusters={self.clusters}, noise={self.noise}, parameters={self.parameters})"


class Needs(Enum):
    """The input that a method is defined on, in words and as metrics."""

    DISTANCES = "distances", NAMES
    COORDINATES = "numeric columns", MINKOWSKI_FAMILY
    EUCLIDEAN = "numeric columns and the euclidean metric", ("euclidean",)
    CATEGORIES = "categories or baskets", ("matching", "jaccard")

    def refusal(self, metric: str) -> str | None:
        """Why data under this metric will not do."""
        words, metrics = self.value
        return None if metric in metrics else f"needs {words}, and the metric is {metric}"


@dataclass(frozen=True)
class Method:
    title: str
    family: str  # partitioning, hierarchical, density or grid
    citation: str
    fit: Callable[..., Clustering]  # takes `Data`, and then the method's parameters by name
    needs: Needs
    most_rows: Callable[[Data], int]  # beyond it, a study gives the method a sample
    # If `densweep.cluster` is given no metric: its input, recoded if need be, and the metric.
    metric: Callable[[Any], tuple[Any, str]] = lambda X: (X, "euclidean")
    is_for_wide_tables: bool = False  # a study compares it on no others

    @property
    def parameters(self) -> list[str]:
        return list(signature(self.fit).parameters)[1:]


def by_first_row(groups: np.ndarray) -> np.ndarray:
    """Labels that number the groups in the order of their first rows. A negative one is noise."""
    shifted = np.maximum(groups, NOISE) - NOISE
    first = np.full(shifted.max() + 1, len(groups))
    np.minimum.at(first, shifted, np.arange(len(groups)))
    number = np.full(len(first), NOISE, np.int32)
    number[1 + np.argsort(first[1:], kind="stable")] = np.arange(len(first) - 1)
    return number[shifted]


def members_of(labels: np.ndarray) -> list[np.ndarray]:
    """The rows of each label that occurs, ascending. Noise is left out."""
    rows = np.argsort(labels, kind="stable")[np.count_nonzero(labels == NOISE) :]
    return np.split(rows, np.flatnonzero(np.diff(labels[rows])) + 1) if len(rows) else []
