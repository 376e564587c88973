"""The map of a study's places: all of them, and the largest from close by."""

from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from densweep.engine.hierarchy import NOISE
from densweep.engine.sampling import some_rows
from densweep.places.outlines import outline_places
from densweep.places.units import show_length
from densweep.report.figures.cluster_marks import cluster_legend, draw_clusters, look, point_size
from densweep.report.figures.frame import sample_note, show_degrees
from densweep.report.figures.style import new_figure, own_style, space_ticks
from densweep.report.palette import INK, color_and_shape, look_numbers, ranks_by_size, ranks_of_rows
from densweep.stats.overlap import cluster_sizes
from densweep.study.prepare import Prepared

_KM_IN_A_DEGREE = 111.195
_CLOSE_UPS = 4
_MOST_ROWS, _MOST_ROWS_CLOSE_UP, _MOST_OUTLINES = 20_000, 2000, 1000
_LEAST_REACH = 1e-4  # degrees, or about ten metres
_SPECK = 0.03  # of the way from a panel's middle to its edge
_SHAPE = 0.5  # the map's height over its width


@own_style()
def places_figure(prepared: Prepared, labels: np.ndarray, title: str) -> Figure:
    """`labels` must hold a cluster."""
    weights = prepared.weights
    sizes = cluster_sizes(labels) if weights is None else np.bincount(labels - NOISE, weights)[1:]
    largest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    drawing = _Map(prepared.coded, labels, largest[:_MOST_OUTLINES])
    close_ups = largest[:_CLOSE_UPS]
    notes = [
        "North is up, and a line joins the outermost rows of each place.",
        "Below are the largest places, each at its own scale.",
        sample_note(min(len(labels), _MOST_ROWS), len(labels)),
    ]
    figure, panels = new_figure(title, notes, 6.6, (2, 1), height_ratios=(2.1, 1))
    whole, below = panels[:, 0]
    drawing.show(whole, labels != NOISE, _SHAPE, _MOST_ROWS, inches=8)
    space_ticks(whole, 8)
    whole.set(xlabel="longitude (degrees)", ylabel="latitude (degrees)")
    whole.xaxis.set_major_formatter(lambda east, _: show_degrees((east + 180) % 360 - 180))
    whole.yaxis.set_major_formatter(
        lambda north, _: show_degrees(north) if abs(north) <= 90 else ""
    )
    cluster_legend(whole, labels, drawing.ranks)
    slots = below.get_subplotspec().subgridspec(1, _CLOSE_UPS)
    below.remove()
    for slot, cluster in zip(slots, close_ups, strict=False):
        axes = figure.add_subplot(slot)
        drawing.show(axes, labels == cluster, 1, _MOST_ROWS_CLOSE_UP, inches=2, only=cluster)
        axes.set(title=f"Cluster {cluster}", xticks=[], yticks=[])
        axes.spines[:].set_visible(True)
    return figure


class _Map:
    def __init__(self, coordinates: np.ndarray, labels: np.ndarray, outlined: np.ndarray) -> None:
        self._points, self._labels = coordinates[:, ::-1], labels
        self.ranks = ranks_by_size(labels)
        outlines = outline_places(np.where(np.isin(labels, outlined), labels, NOISE), coordinates)
        self._outlines = {each: outlines.at(at) for at, each in enumerate(np.sort(outlined))}

    def show(
        self,
        axes: Any,
        is_wanted: np.ndarray,
        shape: float,
        most: int,
        inches: float,
        only: int | None = None,
    ) -> None:
        """Fill a panel with the wanted rows. A kilometre is as long across as it is up."""
        # Cut the globe on whichever side leaves those rows closer together.
        east = self._points[is_wanted, 0]
        west = min(-180, 0, key=lambda west: np.ptp((east - west) % 360))
        points = np.column_stack([(self._points[:, 0] - west) % 360 + west, self._points[:, 1]])
        low, high = points[is_wanted].min(axis=0), points[is_wanted].max(axis=0)
        middle = (low + high) / 2
        narrowing = max(np.cos(np.radians(middle[1])), 0.01)
        proportions = np.array([1 / narrowing, shape])
        margin = 0.56 if only is None else 0.65
        reach = proportions * max((margin * (high - low) / proportions).max(), _LEAST_REACH)
        if only is None:
            rows = some_rows(len(points), most)
        else:
            is_near = (np.abs(points - middle) <= reach).all(axis=1)
            rows = np.flatnonzero(is_wanted | (is_near & (self._labels == NOISE)))
            rows = rows[some_rows(len(rows), most)]
        draw_clusters(axes, points[rows], ranks_of_rows(self._labels[rows], self.ranks), inches)
        self._outline(axes, list(self._outlines) if only is None else [only], middle[0], reach)
        x_limits, y_limits = np.column_stack([middle - reach, middle + reach])
        axes.set(xlim=x_limits, ylim=y_limits, box_aspect=shape)
        _scale_bar(axes, 2 * reach[0] * narrowing * _KM_IN_A_DEGREE)

    def _outline(self, axes: Any, clusters: list[int], middle: float, reach: np.ndarray) -> None:
        """A place that would be a speck gets a large marker too."""
        shapes = [self._outlines[each] for each in clusters]
        shapes = [each - [360 * round((each[:, 0].mean() - middle) / 360), 0] for each in shapes]
        colors = [color_and_shape(self.ranks[each])[0] for each in clusters]
        fills = [(color, 0.15) for color in colors]
        axes.add_collection(PolyCollection(shapes, ec=colors, fc=fills, lw=1.2, zorder=2.2))
        is_speck = np.array([(np.ptp(each, axis=0) < _SPECK * reach).all() for each in shapes])
        if is_speck.any():
            centers = np.array([each.mean(axis=0) for each in shapes])[is_speck]
            looks, size = look_numbers(self.ranks[clusters][is_speck]), point_size(len(centers), 12)
            for rank in np.unique(looks)[::-1].tolist():
                axes.plot(*centers[looks == rank].T, **look(rank, size), zorder=2.3)


def _scale_bar(axes: Any, kilometres_across: float) -> None:
    """Of a round length. It is exact at the latitude of the panel's middle."""
    most = kilometres_across / 3
    power = 10.0 ** np.floor(np.log10(most))
    length = power * max(step for step in (1, 2, 5) if step == 1 or step * power <= most)
    ends = [0.04, 0.04 + length / kilometres_across]
    on_top = {"transform": axes.transAxes, "color": INK, "zorder": 4}
    axes.plot(ends, [0.035, 0.035], lw=2.5, solid_capstyle="butt", **on_top)
    backing = {"fc": "white", "ec": "none", "alpha": 0.8, "pad": 1}
    axes.text(ends[0], 0.06, show_length(length), va="bottom", bbox=backing, **on_top)
