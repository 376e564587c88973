"""The look that all figures share, and how they are saved."""

import textwrap
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import FixedFormatter, FixedLocator

from densweep.report.figures.formats import POINTS_AN_INCH, Canvas, as_png, as_svg, text_size
from densweep.report.figures.panel import Panel, freeze
from densweep.report.palette import FAINT, INK, SOFT_INK

WIDTH = 10  # inches, of every figure, so that their letters come out alike on a page
_MARGIN, _TITLE_HEIGHT, _NOTE_HEIGHT = 0.08, 0.26, 0.17  # inches
_NOTE_LETTERS_AN_INCH = 14
_MOST_STEPS_UP = 6  # on a y axis, whose ticks are fixed before its height is known
_FORMATS = {"png": as_png, "svg": as_svg}

_SETTINGS = {
    "figure.dpi": 150,
    "figure.constrained_layout.w_pad": _MARGIN,
    "figure.constrained_layout.h_pad": 0.06,
    "font.size": 10,
    "axes.facecolor": "none",
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.formatter.useoffset": False,  # a "+1e6" in a corner is easily missed
    "axes.formatter.limits": (-7, 13),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.title_fontsize": 9,
    "text.color": INK,
    "text.hinting": "no_hinting",  # quicker, and letters are as wide as in the SVG
    "text.parse_math": False,  # a $ in a column name is a dollar sign
    "svg.fonttype": "none",  # text stays text, and the viewer finds a font for any script
    "svg.hashsalt": "densweep",
}
_ONE_AT_A_TIME = threading.RLock()  # Matplotlib's settings are shared by all threads


@contextmanager
def own_style() -> Iterator[None]:
    """Our settings in place of the user's, which come back afterwards.

    Matplotlib reads them while a figure is built, so this decorates each function that builds one.
    """
    with _ONE_AT_A_TIME, style.context(["default", _SETTINGS]), warnings.catch_warnings():
        # A letter that the font lacks is a box in the PNG. The reader can do nothing about it.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


def new_figure(
    title: str, notes: Sequence[str], height: float, shape: tuple[int, int] = (1, 1), **options: Any
) -> tuple[Figure, np.ndarray]:
    """A heading with its sentences, above a grid of panels that is `height` inches tall."""
    lines = textwrap.wrap(" ".join(filter(None, notes)), WIDTH * _NOTE_LETTERS_AN_INCH)
    whole = height + 2 * _MARGIN + _TITLE_HEIGHT + _NOTE_HEIGHT * len(lines)
    figure = Figure(figsize=(WIDTH, whole))
    Canvas(figure)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, height / whole))
    left, top = _MARGIN / WIDTH, 1 - _MARGIN / whole
    figure.text(left, top, title, va="top", size=12, weight="bold")
    below = top - _TITLE_HEIGHT / whole
    figure.text(left, below, "\n".join(lines), va="top", size=9, color=SOFT_INK)
    panels = figure.subplots(*shape, squeeze=False, subplot_kw={"axes_class": Panel}, **options)
    for axes in panels.flat:
        axes.locator_params("y", nbins=_MOST_STEPS_UP)
    return figure, panels


def write_instead(axes: Any, reason: str) -> None:
    """Say why a panel is empty."""
    letters = int(10 * WIDTH * axes.get_position().width)
    text = textwrap.fill(reason, letters, max_lines=5, placeholder=" …")
    axes.text(0.5, 0.5, text, ha="center", va="center", transform=axes.transAxes)
    axes.set(xticks=[], yticks=[], xlabel="", ylabel="", facecolor=FAINT)
    axes.spines[:].set_visible(False)


def shortened(name: str, inches: float = 3.3) -> str:
    """One line of at most this width. Long names often differ at the end, so the middle goes."""
    shown = name = "".join(letter if letter.isprintable() else " " for letter in name)
    kept = len(name)
    while (width := text_size(shown, FontProperties())[0] / POINTS_AN_INCH) > inches and kept > 2:
        kept = max(min(kept - 1, int(kept * inches / width)), 2)
        shown = f"{name[: kept - kept // 2]}…{name[-(kept // 2) :]}"
    return shown


def space_ticks(axes: Any, inches: float) -> None:
    """Once the limits are set: as many ticks across a panel this wide as their digits allow."""
    low, high = axes.get_xlim()
    whole_digits = np.log10(max(abs(low), abs(high), 1))
    letters = min(whole_digits + max(1 - np.log10(high - low), 0), 16) + 4
    across = int(np.clip(12 * inches / letters, 1, 8))
    steps = [1, 2, 5, 10]
    axes.locator_params("x", nbins=across, steps=steps, min_n_ticks=min(across, 2))


def name_ticks(axis: Any, places: Sequence[int], names: Sequence[str]) -> None:
    """As `set_ticks` does, but without building the artists of every tick."""
    axis.set(major_locator=FixedLocator(places), major_formatter=FixedFormatter(names))


def save(figure: Figure, paths: Sequence[Path]) -> None:
    files = rendered(figure, [path.suffix[1:] for path in paths])
    for path in paths:
        path.write_bytes(files[path.suffix[1:]])


@own_style()
def rendered(figure: Figure, formats: Iterable[str]) -> dict[str, bytes]:
    """The bytes of the figure's file in each of the formats, "png" or "svg".

    This finishes the figure: later changes to its axes or legends are not drawn.
    """
    if layout := figure.get_layout_engine():
        freeze(figure)
        layout.execute(figure)
        figure.set_layout_engine(None)  # every format keeps this layout
    return {name: _FORMATS[name](figure) for name in formats}


@own_style()
def warm_up() -> None:
    """Load the fonts and the writers, so that processes forked from this one need not."""
    figure, ((axes,),) = new_figure("Title", ["A note."], 1)
    axes.plot([0, 1], "o", label="rows", rasterized=True)
    axes.legend()
    rendered(figure, ["png", "svg"])
