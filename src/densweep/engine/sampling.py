"""Seeded samples and shuffles of a table's rows."""

import zlib

import numpy as np

from densweep.engine.settings import require_whole

SEED = 731_904_562  # not a common one: the same stream may have made the user's table


def generator(seed: int, stage: str, draw: int | None = None) -> np.random.Generator:
    """The random numbers of one stage, or of one of its numbered draws, whatever else has run."""
    require_whole(seed, "seed", 0)
    name = stage.encode()
    return np.random.default_rng([seed, *name] if draw is None else [zlib.crc32(name), draw, seed])


def some_rows(rows: int, most: int, rng: np.random.Generator | None = None) -> np.ndarray:
    """At most `most` row numbers, ascending. Without `rng`, the same on every call."""
    if rows <= most:
        return np.arange(rows)
    return np.sort((rng or np.random.default_rng(SEED)).choice(rows, most, replace=False))


def shuffle_columns(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each column in an order of its own: the same values, with no relation between columns."""
    return rng.permuted(table, axis=0)
