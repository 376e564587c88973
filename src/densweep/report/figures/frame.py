"""The limits and labels of the panels that show a view."""

from typing import Any

import numpy as np

from densweep.report import wording
from densweep.report.figures.style import shortened, space_ticks
from densweep.report.view import View

_CROPPED_FROM = 4  # times the extent of the rows that matter


class Frame:
    """The part of a view that its panels show. Only far noise is ever left out."""

    def __init__(self, view: View, is_clustered: np.ndarray, shape: float) -> None:
        """`shape` is a panel's height over its width. `is_clustered` is of the first points."""
        self.view, self.shape = view, shape
        first, everything = view.points[0], np.vstack(view.points)
        central = np.quantile(everything, [0.02, 0.98], axis=0, method="nearest")
        kept = np.vstack([first[is_clustered], central])
        low, high, extent = kept.min(axis=0), kept.max(axis=0), np.ptp(kept, axis=0)
        is_whole = (np.ptp(everything, axis=0) <= _CROPPED_FROM * extent) | (extent == 0)
        is_near = (low - extent / 2 <= everything) & (everything <= high + extent / 2)
        shown = everything[(is_whole | is_near).all(axis=1)]
        self.middle = (shown.min(axis=0) + shown.max(axis=0)) / 2
        self.reach = 0.54 * np.ptp(shown, axis=0)
        is_flat = self.reach <= 1e-12 * np.abs(self.middle)
        if isinstance(view.aspect, str) or is_flat.all():
            self.reach[is_flat] = np.maximum(1e-9 * np.abs(self.middle[is_flat]), 0.5)
        if not isinstance(view.aspect, str):
            proportions = np.array([1, shape / view.aspect])
            self.reach = proportions * (self.reach / proportions).max()

    @property
    def note(self) -> str:
        outside = (np.abs(self.view.points[0] - self.middle) > self.reach).any(axis=1).sum()
        lost = f"Too far out to show: {wording.count(int(outside), 'row')}." if outside else ""
        return f"{self.view.caveat} {lost}".strip()

    def apply(self, axes: Any, inches: float = 3.3) -> None:
        """To a panel of about this width."""
        x_limits, y_limits = np.column_stack([self.middle - self.reach, self.middle + self.reach])
        axes.set(xlim=x_limits, ylim=y_limits)
        if not isinstance(self.view.aspect, str):
            axes.set_box_aspect(self.shape)
        space_ticks(axes, inches)
        if not self.view.y_label:
            axes.set_yticks([])
        if self.view.is_map:
            axes.xaxis.set_major_formatter(lambda east, _: show_degrees(east - 360 * (east > 180)))
            axes.yaxis.set_major_formatter(
                lambda north, _: show_degrees(north) if abs(north) <= 90 else ""
            )

    @property
    def labels(self) -> dict[str, str]:
        y_label = self.view.y_label or "rows, spread out at random"
        return {"xlabel": shortened(self.view.x_label), "ylabel": shortened(y_label)}


def show_degrees(angle: float) -> str:
    return f"{round(angle, 9):z.12g}".replace("-", "\N{MINUS SIGN}")


def sample_note(drawn: int, rows: int) -> str:
    return f"A random {drawn:,} of the {rows:,} rows are drawn." if drawn < rows else ""
