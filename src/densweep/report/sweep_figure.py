"""Heat maps of the sweep."""

from typing import Any

import numpy as np
from matplotlib.colors import Normalize, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from densweep.report.style import INK, new_figure

_MOST_ANNOTATED = 12


def sweep_figure(sweep: list[dict[str, Any]], marked: dict[str, Any], unit: str) -> Figure:
    """Cluster counts above noise shares, real beside shuffled, with the `marked` cell outlined."""
    variants, eps, min_pts = (
        list(dict.fromkeys(row[key] for row in sweep)) for key in ("variant", "eps", "min_pts")
    )
    counts = np.array(
        [[row["clusters"], row["noise"], row["core"] + row["border"]] for row in sweep]
    )
    clusters, noise, clustered = counts.T.reshape(3, len(variants), len(eps), len(min_pts))
    maps = [
        ("clusters", clusters, "Blues", PowerNorm(0.5, 0, max(clusters.max(), 1)), "{:,}".format),
        ("noise", 100 * noise / (noise + clustered), "Oranges", Normalize(0, 100), _percent),
    ]
    size = (1 + 4.5 * len(variants), 2.2 + 0.9 * min(len(min_pts), 8))
    figure, panels = new_figure(2, len(variants), size, sharex=True, sharey=True)
    for row, (name, values, colors, norm, write) in zip(panels, maps, strict=True):
        for axes, variant, cells in zip(row, variants, values, strict=True):
            image = axes.pcolormesh(
                np.arange(len(eps) + 1) - 0.5,
                np.arange(len(min_pts) + 1) - 0.5,
                cells.T,
                cmap=colors,
                norm=norm,
            )
            axes.set_title(f"{variant.capitalize()}: {name}")
            if max(cells.shape) <= _MOST_ANNOTATED:
                for (x, y), value in np.ndenumerate(cells):
                    color = "white" if norm(value) > 0.62 else INK
                    axes.text(
                        x,
                        y,
                        write(value),
                        ha="center",
                        va="center",
                        color=color,
                        size=min(10, 70 / len(eps)),
                    )
            if marked["eps"] in eps and marked["min_pts"] in min_pts:
                corner = eps.index(marked["eps"]) - 0.5, min_pts.index(marked["min_pts"]) - 0.5
                axes.add_patch(Rectangle(corner, 1, 1, fill=False, lw=2, ec=INK, clip_on=False))
        if max(values.shape[1:]) > _MOST_ANNOTATED:
            figure.colorbar(image, ax=row, label="clusters" if name == "clusters" else "% of rows")
        row[0].set_yticks(*_ticks(min_pts, 12))
        row[0].set_ylabel("MinPts")
    for axes in panels[-1]:
        axes.set_xticks(*_ticks(eps, 8), size=9)
        axes.set_xlabel(f"eps ({unit})")
    return figure


def _percent(value: float) -> str:
    """A few rows must not read as none, nor nearly all as all."""
    return "<1%" if 0 < value < 0.5 else ">99%" if 99.5 <= value < 100 else f"{value:.0f}%"


def _ticks(values: list[Any], most: int) -> tuple[range, list[str]]:
    at = range(0, len(values), -(-len(values) // most))
    return at, [str(values[each]) for each in at]
