"""The tops of the trees that AGNES and DIANA build."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from densweep.report import wording
from densweep.report.figures.cluster_marks import cluster_legend, look
from densweep.report.figures.compared import Compared
from densweep.report.figures.style import name_ticks, new_figure, own_style, write_instead
from densweep.report.palette import INK
from densweep.study.comparing.results import Result

_FEWEST_BRANCHES, _MOST_BRANCHES = 24, 48


@own_style()
def dendrograms_figure(compared: Compared) -> Figure:
    results = [compared.results[name] for name in ("agnes", "diana") if name in compared.results]
    notes = [
        "The higher two branches meet, the more they differ. Of a large tree, this is the top.",
        *map(compared.sample_note, results),
    ]
    figure, panels = new_figure("Trees of clusters", notes, 3.3 * len(results), (len(results), 1))
    for axes, result in zip(panels.flat, results, strict=True):
        if result.skipped or len(result.rows) == 1:
            write_instead(axes, result.excuse if result.skipped else "One row makes no tree.")
        else:
            _draw_tree(axes, result, compared.ranks(result), compared.unit)
    return figure


def _draw_tree(axes: Any, result: Result, ranks: np.ndarray, unit: str) -> None:
    """A node of SciPy's tree is a row or, from the row count on, one of its merges."""
    tree, rows, k = result.details["tree"], len(result.rows), len(ranks)
    children = tree[:, :2].astype(int)
    unequal = max(1 + int(np.count_nonzero(tree[:, 2])), k, 2)  # more would part equal rows
    count = min(unequal, int(np.clip(2 * k, _FEWEST_BRANCHES, _MOST_BRANCHES)))
    branches = _branches(children, count)
    place = {node: (float(at), 0.0) for at, node in enumerate(branches)}
    rank = {node: ranks[result.labels[_any_row(children, node)]] for node in branches}
    links, colors = [], []
    for merge in range(rows - count, rows - 1):
        (left, right), height = children[merge], tree[merge, 2]
        links.append(
            [place[left], (place[left][0], height), (place[right][0], height), place[right]]
        )
        place[rows + merge] = (place[left][0] + place[right][0]) / 2, height
        rank[rows + merge] = rank[left]
        colors.append(look(rank[left])["color"] if merge < rows - k else INK)
    axes.add_collection(LineCollection(links, colors=colors, linewidths=1.3))
    if k <= count:
        for own in sorted({rank[node] for node in branches}):
            feet = np.array([place[node] for node in branches if rank[node] == own])
            axes.plot(*feet.T, **look(own), clip_on=False, zorder=3)

    cut = _cut_height(tree[:, 2], k, result.parameters)
    line = [] if cut is None else [axes.axhline(cut, color=INK, lw=1, ls="--", label="the cut")]
    cluster_legend(axes, result.labels if k <= count else result.labels[:0], ranks, line)
    sizes = [f"{1 if node < rows else tree[node - rows, 3]:,.0f}" for node in branches]
    name_ticks(axes.xaxis, range(count), sizes)
    is_crowded = count * max(map(len, sizes)) > 80
    axes.tick_params("x", labelsize=8, length=0, pad=7, rotation=90 if is_crowded else 0)
    axes.spines["bottom"].set_visible(False)
    linkage = result.parameters.get("linkage")
    how = f"merges by {linkage} linkage" if linkage else "divides the widest cluster"
    too_low = f"; the cut lies below these {count} branches" if k > count else ""
    axes.set(
        title=f"{result.title} {how}: {wording.count(k, 'cluster')}{too_low}",
        xlabel="rows in each branch",
        ylabel=f"{'distance' if linkage else 'diameter'} ({unit})",
        xlim=(-0.7, count - 0.3),
        ylim=(0, 1.05 * max(tree[:, 2].max(), cut or 0) or 1),
    )


def _branches(children: np.ndarray, count: int) -> list[int]:
    """From left to right, the `count` nodes that the last merges join."""
    rows = len(children) + 1
    nodes = [2 * rows - 2]
    for merge in reversed(range(rows - count, rows - 1)):
        at = nodes.index(rows + merge)
        nodes[at : at + 1] = children[merge].tolist()
    return nodes


def _any_row(children: np.ndarray, node: int) -> int:
    while node > len(children):
        node = children[node - len(children) - 1].min()
    return node


def _cut_height(heights: np.ndarray, k: int, parameters: dict[str, Any]) -> float | None:
    """As given, or else halfway between the last merge that is made and the first that is not."""
    if "height" in parameters or k == 1:
        return parameters.get("height")
    return float(np.append(0, heights)[-k:][:2].mean())
