"""Short ways to call on the engine's distances and threads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from densweep.engine.pairs import Space, distances_from, space_of
from densweep.engine.source import Source
from densweep.engine.workers import Workers


def distances_to(space: Space, rows: Sequence[int] | np.ndarray) -> np.ndarray:
    """A line for each of `rows`, on the caller's thread."""
    return distances_from(space, np.asarray(rows), Workers(1, 0))


def neighbor_distances(source: Source, rows: np.ndarray, rank: int) -> np.ndarray:
    """From each of a few `rows` to its `rank`th nearest other row."""
    return np.partition(distances_to(space_of(source), rows), rank)[:, rank]


def run_cancellable(workers: Workers, stage: str, kernel: Callable[..., None], *given: Any) -> None:
    """One long call that polls its last argument. The caller's thread stays free for Ctrl-C."""
    workers.map(stage, lambda cancelled: kernel(*given, cancelled), [workers.cancelled])
