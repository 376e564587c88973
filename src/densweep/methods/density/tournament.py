"""A priority queue for kernels, over a fixed set of items whose keys rise and fall."""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling.jit import as_int, helper


class Tournament(NamedTuple):
    """The least key wins, and among equal keys the least rank.

    Item i plays at slot `items + i`, and each lower slot s holds the winner of 2s and 2s + 1.
    """

    key: np.ndarray
    rank: np.ndarray
    winner: np.ndarray


def new_tournament(key: np.ndarray, rank: np.ndarray) -> Tournament:
    items = len(key)
    winner = np.tile(np.arange(items, dtype=np.uint32), 2)
    stop = items
    while stop > 1:
        start = (stop + 1) // 2
        one, other = winner[2 * start : 2 * stop].reshape(-1, 2).T
        wins = np.where(key[one] == key[other], rank[one] < rank[other], key[one] < key[other])
        winner[start:stop], stop = np.where(wins, one, other), start
    return Tournament(key, rank.astype(np.int64), winner)


@helper
def first(queue: Tournament) -> int:
    return as_int(queue.winner[1])


@helper
def _beats(queue: Tournament, one: int, other: int) -> bool:
    ours, theirs = queue.key[one], queue.key[other]
    return (ours < theirs) | ((ours == theirs) & (queue.rank[one] < queue.rank[other]))


@helper
def advance(queue: Tournament, item: int, key: float) -> None:
    """Lower an item's key."""
    queue.key[item] = key
    slot = (len(queue.key) + item) >> 1
    while slot and not _beats(queue, queue.winner[slot], item):
        queue.winner[slot] = item
        slot >>= 1


@helper
def put_back(queue: Tournament, item: int, key: float) -> None:
    """Give an item any key, and take note of a change in its rank."""
    queue.key[item] = key
    slot = len(queue.key) + item
    while slot > 1:
        rival = as_int(queue.winner[slot ^ 1])
        item = rival if _beats(queue, rival, item) else item
        slot >>= 1
        queue.winner[slot] = item
