"""The colours that the figures and the page share, and which cluster takes which."""

from typing import Any

import numpy as np

from densweep.engine.hierarchy import NOISE
from densweep.stats.overlap import Overlaps, cluster_sizes

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN = "#0072B2", "#E69F00", "#009E73"
PURPLE, SKY, RED = "#CC79A7", "#56B4E9", "#D55E00"
INK, SOFT_INK, GREY, PALE, FAINT = "#222222", "#555555", "#808080", "#C8C8C8", "#ECECEC"

# The cluster of rank r takes colour r, and they repeat after the last.
CLUSTER_COLORS = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED)
NOISE_COLOR = GREY
_SHAPES = ("circle", "triangle", "square")
DISTINCT_LOOKS = len(CLUSTER_COLORS) * len(_SHAPES)  # so many ranks look like no other


def ranks_by_size(labels: np.ndarray) -> np.ndarray:
    """For each cluster, its place when the largest comes first."""
    return np.argsort(np.argsort(-cluster_sizes(labels), kind="stable"))


def ranks_like(labels: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """For each cluster, the rank that most of its rows have in `reference`, if that is still free.

    `reference` holds a rank, or noise, for each row. The others take the free ranks by size.
    """
    sizes = cluster_sizes(labels)
    ranks, taken = np.full(len(sizes), NOISE), set()
    overlaps = np.column_stack(Overlaps.between(labels, reference))
    for cluster, rank, _ in overlaps[np.argsort(-overlaps[:, 2], kind="stable")].tolist():
        if ranks[cluster] == NOISE and rank not in taken:
            ranks[cluster] = rank
            taken.add(rank)
    by_size = np.argsort(-sizes, kind="stable")
    unmatched = by_size[ranks[by_size] == NOISE]
    ranks[unmatched] = np.setdiff1d(np.arange(len(sizes)), ranks)[: len(unmatched)]
    return ranks


def ranks_of_rows(labels: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    return np.append(ranks, NOISE)[labels]


def look_numbers(ranks: Any) -> np.ndarray:
    """Ranks that look alike get one number: the smallest clusters share the last few."""
    return np.where(ranks < DISTINCT_LOOKS, ranks, DISTINCT_LOOKS + ranks % len(CLUSTER_COLORS))


def color_and_shape(rank: int) -> tuple[str, str]:
    rounds, color = divmod(rank, len(CLUSTER_COLORS))
    shape = _SHAPES[(rounds + color) % len(_SHAPES)] if rank < DISTINCT_LOOKS else "diamond"
    return CLUSTER_COLORS[color], shape
