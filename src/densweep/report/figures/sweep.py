"""Heat maps of the sweep."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.colors import Normalize, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter

from densweep.report import wording
from densweep.report.figures.style import name_ticks, new_figure, own_style
from densweep.report.palette import INK
from densweep.study.results import Setting, SweepRow

_MOST_ANNOTATED = 12
_LETTERS_ACROSS = 100  # of the small size, over all the panels of a row
_DARK = 0.62  # from here on in a colour map, white is easier to read than black


@own_style()
def sweep_figure(sweep: list[SweepRow], marked: Setting, unit: str) -> Figure:
    """Cluster counts above noise shares, real beside shuffled, with the `marked` cell outlined."""
    keys = [(row["variant"], row["eps"], row["min_pts"]) for row in sweep]
    variants, eps, min_pts = (list(dict.fromkeys(values)) for values in zip(*keys, strict=True))
    counts = [[row["clusters"], row["noise"], row["core"] + row["border"]] for row in sweep]
    clusters, noise, clustered = np.array(counts).T.reshape(3, len(variants), len(eps), -1)
    maps = [
        ("clusters", clusters, "Blues", PowerNorm(0.5, 0, max(clusters.max(), 1)), "{:,}".format),
        (
            "rows that are noise",
            noise / (noise + clustered),
            "Oranges",
            Normalize(0, 1),
            wording.whole_percent,
        ),
    ]
    letters = _LETTERS_ACROSS // len(variants)
    longest = max(len(f"{clusters.max():,}"), len("100%"))
    is_annotated = max(len(eps), len(min_pts)) <= _MOST_ANNOTATED and longest * len(eps) <= letters
    is_marked = marked["eps"] in eps and marked["min_pts"] in min_pts
    notes = [f"The outlined cell is {wording.setting(marked)}." if is_marked else ""]
    height, shape = 2.0 + 0.75 * min(len(min_pts), 8), (2, len(variants))
    figure, panels = new_figure(
        "DBSCAN at each setting", notes, height, shape, sharex=True, sharey=True
    )
    edges = np.arange(len(eps) + 1) - 0.5, np.arange(len(min_pts) + 1) - 0.5
    for row, (name, values, colors, norm, write) in zip(panels, maps, strict=True):
        for axes, variant, cells in zip(row, variants, values, strict=True):
            image = axes.pcolormesh(*edges, cells.T, cmap=colors, norm=norm)
            image.set_rasterized(not is_annotated)
            axes.set_title(f"{variant.capitalize()}: {name}")
            if is_annotated:
                _annotate(axes, cells, norm, write, min(10, 8.5 * letters / longest / len(eps)))
            if is_marked:
                _outline(axes, eps.index(marked["eps"]), min_pts.index(marked["min_pts"]))
        if not is_annotated:
            is_count = values is clusters
            ticks, form = (
                MaxNLocator(5, integer=is_count),
                None if is_count else PercentFormatter(1),
            )
            figure.colorbar(image, ax=row, label=name, ticks=ticks, format=form, pad=0.02)
        name_ticks(row[0].yaxis, *_ticks(min_pts, 12))
        row[0].set_ylabel("MinPts (rows)")
    for axes in panels[-1]:
        name_ticks(axes.xaxis, *_ticks(eps, letters // (2 + max(len(str(each)) for each in eps))))
        axes.set_xlabel(f"eps ({unit})")
    return figure


def _annotate(
    axes: Any, cells: np.ndarray, norm: Normalize, write: Callable[[Any], str], size: float
) -> None:
    for (x, y), value in np.ndenumerate(cells):
        color = "white" if norm(value) > _DARK else INK
        axes.text(
            x, y, write(value), ha="center", va="center", color=color, size=size, in_layout=False
        )


def _outline(axes: Any, x: int, y: int) -> None:
    box = Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, lw=2, ec=INK, clip_on=False, zorder=2.6)
    axes.add_patch(box).set_path_effects([withStroke(linewidth=3.5, foreground="white")])


def _ticks(values: list[Any], most: int) -> tuple[range, list[str]]:
    at = range(0, len(values), -(-len(values) // most))
    return at, [str(values[each]) for each in at]
