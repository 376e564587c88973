"""AGNES: start from single rows, and keep merging the two closest clusters."""

import math

import numpy as np

from densweep.engine.memory import require_memory
from densweep.engine.pairs import space_of
from densweep.engine.source import Source
from densweep.errors import InputError
from densweep.methods.hierarchical.dendrogram import (
    Dendrogram,
    as_dendrogram,
    chosen_cut,
    most_rows,
    square_distances,
    tree_of,
)
from densweep.methods.hierarchical.medoid_linkage import medoid_links
from densweep.methods.hierarchical.single_linkage import single_linkage
from densweep.methods.shared.checks import require_moderate, require_one_of
from densweep.methods.shared.engine_calls import distances_to
from densweep.methods.shared.method import Data, Method, Needs

LINKAGES = ["single", "complete", "average", "centroid", "medoid", "ward"]
_ROWS_IN_A_BLOCK = 256


def fit(
    data: Data, k: int | None = None, linkage: str = "average", height: float | None = None
) -> Dendrogram:
    """The tree is cut into `k` clusters, or else above the merges of at most `height`."""
    require_one_of(linkage, "linkage", LINKAGES)
    if linkage in ("centroid", "ward") and (refusal := Needs.EUCLIDEAN.refusal(data.metric)):
        raise InputError(f"{linkage} linkage {refusal}")
    where = chosen_cut(data, k, height)
    return as_dendrogram(_tree(data, linkage, where.get("k")), where | {"linkage": linkage})


def _tree(data: Data, linkage: str, k: int | None) -> np.ndarray:
    if data.rows == 1:
        return np.empty((0, 4))
    if linkage == "single" and data.metric != "precomputed":
        return single_linkage(data, k)
    # Either one square matrix, or half of one and SciPy's working copy of that.
    require_memory(9 * data.rows**2, f"{linkage} linkage of {data.rows:,} rows")
    if linkage == "medoid":
        return tree_of(medoid_links(square_distances(data)))

    from scipy.cluster import hierarchy

    return hierarchy.linkage(_condensed_distances(data), linkage)


def _condensed_distances(data: Data) -> np.ndarray:
    """From each row to the rows after it, one row after another."""
    condensed, source = np.empty(math.comb(data.rows, 2)), data.source

    def fill(first: int) -> None:
        lines = _corner(source, first)
        require_moderate(lines.max())
        for at, line in enumerate(lines):
            start = len(condensed) - math.comb(len(line) - at, 2)
            condensed[start : start + len(line) - at - 1] = line[at + 1 :]

    with data.workers(len(condensed) // 16) as workers:
        workers.map("Measuring distances", fill, range(0, data.rows, _ROWS_IN_A_BLOCK))
    return condensed


def _corner(source: Source, first: int) -> np.ndarray:
    """From a block of rows to all the rows from the block's first on."""
    if isinstance(source, np.ndarray):
        return source[first : first + _ROWS_IN_A_BLOCK, first:]
    space = space_of(source.take(slice(first, None)))
    return distances_to(space, range(min(_ROWS_IN_A_BLOCK, space.rows)))


METHOD = Method(
    title="AGNES",
    family="hierarchical",
    citation="Kaufman and Rousseeuw (1990)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=most_rows,
)
