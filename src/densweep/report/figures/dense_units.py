"""CLIQUE's dense units, on the columns in which it found them."""

from collections import Counter
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from densweep.engine.hierarchy import NOISE
from densweep.engine.sampling import some_rows
from densweep.report import wording
from densweep.report.figures.cluster_marks import cluster_legend, draw_clusters, look
from densweep.report.figures.compared import Compared
from densweep.report.figures.frame import sample_note
from densweep.report.figures.style import (
    new_figure,
    own_style,
    shortened,
    space_ticks,
    write_instead,
)
from densweep.report.palette import INK, PALE, ranks_of_rows
from densweep.report.view import column_labels, unscaled
from densweep.stats.overlap import cluster_sizes
from densweep.study.comparing.results import Result

_MOST_ROWS, _MOST_PANELS, _MOST_GRID_LINES = 3000, 3, 60
_MOST_OUTLINED_UNITS = 100  # an SVG holds more as pixels
_TINT = 0.25


@own_style()
def dense_units_figure(compared: Compared) -> Figure:
    result, preparation = compared.results["clique"], compared.preparation
    least = result.parameters["density"] * len(result.rows)
    rule = (
        f"Each column is cut into {wording.count(result.parameters['intervals'], 'interval')}, "
        f"and a unit of the grid is dense if it holds more than {wording.count(int(least), 'row')}."
    )
    if not (clusters := _best_subspace(result)):
        figure, ((axes,),) = new_figure("CLIQUE's dense units", [rule], 1.5)
        write_instead(axes, "No unit is dense.")
        return figure

    columns, ranks = clusters[0]["positions"], compared.ranks(result)
    names = [column_labels(preparation)[at] for at in columns]
    edges = unscaled(result.details["edges"].T, preparation).T[columns]
    units = np.vstack([cluster["units"] for cluster in clusters])
    own = np.array([cluster["label"] for cluster in clusters])
    unit_ranks = ranks_of_rows(own, ranks).repeat([len(cluster["units"]) for cluster in clusters])
    labels = np.where(np.isin(result.labels, own), result.labels, NOISE)
    pairs, drawn = _pairs(len(columns)), some_rows(len(labels), _MOST_ROWS)
    notes = [
        rule,
        "Of the sets of columns that have dense units, this one labels the most rows."
        if len(clusters) < len(result.details["subspaces"])
        else "",
        "Each panel shows the units' shadow on two of its columns." if len(columns) > 2 else "",
        "Grey units label no rows: other clusters come first." if NOISE in own else "",
        compared.sample_note(result),
        sample_note(len(drawn), len(labels)) if pairs else "",
    ]
    everywhere = wording.count(compared.table.shape[1], "column")
    title = f"CLIQUE's dense units, in {len(columns):,} of {everywhere}"
    shape = 1, len(pairs) or 1
    figure, (panels,) = new_figure(title, notes, 4.6 if len(pairs) == 1 else 3.6, shape)
    if pairs:
        points = unscaled(compared.table[result.rows[drawn]], preparation)[:, columns]
        for axes, pair in zip(panels, pairs, strict=True):
            _draw_grid(axes, edges[pair], units[:, pair], unit_ranks)
            row_ranks = ranks_of_rows(labels[drawn], ranks)
            draw_clusters(axes, points[:, pair], row_ranks, 4 if len(pairs) == 1 else 2.2)
            x_label, y_label = (
                shortened(names[at], 3.3 if len(pairs) == 1 else 2.2) for at in pair
            )
            axes.set(xlabel=x_label, ylabel=y_label)
            space_ticks(axes, 7 / len(pairs) ** 1.2)
        key = Patch(color=INK, alpha=_TINT, lw=0, label="dense unit")
    else:
        counts = np.bincount(result.details["cells"][:, columns[0]], minlength=len(edges[0]) - 1)
        _draw_intervals(panels[0], edges[0], counts, units[:, 0], unit_ranks)
        panels[0].set(xlabel=shortened(names[0], 7), ylabel="rows in the interval")
        key = panels[0].axhline(least, color=INK, lw=1, ls="--", label="threshold")
    cluster_legend(panels[-1], labels, ranks, [key], noise="other rows", as_bars=not pairs)
    return figure


def _best_subspace(result: Result) -> list[dict[str, Any]]:
    """The clusters of the columns whose clusters label the most rows."""
    clusters, sizes = result.details["subspaces"], np.append(cluster_sizes(result.labels), 0)
    labelled: Counter[tuple[int, ...]] = Counter()
    for cluster in clusters:
        labelled[tuple(cluster["positions"])] += sizes[cluster["label"]]
    best = [list(columns) for columns, _ in labelled.most_common(1)]
    return [cluster for cluster in clusters if cluster["positions"] in best]


def _pairs(columns: int) -> list[list[int]]:
    """Every pair of a few columns, or else pairs that show as many columns as they can."""
    if columns <= _MOST_PANELS:
        return list(map(list, combinations(range(columns), 2)))
    return [[at, (at + 1) % columns] for at in range(0, columns, 2)][:_MOST_PANELS]


def _draw_grid(axes: Any, edges: np.ndarray, units: np.ndarray, ranks: np.ndarray) -> None:
    x, y, ranks = np.unique(np.column_stack([units, ranks]), axis=0).T
    across, up = edges[0][x[:, None] + [0, 1, 1, 0]], edges[1][y[:, None] + [0, 0, 1, 1]]
    colors = [look(rank)["color"] for rank in ranks]
    boxes = PolyCollection(list(np.dstack([across, up])), facecolors=colors, alpha=_TINT, lw=0)
    axes.add_collection(boxes).set_rasterized(len(colors) > _MOST_OUTLINED_UNITS)
    if edges.shape[1] <= _MOST_GRID_LINES:
        axes.vlines(edges[0], *edges[1, [0, -1]], color=PALE, lw=0.4, zorder=1)
        axes.hlines(edges[1], *edges[0, [0, -1]], color=PALE, lw=0.4, zorder=1)
    axes.margins(0.02)


def _draw_intervals(
    axes: Any, edges: np.ndarray, counts: np.ndarray, units: np.ndarray, ranks: np.ndarray
) -> None:
    colors = [PALE] * len(counts)
    for unit, rank in zip(units, ranks, strict=True):
        colors[unit] = look(rank)["color"]
    if edges[0] == edges[-1]:  # a constant column, whose rows are all in the last interval
        edges = edges + 0.5 + np.arange(-len(counts), 1)
    axes.bar(edges[:-1], counts, np.diff(edges), align="edge", color=colors, ec="white", lw=0.3)
    axes.yaxis.get_major_locator().set_params(integer=True)
    space_ticks(axes, 7)
