"""How OPTICS and DENCLUE see the density of the rows."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from densweep.engine.hierarchy import NOISE
from densweep.report import wording
from densweep.report.figures.cluster_marks import cluster_legend, draw_bars, point_size
from densweep.report.figures.compared import Compared
from densweep.report.figures.frame import Frame, sample_note
from densweep.report.figures.style import new_figure, own_style
from densweep.report.palette import INK, RED, ranks_of_rows

_MOST_ROWS, _MOST_STARS = 8000, 20
_DENSITY = "density (rows nearby)"
_STAR = {"ls": "", "marker": "*", "ms": 15, "mfc": RED, "mec": "white", "mew": 0.7, "zorder": 4}


@own_style()
def reachability_figure(compared: Compared) -> Figure:
    result = compared.results["optics"]
    ordering, parameters = result.details["ordering"], result.parameters
    reach, ranks = result.details["reachability"][ordering], compared.ranks(result)
    finite = reach[np.isfinite(reach)]
    # A few isolated rows must not flatten the valleys.
    top = min(finite.max(), 2.5 * np.quantile(finite, 0.98) or np.inf) if finite.size else 0
    top = max(1.08 * top, 1.3 * parameters.get("eps", 0)) or 1
    cut = f"at eps {parameters['eps']}" if "eps" in parameters else "where the walls are steep"
    notes = [
        f"Each valley is a dense group: the deeper, the denser. Clusters are cut {cut}.",
        "A bar that reaches the top goes on beyond it.",
        compared.sample_note(result),
    ]
    title = f"OPTICS at MinPts {parameters['min_pts']}: {wording.count(len(ranks), 'cluster')}"
    figure, ((axes,),) = new_figure(title, notes, 3.4)
    draw_bars(axes, np.minimum(reach, top), ranks_of_rows(result.labels[ordering], ranks))
    lines = [_level(axes, parameters["eps"], "eps")] if "eps" in parameters else []
    cluster_legend(axes, result.labels, ranks, lines, as_bars=True)
    axes.set(
        xlabel="rows, in the order of OPTICS's walk",
        ylabel=f"reachability ({compared.unit})",
        ylim=(0, top),
    )
    return figure


@own_style()
def density_figure(compared: Compared) -> Figure:
    result = compared.results["denclue"]
    details, ranks, threshold = (
        result.details,
        compared.ranks(result),
        result.parameters["threshold"],
    )
    density, row_ranks = details["density"], ranks_of_rows(result.labels, ranks)
    # Attractors are numbered from the highest, so a cluster's first is its summit.
    summits = np.full(len(ranks) + 1, len(details["attractors"]))
    np.minimum.at(summits, result.labels, details["attractor_of"])
    starred = np.argsort(summits[:-1])[:_MOST_STARS]
    heights = details["attractor_density"][summits[starred]]

    view = compared.view(result.rows, _MOST_ROWS, details["attractors"][summits[starred]])
    frame = Frame(view, result.labels_of(view.rows) != NOISE, 1)
    which = "each cluster" if len(starred) == len(ranks) else f"the {_MOST_STARS} densest clusters"
    notes = [
        "Each row climbs to a peak of the density, its attractor, and is noise if that lies below "
        "the threshold.",
        f"Stars mark the highest attractor of {which}." if len(ranks) else "",
        f"The bandwidth is {result.parameters['bandwidth']} ({compared.unit}).",
        compared.sample_note(result),
        sample_note(len(view.rows), len(result.rows)),
        frame.note,
    ]
    title = f"DENCLUE's density: {wording.count(len(ranks), 'cluster')}"
    figure, ((where, profile),) = new_figure(title, notes, 4.1, (1, 2), width_ratios=(1.15, 1))
    top = 1.08 * max(details["attractor_density"][0], density.max(), threshold)
    _draw_places(where, frame, density[np.searchsorted(result.rows, view.rows)], heights, top)
    if not view.y_label:
        _level(where, threshold, "threshold")

    order = np.lexsort([density, row_ranks, row_ranks == NOISE])
    draw_bars(profile, density[order], row_ranks[order])
    ends = np.searchsorted(row_ranks[order][: (row_ranks != NOISE).sum()], ranks[starred], "right")
    stars = profile.plot(ends, heights, **_STAR, label="attractor")
    line = _level(profile, threshold, "threshold")
    cluster_legend(profile, result.labels, ranks, [*stars[: len(ranks)], line], as_bars=True)
    profile.locator_params("x", nbins=3)
    profile.set_xlim(right=1.05 * len(density))
    profile.set(xlabel="rows, by cluster and then by density", ylabel=_DENSITY, ylim=(0, top))
    return figure


def _draw_places(
    axes: Any, frame: Frame, density: np.ndarray, heights: np.ndarray, top: float
) -> None:
    """The rows, darker where denser. With one column, the density is the height as well."""
    points, stars = frame.view.points
    frame.apply(axes, 3)
    axes.set(**frame.labels)
    if not frame.view.y_label:
        axes.plot(points[:, 0], density, ".", color=INK, ms=3, rasterized=True)
        axes.plot(stars[:, 0], heights, **_STAR)
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]))
        axes.set(ylabel=_DENSITY, ylim=(0, top))
        return
    levels = MaxNLocator(8).tick_values(0, density.max())
    colors = colormaps["viridis_r"](np.linspace(0.04, 1, len(levels) - 1))
    steps, size = np.digitize(density, levels[1:-1]), point_size(len(points), 4)
    for step, color in enumerate(colors):
        axes.plot(*points[steps == step].T, "o", color=color, ms=size, mew=0, rasterized=True)
    axes.plot(*stars.T, **_STAR)
    scale = ScalarMappable(BoundaryNorm(levels, len(colors)), ListedColormap(colors))
    axes.figure.colorbar(scale, ax=axes, pad=0.02, aspect=30).ax.set_title("density", size=9)


def _level(axes: Any, height: float, name: str) -> Any:
    return axes.axhline(height, color=INK, lw=1, ls="--", label=f"{name} {height:g}")
