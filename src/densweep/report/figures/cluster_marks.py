"""How a figure shows the rows of clusters: as points or as bars, and in a legend."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from densweep.engine.hierarchy import NOISE
from densweep.report.palette import (
    CLUSTER_COLORS,
    DISTINCT_LOOKS,
    NOISE_COLOR,
    PALE,
    color_and_shape,
    look_numbers,
)
from densweep.stats.overlap import cluster_sizes

MOST_IN_LEGEND = 10
_COLORS = len(CLUSTER_COLORS)
# Matplotlib's name for each shape, and the size at which all have the same area.
_MARKERS = {
    "circle": ("o", 1),
    "triangle": ("^", 1.2),
    "square": ("s", 0.9),
    "diamond": ("D", 0.85),
}
_FEW_NOISE_ROWS = 300
_MOST_BARS = 1200


def look(rank: int, size: float = 6) -> dict[str, Any]:
    """Clusters differ in shape as well as in colour, for print in grey. Noise is crosses."""
    if rank == NOISE:
        return {"ls": "", "color": NOISE_COLOR, "marker": "x", "ms": size, "mew": 0.3 + size / 9}
    color, shape = color_and_shape(rank)
    marker, scale = _MARKERS[shape]
    return {"ls": "", "color": color, "marker": marker, "ms": size * scale, "mew": 0}


def point_size(rows: int, inches: float) -> float:
    """For so many rows in a panel of about this width."""
    return float(np.clip(26 * inches / rows**0.5, 1.5, 2.2 + inches / 2))


def draw_clusters(axes: Any, points: np.ndarray, ranks: np.ndarray, inches: float = 4) -> None:
    """`ranks` has one for each point."""
    size = point_size(len(points), inches)
    looks = look_numbers(ranks)
    for rank in np.unique(looks).tolist():
        own = points[looks == rank]
        # A few crosses must not be hidden; many must not hide the clusters.
        layer = 2.1 if rank == NOISE and len(own) < _FEW_NOISE_ROWS else 2
        axes.plot(*own.T, **look(rank, size), alpha=0.85, zorder=layer, rasterized=True)


def draw_bars(axes: Any, heights: np.ndarray, ranks: np.ndarray) -> None:
    """A bar for each row. Where rows must share a bar, it is that of the tallest."""
    edges = np.linspace(0, len(heights), min(len(heights), _MOST_BARS) + 1).astype(int)
    tallest = edges[:-1] + [part.argmax() for part in np.split(heights, edges[1:-1])]
    colors = np.where(ranks[tallest] == NOISE, NOISE, ranks[tallest] % _COLORS)
    for color in np.unique(colors):
        own = np.append(np.where(colors == color, heights[tallest], 0), 0)
        turns = np.flatnonzero(np.diff(own, prepend=-1))
        fill = (*CLUSTER_COLORS, PALE)[color]
        # Snapped to whole pixels, a thin bar could vanish.
        axes.fill_between(edges[turns], own[turns], step="post", color=fill, lw=0, snap=False)
    axes.set_xlim(0, len(heights))
    axes.xaxis.get_major_locator().set_params(integer=True, nbins=5)
    axes.xaxis.set_major_formatter("{x:,.0f}")


def cluster_legend(
    axes: Any,
    labels: np.ndarray,
    ranks: np.ndarray,
    others: Sequence[Any] = (),
    noise: str = "noise",
    as_bars: bool = False,
) -> None:
    """Beside the panel: the largest clusters that have a look of their own, and the `others`."""
    sizes = cluster_sizes(labels)
    found = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    is_repeated = as_bars and len(found) > _COLORS
    listed = found[ranks[found] < DISTINCT_LOOKS][: 0 if is_repeated else MOST_IN_LEGEND]
    entries = [(ranks[label], f"{label}: {sizes[label]:,}") for label in listed]
    if noise_rows := np.count_nonzero(labels == NOISE):
        entries.append((NOISE, f"{noise}: {noise_rows:,}"))
    handles = [
        Line2D([], [], label=text, **(_bar_look(rank) if as_bars else look(rank)))
        for rank, text in entries
    ]
    if unlisted := len(found) - len(listed):
        text = f"and {unlisted:,} more" if len(listed) else "colours repeat"
        handles.insert(len(listed), Line2D([], [], ls="", label=text))
    axes.legend(
        handles=[*handles, *others],
        title="cluster: rows" if len(listed) else None,
        alignment="left",
        loc="upper left",
        bbox_to_anchor=(1, 1),
        handlelength=1.4,
        handletextpad=0.4,
        labelspacing=0.35,
        borderaxespad=0.2,
    )


def _bar_look(rank: int) -> dict[str, Any]:
    color = PALE if rank == NOISE else CLUSTER_COLORS[rank % _COLORS]
    return {"ls": "", "color": color, "marker": "s", "ms": 8, "mew": 0}
