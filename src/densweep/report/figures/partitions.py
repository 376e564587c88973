"""Every method's clusters, side by side."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from densweep.engine.hierarchy import NOISE
from densweep.report import wording
from densweep.report.figures.cluster_marks import draw_clusters
from densweep.report.figures.compared import Compared
from densweep.report.figures.frame import Frame, sample_note
from densweep.report.figures.style import WIDTH, new_figure, own_style
from densweep.report.palette import PALE, ranks_of_rows
from densweep.study.comparing.results import Result, in_reading_order

_MOST_ACROSS, _MOST_ROWS, _TALLEST_PANEL = 5, 2500, 3.2


@own_style()
def partitions_figure(compared: Compared) -> Figure:
    """At least one method must have run."""
    ran = in_reading_order([result for result in compared.results.values() if not result.skipped])
    skipped = [result.title for result in compared.results.values() if result.skipped]
    down = -(-len(ran) // _MOST_ACROSS)
    across = -(-len(ran) // down)
    width = (WIDTH - 0.9) / across - 0.15
    height = min(width, _TALLEST_PANEL)

    # The smallest sample lies within all the others.
    view = compared.view(min((result.rows for result in ran), key=len), _MOST_ROWS)
    frame = Frame(view, ran[0].labels_of(view.rows) != NOISE, height / width)
    follows_dbscan = len(ran) > 1 and ran[0].method == "dbscan"
    notes = [
        "Crosses are noise.",
        "Colours follow DBSCAN's clusters where they overlap." if follows_dbscan else "",
        sample_note(len(view.rows), len(compared.table)),
        frame.note,
        f"Skipped, for the reasons in methods.csv: {', '.join(skipped)}." if skipped else "",
    ]
    tall = 0.6 + down * (height + 0.5)
    figure, panels = new_figure("The same rows, by each method", notes, tall, (down, across))
    for at, (axes, result) in enumerate(zip(panels.flat, ran, strict=False)):
        ranks = ranks_of_rows(result.labels_of(view.rows), compared.ranks(result))
        draw_clusters(axes, view.points[0], ranks, min(width, 4))
        frame.apply(axes, width)
        _dress(axes, result, is_first=at % across == 0, is_lowest=at + across >= len(ran))
    for axes in panels.flat[len(ran) :]:
        axes.remove()
    figure.supxlabel(frame.labels["xlabel"], size=10)
    figure.supylabel(frame.labels["ylabel"], size=10, y=tall / figure.get_figheight() / 2)
    return figure


def _dress(axes: Any, result: Result, is_first: bool, is_lowest: bool) -> None:
    """Only the outer panels have ticks, which are most of the cost of drawing one."""
    outcome = wording.count(int(result.labels.max()) + 1, "cluster")
    if noise := float(np.mean(result.labels == NOISE)):
        outcome += f", {wording.percent(noise)} noise"
    axes.set_title(result.title, size=10, weight="bold", pad=16)
    axes.annotate(outcome, (0, 1), (0, 4.5), "axes fraction", "offset points", size=8.5)
    axes.spines[:].set(visible=True, color=PALE)
    axes.tick_params(labelsize=8)
    axes.xaxis.set_visible(is_lowest)
    axes.yaxis.set_visible(is_first)
