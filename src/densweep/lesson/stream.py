"""The lesson's own random numbers. Its published figures depend on every draw."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

_MODULUS = 2**32

# Each stage starts its stream at the study's seed plus one of these.
READINGS, SPLIT, MARKING, SHUFFLE = 7_000, 90_000, 410_000, 610_000
INNER_RING, OUTER_RING, KMEANS_START = 800_000, 801_000, 805_000
SHUFFLE_STEP = 17  # from one column to the next


def stream(seed: int) -> Iterator[float]:
    """Draws in [0, 1) from a linear congruential generator, started from a hash of the seed."""
    state = seed % _MODULUS
    state = (state ^ state >> 16) * 2246822507 % _MODULUS
    state = (state ^ state >> 13) * 3266489909 % _MODULUS
    state ^= state >> 16
    while True:
        state = (1664525 * state + 1013904223) % _MODULUS
        yield state / _MODULUS


def pick(draws: Iterator[float], weights: Sequence[float]) -> int:
    draw = next(draws)
    above = (position for position, total in enumerate(accumulate(weights)) if total > draw)
    return next(above, len(weights) - 1)


def permutation(size: int, seed: int) -> list[int]:
    order, draws = list(range(size)), stream(seed)
    for last in range(size - 1, 0, -1):
        other = int(next(draws) * (last + 1))
        order[last], order[other] = order[other], order[last]
    return order


def column_orders(rows: int, columns: int, seed: int) -> list[list[int]]:
    """For the shuffled reference: a permutation for each column."""
    return [permutation(rows, seed + SHUFFLE + SHUFFLE_STEP * column) for column in range(columns)]
