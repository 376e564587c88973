"""Panels that are measured once.

Matplotlib builds five artists for each tick, and it finds and measures them all anew whenever a
panel is laid out or drawn. In a finished figure they no longer change, so once is enough.
"""

from copy import copy
from functools import cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.offsetbox import OffsetBox
from matplotlib.text import Text
from matplotlib.transforms import Bbox, offset_copy

# For each side of a panel: the middle of its edge, and the way outwards.
_SIDES = {"left": ((0, 0.5), (-1, 0)), "right": ((1, 0.5), (1, 0)), "bottom": ((0.5, 0), (0, -1))}


class Panel(Axes):
    """Its words reach equally far beyond its edges, wherever the layout puts it."""

    _overhang: np.ndarray | None = None

    def get_tightbbox(self, *arguments: Any, **options: Any) -> Bbox:
        self.apply_aspect()
        if self._overhang is None:
            whole: Any = super().get_tightbbox(*arguments, **options)
            self._overhang = whole.get_points() - self.bbox.get_points()
        return Bbox(self.bbox.get_points() + self._overhang)


class Ruler(Artist):
    """A still copy of an axis: its tick marks, their labels, and its title."""

    zorder = Axis.zorder

    def __init__(self, axis: Any, ticks: dict[float, str]) -> None:
        super().__init__()
        self.set_clip_on(False)
        self._panel, model = axis.axes.bbox, axis.get_major_ticks(1)[0]
        self._parts: list[Artist] = []
        for line in filter(Artist.get_visible, [model.tick1line, model.tick2line]):
            self._parts.append(marks := copy(line))
            marks.set_data(_along(axis, line.get_data(), list(ticks)))
        for label in filter(Artist.get_visible, [model.label1, model.label2]):
            for place, text in ticks.items():
                self._parts.append(own := copy(label))
                own.set(position=_along(axis, label.get_position(), place), text=text)
        boxes = [part.get_window_extent() for part in self._parts] if ticks else []
        whole = Bbox.union([self._panel, *boxes])
        if axis.label.get_text():
            self._parts.append(_title_beyond(axis, whole))
            whole = Bbox.union([whole, axis.label.get_window_extent()])
        self._overhang = whole.get_points() - self._panel.get_points()

    def get_children(self) -> list[Artist]:
        return self._parts

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        return Bbox(self._panel.get_points() + self._overhang)

    def draw(self, renderer: Any) -> None:
        for part in self._parts:
            part.draw(renderer)


def freeze(figure: Figure) -> None:
    """Nothing in the figure may be changed afterwards."""
    legends: list[Any] = [
        *figure.legends,
        *filter(None, (axes.get_legend() for axes in figure.axes)),
    ]
    for box in (box for legend in legends for box in legend.findobj(OffsetBox)):
        box.get_bbox = cache(box.get_bbox)  # each of the nested boxes measures all that it holds
    for axes in figure.axes:
        _freeze_ticks(axes)


def _freeze_ticks(axes: Axes) -> None:
    """Put a ruler in the place of each axis, unless that needs a factor in its corner."""
    for axis in filter(Artist.get_visible, [axes.xaxis, axes.yaxis]):
        ticks = _ticks_in_view(axis)
        if not axis.get_major_formatter().get_offset():
            axes.add_artist(Ruler(axis, ticks))
            axis.set_visible(False)


def _ticks_in_view(axis: Axis) -> dict[float, str]:
    places = axis.get_majorticklocs().tolist()
    ticks = zip(places, axis.get_major_formatter().format_ticks(places), strict=True)
    low, high = sorted(axis.get_view_interval())
    rounding = 1e-10 * (high - low)
    return {place: text for place, text in ticks if low - rounding <= place <= high + rounding}


def _along(axis: Any, point: Any, places: Any) -> Any:
    """The point, moved along the axis to one place or to many."""
    x, y = point
    return np.broadcast_arrays(*((places, y) if axis.axis_name == "x" else (x, places)))


def _title_beyond(axis: Any, taken: Bbox) -> Text:
    middle, outwards = map(np.array, _SIDES[axis.get_label_position()])
    depth = (taken.corners() @ outwards).max() - (axis.axes.bbox.corners() @ outwards).max()
    x, y = outwards * (depth / axis.figure.dpi + axis.labelpad / 72)
    axis.set_label_coords(*middle, offset_copy(axis.axes.transAxes, axis.figure, x, y))
    return axis.label
