"""Figures that draw rows in the colours of their clusters."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from densweep.engine.hierarchy import NOISE
from densweep.lesson.rings import EPS, MIN_PTS, Rings
from densweep.report import wording
from densweep.report.figures.cluster_marks import cluster_legend, draw_clusters
from densweep.report.figures.frame import Frame, sample_note
from densweep.report.figures.places import places_figure
from densweep.report.figures.style import new_figure, own_style
from densweep.report.palette import ranks_by_size, ranks_of_rows
from densweep.report.view import View, view_of
from densweep.study.grouping import Grouping
from densweep.study.prepare import Prepared
from densweep.study.results import Outcome, Seeding, Setting
from densweep.study.search import Cut, variant_of


@own_style()
def answer_figure(prepared: Prepared, grouping: Grouping) -> Figure:
    """The clusters of labels.csv, or its segments if it has none."""
    labels = grouping.rows.labels if grouping.is_finding else grouping.rows.segments
    title = wording.groups_found(grouping.answer, prepared.preparation.coding.metric.name)
    title = title[0].upper() + title[1:]
    if prepared.is_map and grouping.is_finding and labels.max() > NOISE:
        return places_figure(prepared, labels, title)
    view = view_of([prepared.coded], prepared.preparation.coding, prepared.record["preparation"])
    frame = Frame(view, prepared.is_tame[view.rows] & (labels[view.rows] != NOISE), 0.5)
    notes = [sample_note(len(view.rows), len(labels)), frame.note]
    figure, ((axes,),) = new_figure(title, notes, 4.6)
    _draw(axes, view.points[0], labels, view.rows)
    frame.apply(axes, inches=8)
    axes.set(**frame.labels)
    return figure


def shown_clusters_figure(prepared: Prepared, seeding: Seeding, cuts: dict[str, Cut]) -> Figure:
    """`cuts` holds each variant at the shown setting."""
    tables = [variant_of(prepared, name, seeding).rows for name in cuts]
    view = view_of(tables, prepared.preparation.coding, prepared.record["preparation"])
    return clusters_figure(view, [cut.labels for cut in cuts.values()], cuts["real"].setting)


@own_style()
def clusters_figure(view: View, labels: list[np.ndarray], cell: Setting) -> Figure:
    """`labels` are those of the real rows and, if there are any, the shuffled rows."""
    has_shuffled = len(labels) > 1
    frame = Frame(view, labels[0][view.rows] != NOISE, 1 if has_shuffled else 0.5)
    shuffling = "Shuffling keeps each column's values, and breaks the ties between columns."
    notes = [
        shuffling if has_shuffled else "",
        sample_note(len(view.rows), len(labels[0])),
        frame.note,
    ]
    title = f"DBSCAN at {wording.setting(cell)}"
    figure, (panels,) = new_figure(title, notes, 4.2, (1, len(labels)), sharey=True)
    names = "Real", "Shuffled"
    for axes, name, points, own in zip(panels, names, view.points, labels, strict=False):
        _draw(axes, points, own, view.rows)
        frame.apply(axes)
        found: Outcome = {
            **cell,
            "clusters": int(own.max()) + 1,
            "noise": int(np.sum(own == NOISE)),
        }
        axes.set(title=f"{name}: {wording.outcome(found)}", **frame.labels)
        axes.label_outer()
    return figure


@own_style()
def rings_figure(rings: Rings) -> Figure:
    scores, points = rings["scores"], np.array(rings["points"])
    setting: Setting = {"eps": EPS, "min_pts": MIN_PTS}
    titles = {"kmeans": "k-means, k = 2", "dbscan": f"DBSCAN, {wording.setting(setting)}"}
    criteria = {"distance_to_means": "distance to means", "longest_link": "longest link"}
    notes = ["By both criteria, lower is better."]
    figure, (panels,) = new_figure("Two rings, two methods", notes, 4.8, (1, 2), sharey=True)
    for axes, (method, title) in zip(panels, titles.items(), strict=True):
        _draw(axes, points, np.array(rings["labels"][method]), np.arange(len(points)))
        lines = [title]
        for key, name in criteria.items():
            is_better = scores[method][key] < max(scores[each][key] for each in titles)
            lines.append(f"{name}: {scores[method][key]:.2f}{' (better)' if is_better else ''}")
        axes.set(title="\n".join(lines), xlabel="x", ylabel="y", aspect="equal")
        axes.label_outer()
    return figure


def _draw(axes: Any, points: np.ndarray, labels: np.ndarray, rows: np.ndarray) -> None:
    ranks = ranks_by_size(labels)
    draw_clusters(axes, points, ranks_of_rows(labels[rows], ranks))
    cluster_legend(axes, labels, ranks)
