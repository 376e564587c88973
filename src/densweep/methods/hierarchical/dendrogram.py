"""Trees of merges in SciPy's linkage format, and the partitions that cutting them gives."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from densweep.engine.compiling.jit import Kernel, helper
from densweep.engine.hierarchy import roots
from densweep.engine.memory import require_memory
from densweep.engine.pairs import distances_from, space_of
from densweep.errors import InputError
from densweep.methods.shared.budget import affordable_pairs, study_rows
from densweep.methods.shared.checks import require_moderate, require_number
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Clustering, Data, by_first_row

# A line of a tree joins two nodes. Nodes count through the rows, and then through the lines.
LEFT, RIGHT, HEIGHT, SIZE = range(4)
_MERGING_NANOSECONDS = 30  # for each entry of the matrix, roughly


@dataclass(frozen=True, eq=False, repr=False)
class Dendrogram(Clustering):
    tree: np.ndarray  # a SciPy linkage matrix
    coefficient: float  # from 0 to 1: how early rows join a cluster, relative to the tree's height


class Links(NamedTuple):
    """Merges in order, each of which names its two clusters by any row of theirs."""

    left: np.ndarray
    right: np.ndarray
    height: np.ndarray

    @staticmethod
    def blank(count: int) -> "Links":
        return Links(np.zeros(count, np.int64), np.zeros(count, np.int64), np.zeros(count))

    def take(self, which: np.ndarray) -> "Links":
        return Links(self.left[which], self.right[which], self.height[which])

    def ascending(self) -> "Links":
        return self.take(np.argsort(self.height, kind="stable"))


def chosen_cut(data: Data, k: int | None, height: float | None) -> dict[str, Any]:
    """The one of the two parameters that says where to cut."""
    if height is None:
        return {"k": cluster_count(data, k)}
    if k is not None:
        raise InputError("a tree is cut by k or by height, not by both")
    require_number(height, "height", or_zero=True)
    return {"height": float(height)}


def most_rows(data: Data) -> int:
    """For a method that holds all the distances: memory limits it, or else measuring them does."""
    rows = math.sqrt(affordable_pairs(data, _MERGING_NANOSECONDS))
    return study_rows(data, round(rows, -3))


def square_distances(data: Data) -> np.ndarray:
    if isinstance(data.source, np.ndarray):
        require_memory(data.source.nbytes, "a working copy of the distances")
        matrix = data.source.copy()
        np.fill_diagonal(matrix, 0.0)
    else:
        with data.workers(data.rows**2 // 16) as workers:
            matrix = distances_from(space_of(data.source), np.arange(data.rows), workers)
    require_moderate(matrix.max())
    return matrix


def as_dendrogram(tree: np.ndarray, parameters: dict[str, Any]) -> Dendrogram:
    if "k" in parameters:
        k = parameters["k"]
    else:  # A merge waits for those before it, which are higher where the tree has an inversion.
        k = 1 + np.count_nonzero(np.maximum.accumulate(tree[:, HEIGHT]) > parameters["height"])
    return Dendrogram(cut(tree, k), parameters, tree, _coefficient(tree))


def cut(tree: np.ndarray, k: int) -> np.ndarray:
    """Labels after all but the last k - 1 merges."""
    rows = len(tree) + 1
    top = np.arange(2 * rows - k)
    top[tree[: rows - k, :HEIGHT].astype(np.intp)] = np.arange(rows, len(top))[:, None]
    return by_first_row(np.unique(roots(top)[:rows], return_inverse=True)[1])


def _coefficient(tree: np.ndarray) -> float:
    """Kaufman and Rousseeuw's, agglomerative and divisive alike. It is 0 for a flat tree."""
    rows, highest = len(tree) + 1, tree[:, HEIGHT].max(initial=0.0)
    newcomers = np.count_nonzero(tree[:, :HEIGHT] < rows, axis=1)
    return float((newcomers * (1 - tree[:, HEIGHT] / highest)).sum() / rows) if highest else 0.0


def tree_of(links: Links) -> np.ndarray:
    rows = len(links.height) + 1
    tree = np.empty((rows - 1, 4))
    _number_nodes(links, np.arange(2 * rows - 1), tree)
    return tree


@Kernel
def _number_nodes(links: Links, above: np.ndarray, tree: np.ndarray) -> None:
    rows = len(tree) + 1
    for line in range(rows - 1):
        left, right = _top(above, links.left[line]), _top(above, links.right[line])
        above[left] = above[right] = rows + line
        tree[line, LEFT], tree[line, RIGHT] = left, right
        tree[line, HEIGHT], tree[line, SIZE] = links.height[line], 0.0
        for node in (left, right):
            tree[line, SIZE] += 1.0 if node < rows else tree[node - rows, SIZE]


@helper
def _top(above: np.ndarray, node: int) -> int:
    while above[node] != node:
        above[node] = above[above[node]]
        node = above[node]
    return node
