"""The look that all figures share."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, PURPLE, SKY, RED = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
)
INK, GREY = "#222222", "#808080"
_COLORS, _MARKERS = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED), "os^D"
_MOST_IN_LEGEND = 8

mpl.rcParams.update(
    {
        "figure.constrained_layout.use": True,
        "savefig.dpi": 150,
        "font.size": 10,
        "axes.titlesize": 11,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "text.parse_math": False,  # a $ in a column name is a dollar sign
        "svg.hashsalt": "densweep",
    }
)


def new_figure(
    rows: int, columns: int, size: tuple[float, float], **options: Any
) -> tuple[Figure, np.ndarray]:
    figure = Figure(figsize=size)
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def save(figure: Figure, paths: Sequence[Path]) -> None:
    figure.draw_without_rendering()
    figure.set_layout_engine(None)  # lay out once, not once for each format
    for path in paths:
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def draw_clusters(axes: Any, points: np.ndarray, labels: np.ndarray) -> None:
    """Clusters differ in colour and then in shape, largest first. Noise is grey crosses."""
    size = float(np.clip(9000 / len(points), 2, 16))
    is_noise = labels < 0
    layer = 2 if is_noise.sum() < 300 else 0  # a few crosses must not be hidden; many must not hide
    axes.scatter(
        *points[is_noise].T,
        s=size,
        c=GREY,
        marker="x",
        linewidths=size / 18,
        rasterized=True,
        zorder=layer,
    )
    by_size = np.argsort(-np.bincount(labels[~is_noise]), kind="stable")
    styles = [(color, marker) for marker in _MARKERS for color in _COLORS]
    for at, (color, marker) in enumerate(styles[: len(by_size)]):
        shown = points[np.isin(labels, by_size[at :: len(styles)])]
        axes.scatter(
            *shown.T, s=size, c=color, marker=marker, linewidths=0, alpha=0.85, rasterized=True
        )
    entries = [
        (str(label), color, marker)
        for label, (color, marker) in zip(by_size[:_MOST_IN_LEGEND], styles, strict=False)
    ] + [("noise", GREY, "x")] * bool(is_noise.any())
    axes.legend(
        handles=[Line2D([], [], ls="", ms=5, label=n, color=c, marker=m) for n, c, m in entries],
        title="cluster" if len(by_size) <= _MOST_IN_LEGEND else "largest",
        loc="upper left",
        bbox_to_anchor=(1, 1),
        fontsize=8,
        title_fontsize=8,
        handletextpad=0.1,
        borderaxespad=0,
    )


def write_instead(axes: Any, reason: str) -> None:
    """Say why a panel is empty."""
    axes.text(
        0.5, 0.5, textwrap.fill(reason, 45), ha="center", va="center", transform=axes.transAxes
    )
    axes.set(xticks=[], yticks=[])


def shortened(name: str) -> str:
    return name if len(name) <= 44 else name[:43] + "…"
