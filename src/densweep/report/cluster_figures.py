"""Figures that draw rows in the colours of their clusters."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from densweep.report import wording
from densweep.report.style import draw_clusters, new_figure, shortened
from densweep.report.view import View


def clusters_figure(view: View, labels: list[np.ndarray], cell: dict[str, Any]) -> Figure:
    """`labels` are those of the real rows and, if there are any, the shuffled rows."""
    figure, (panels,) = new_figure(
        1, len(labels), (1 + 4.5 * len(labels), 4.2), sharex=True, sharey=True
    )
    for axes, name, points, own in zip(
        panels, ("Real", "Shuffled"), view.points, labels, strict=False
    ):
        draw_clusters(axes, points, own[view.rows])
        found = {"clusters": int(own.max()) + 1, "noise": int((own < 0).sum())}
        axes.set(
            title=f"{name}: {wording.outcome(found)}",
            xlabel=shortened(view.x_label),
            aspect=view.aspect,
        )
    panels[0].set_ylabel(shortened(view.y_label) or "(spread at random, to show the rows)")
    if not view.y_label:
        panels[0].set_yticks([])
    sample = (
        f"; a sample of {len(view.rows):,} rows is drawn" if len(view.rows) < len(labels[0]) else ""
    )
    figure.suptitle(f"DBSCAN at {wording.setting(cell)}{sample}", x=0.01, ha="left", weight="bold")
    return figure


def rings_figure(rings: dict[str, Any]) -> Figure:
    figure, (panels,) = new_figure(1, 2, (10, 4.9), sharex=True, sharey=True)
    titles = {"kmeans": "k-means, k = 2", "dbscan": f"DBSCAN, {wording.setting(rings['setting'])}"}
    criteria = {"distance_to_means": "distance to means", "longest_link": "longest link"}
    scores = rings["scores"]
    for axes, (method, title) in zip(panels, titles.items(), strict=True):
        draw_clusters(axes, np.array(rings["points"]), np.array(rings["labels"][method]))
        lines = [
            f"{name}: {scores[method][key]:.2f}"
            + (
                " (better)"
                if scores[method][key] < max(scores[each][key] for each in titles)
                else ""
            )
            for key, name in criteria.items()
        ]
        axes.set(title="\n".join([title, *lines]), xlabel="x", aspect="equal")
    panels[0].set_ylabel("y")
    return figure
