"""Figures of the distances to near neighbours."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from densweep.report import wording
from densweep.report.null_figures import against_null
from densweep.report.style import BLUE, GREY, INK, ORANGE, RED, new_figure, write_instead

_CURVE_POINTS = 1000


def k_distance_figure(core: list[np.ndarray], cell: dict[str, Any], unit: str) -> Figure:
    """`core` holds the core distances of each variant."""
    figure, ((axes,),) = new_figure(1, 1, (10, 3.6))
    shares = np.linspace(0, 1, _CURVE_POINTS)
    top = cell["eps"]
    for distances, (name, color, dashes) in zip(
        core, [("real", BLUE, "-"), ("shuffled", ORANGE, "--")], strict=False
    ):
        curve = np.quantile(distances, shares, method="inverted_cdf")
        label = f"{name}: {(distances <= cell['eps']).mean():.0%} of the rows are core"
        axes.plot(100 * shares, curve, color=color, ls=dashes, label=label)
        top = np.max(curve[:-10], initial=top, where=np.isfinite(curve[:-10]))
    axes.axhline(cell["eps"], color=INK, lw=1, ls=":", label=f"eps {cell['eps']}")
    axes.set(
        title=f"How far each row must reach to be core at MinPts {cell['min_pts']}",
        xlabel="rows, from the densest to the most isolated (%)",
        ylabel=f"k-distance ({unit})",
        xlim=(0, 100),
        ylim=(0, 1.3 * top),
    )
    axes.legend(loc="upper left")
    return figure


def baseline_figure(baseline: dict[str, Any], unit: str) -> Figure:
    figure, ((spread, means),) = new_figure(1, 2, (10, 4))
    styles = {
        "all": ("all rows", GREY, "-"),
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
        xlabel=f"distance to the fifth neighbour ({unit})",
        ylabel="rows within it (%)",
    )
    if baseline["curves"]:
        figure.legend(handles=spread.lines, loc="outside lower left", ncols=3)
    means.set(
        title="Noise against random marking",
        xlabel=f"mean distance of the marked rows ({unit})",
        ylabel="random markings",
    )
    if draws := baseline["draws"]:
        against_null(
            means,
            draws,
            baseline["means"]["noise"],
            f"{len(draws)} random markings",
            "the noise rows",
        )
    else:
        why = (
            "Too few rows for a fifth neighbour"
            if not baseline["curves"]
            else "No row is noise at this setting"
        )
        write_instead(means, why)
    return figure
