"""Figures of the distances to near neighbours."""

import numpy as np
from matplotlib.figure import Figure

from densweep.report import wording
from densweep.report.figures.nulls import against_null
from densweep.report.figures.style import new_figure, own_style, space_ticks, write_instead
from densweep.report.palette import BLUE, GREY, INK, ORANGE, RED
from densweep.stats.significance.baseline import Baseline
from densweep.study.results import Setting

_CURVE_POINTS = 1000


@own_style()
def k_distance_figure(core: list[np.ndarray], cell: Setting, unit: str) -> Figure:
    """`core` holds the core distances of each variant."""
    title = f"How far each row must reach to be core at MinPts {cell['min_pts']}"
    notes = [
        "Rows under the dotted line are core. A sharp bend parts the dense rows from the rest."
    ]
    figure, ((axes,),) = new_figure(title, notes, 3.5)
    if not np.isfinite(core[0]).any():
        write_instead(axes, "The table has fewer rows than MinPts, so none can be core.")
        return figure
    shares = np.linspace(0, 1, _CURVE_POINTS)
    top = cell["eps"]
    for distances, (name, color, dashes) in zip(
        core, [("real", BLUE, "-"), ("shuffled", ORANGE, "--")], strict=False
    ):
        places = np.maximum(np.ceil(shares * len(distances)).astype(int) - 1, 0)
        curve = np.sort(distances)[places]  # far quicker than so many quantiles
        share = float(np.mean(distances <= cell["eps"]))
        label = f"{name}: {wording.percent(share)} of the rows are core"
        axes.plot(100 * shares, curve, color=color, ls=dashes, label=label)
        top = np.max(curve[:-10], initial=top, where=np.isfinite(curve[:-10]))
    axes.axhline(cell["eps"], color=INK, lw=1, ls=":", label=f"eps {cell['eps']}")
    axes.set(
        xlabel="rows, from the densest to the most isolated (%)",
        ylabel=f"k-distance ({unit})",
        xlim=(0, 100),
        ylim=(0, 1.3 * top),
    )
    figure.legend(loc="outside lower left", ncols=3)
    return figure


@own_style()
def baseline_figure(baseline: Baseline, unit: str) -> Figure:
    title = "Are the noise rows more isolated than rows marked at random?"
    if not baseline["curves"]:
        figure, ((axes,),) = new_figure(title, [], 1.3)
        write_instead(axes, "There are too few rows for any to have a fifth neighbour.")
        return figure
    notes = ["A row's isolation is its distance to the fifth nearest other row."]
    figure, ((spread, means),) = new_figure(title, notes, 3.8, (1, 2))
    styles = {
        "all": ("all rows", GREY, ":"),
        "random": ("as many rows at random", BLUE, "--"),
        "noise": (wording.count(baseline["marked"], "noise row"), RED, "-"),
    }
    for name, (label, color, dashes) in styles.items():
        if curve := baseline["curves"].get(name):
            label = f"{label}: mean {baseline['means'][name]:.3g}"
            spread.step(
                curve,
                np.linspace(0, 100, len(curve)),
                where="post",
                color=color,
                ls=dashes,
                label=label,
            )
    spread.set(
        title="How isolated the rows are",
        xlabel=f"isolation ({unit})",
        ylabel="rows within it (%)",
    )
    space_ticks(spread, 4)
    figure.legend(handles=spread.lines, loc="outside lower left", ncols=3)
    means.set(
        title="Noise against random marking",
        xlabel=f"mean isolation ({unit})",
        ylabel="random markings",
    )
    draws, noise = baseline["draws"], baseline["means"]["noise"]
    if draws and noise is not None:
        against_null(
            means,
            draws,
            noise,
            f"{len(draws)} random markings",
            "the noise rows",
        )
    else:
        write_instead(means, "No row is noise at this setting.")
    return figure
