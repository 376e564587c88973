"""Links between rows, which are their common neighbours, and ROCK's merges on them."""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, helper
from densweep.engine.compiling.lanes import WIDTH
from densweep.engine.distances.matrix import row_blocks
from densweep.engine.pairs import Space
from densweep.engine.workers import Workers
from densweep.methods.shared.engine_calls import distances_to, run_cancellable

_UNKNOWN = -1


class _Clusters(NamedTuple):
    """A cluster has the number of its first row, and looks for a partner among later ones."""

    links: np.ndarray  # [one, other] for one < other
    size: np.ndarray  # 0 once it has joined another
    expected: np.ndarray  # the links inside a cluster of each size
    best: np.ndarray  # the goodness of its best merge; only an upper bound if that is unknown
    partner: np.ndarray


def neighbors_of(space: Space, rows: np.ndarray, reach: float) -> np.ndarray:
    """A line of flags for each of `rows`. No row is its own neighbour."""
    is_near = distances_to(space, rows) <= reach
    is_near[np.arange(len(rows)), rows] = False
    return is_near


def count_links(space: Space, reach: float, workers: Workers) -> np.ndarray:
    """Above the diagonal, how many neighbours each two rows have in common."""
    rows, blocks = np.arange(space.rows), row_blocks(space.rows, space.rows)
    padded_rows = space.rows + -space.rows % WIDTH
    bits = np.zeros((padded_rows, -(-space.rows // 64)), np.uint64)

    def mark(block: slice) -> None:
        packed = np.packbits(neighbors_of(space, rows[block], reach), axis=1)
        bits.view(np.uint8)[rows[block], : packed.shape[1]] = packed

    workers.map("Finding neighbours", mark, blocks)
    # Sixteen rows at a time, word after word, so that the kernel reads memory in order.
    tiles = bits.reshape(-1, WIDTH, bits.shape[1]).transpose(0, 2, 1).ravel().view(np.float64)
    links = np.zeros((space.rows, padded_rows))

    def count(block: slice) -> None:
        _count_shared(bits, tiles, rows[block], np.empty(bits.shape[1], np.int64), links)

    workers.map("Counting links", count, blocks)
    return links


@Kernel
def _count_shared(
    bits: np.ndarray, tiles: np.ndarray, rows: np.ndarray, used: np.ndarray, links: np.ndarray
) -> None:
    words = bits.shape[1]
    for row in rows:
        used_words = 0
        for word in range(words):
            used[used_words] = word * WIDTH
            used_words += bits[row, word] != 0
        home = row - row % WIDTH
        for start in range(home, len(bits), WIDTH):
            shared = lanes.full(0.0)
            for at in range(used_words):
                own = lanes.full(tiles[home * words + used[at] + row - home])
                others = lanes.load(tiles, start * words + used[at])
                shared = shared + lanes.shared_bits(others, own)
            lanes.store(links[row], start, shared)


def merge_linked(
    links: np.ndarray, exponent: float, workers: Workers
) -> tuple[np.ndarray, np.ndarray]:
    """Merge until no links remain, using `links` up. Returns each merge's goodness and pair.

    A cluster of n rows is expected to hold n ** exponent links. Of equally good merges, the one
    with the earliest rows comes first.
    """
    rows = len(links)
    expected = np.float_power(np.arange(rows + 1), exponent)
    best, partner = np.full(rows, np.inf), np.full(rows, _UNKNOWN)
    clusters = _Clusters(links, np.ones(rows, np.int64), expected, best, partner)
    goodness, pairs = np.zeros(rows), np.empty((rows, 2), np.int64)
    run_cancellable(workers, "Merging", _merge, clusters, goodness, pairs)
    return goodness[goodness > 0], pairs[goodness > 0]


@Kernel
def _merge(
    clusters: _Clusters, goodness: np.ndarray, pairs: np.ndarray, cancelled: np.ndarray
) -> None:
    merges = 0
    while not cancelled[0]:
        one, most = 0, 0.0
        for each in range(len(clusters.best)):
            if clusters.best[each] > most:
                one, most = each, clusters.best[each]
        if most == 0:
            return
        other = clusters.partner[one]
        if other != _UNKNOWN:
            goodness[merges], pairs[merges, 0], pairs[merges, 1] = most, one, other
            merges += 1
            _join(clusters, one, other)
        _find_partner(clusters, one)


@helper
def _goodness(clusters: _Clusters, one: int, other: int) -> float:
    """The links between two clusters, as a share of those that their merge is expected to add."""
    size, expected = clusters.size, clusters.expected
    apart = expected[size[one]] + expected[size[other]]
    return clusters.links[one, other] / (expected[size[one] + size[other]] - apart)


@helper
def _find_partner(clusters: _Clusters, one: int) -> None:
    partner, best = _UNKNOWN, 0.0
    for other in range(one + 1, len(clusters.size)):
        goodness = _goodness(clusters, one, other) if clusters.size[other] else 0.0
        if goodness > best:
            partner, best = other, goodness
    clusters.partner[one], clusters.best[one] = partner, best


@helper
def _join(clusters: _Clusters, one: int, other: int) -> None:
    links, size, best, partner = clusters.links, clusters.size, clusters.best, clusters.partner
    size[one] += size[other]
    size[other], best[other] = 0, 0.0
    for each in range(len(size)):
        if each == one or not size[each]:
            continue
        links[min(each, one), max(each, one)] += links[min(each, other), max(each, other)]
        if partner[each] == one or partner[each] == other:
            partner[each] = _UNKNOWN
        goodness = _goodness(clusters, each, one) if each < one else -1.0
        if goodness >= best[each]:
            partner[each] = one if goodness > best[each] else _UNKNOWN
            best[each] = goodness
