"""Tables to draw, and what must hold of every figure."""

import warnings
from itertools import combinations

import numpy as np
from matplotlib.text import Text

from densweep.engine.coding import Coding
from densweep.engine.metrics import Metric
from densweep.report.figures.panel import Ruler
from densweep.report.figures.style import own_style, save

TURKISH = "Müşteri başına aylık doğalgaz tüketimi, İstanbul Şişli ilçesi ($ / m³)"  # noqa: RUF001
HOSTILE = "価格 $\\frac{x$ " + "W" * 60 + "\x00\n<b>&"


def prepared(values, names=None, metric="euclidean", is_scaled=True):
    """The table, its coding and its preparation, as a study stores them."""
    names = names or [f"column {at}" for at in range(values.shape[1])]
    center, spread = values.mean(axis=0), np.where(np.ptp(values, axis=0), values.std(axis=0), 1)
    preparation = {
        "columns": names,
        "kinds": ["number"] * len(names),
        "transform": "none",
        "scale": "standard" if is_scaled else "none",
        "center": center.tolist() * is_scaled,
        "spread": spread.tolist() * is_scaled,
        "coding": {"metric": [metric]},
    }
    return (values - center) / spread if is_scaled else values, Coding(Metric(metric)), preparation


def blobs(clusters, columns, rows=600):
    """Values and labels. The last 20 rows are noise, or all if there are no clusters."""
    rng = np.random.default_rng(0)
    labels = np.arange(rows) % max(clusters, 1)
    values = rng.uniform(0, 40, (max(clusters, 1), columns))[labels]
    values += rng.normal(0, 1 if clusters < 20 else 0.2, values.shape)
    labels[-20 if clusters else 0 :] = -1
    values[-20:] = rng.uniform(0, 40, (20, columns))
    return values, labels


def checked(figure, paths=()):
    """Draws the figure, and returns its words once none is cut off or lies on another."""
    with warnings.catch_warnings(action="error"):
        save(figure, paths)
    with own_style():
        figure.draw_without_rendering()  # this puts the legends in their places
        boxes = [(text.get_text(), text.get_window_extent()) for text in _texts(figure)]
    for words, box in boxes:
        assert figure.bbox.contains(*box.min), words
        assert figure.bbox.contains(*box.max), words
    for (one, box), (other, other_box) in combinations(boxes, 2):
        assert not box.padded(-1).overlaps(other_box), (one, other)
    return " ".join(words for words, _ in boxes).replace("\n", " ")


def legend_of(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def _texts(figure):
    texts, legends = list(figure.texts), list(figure.legends)
    for axes in figure.axes:
        rulers = [each for each in axes.artists if isinstance(each, Ruler)]
        parts = [part for holder in [axes, *rulers] for part in holder.get_children()]
        texts += [each for each in parts if isinstance(each, Text)]
        legends += filter(None, [axes.get_legend()])
        for axis in filter(lambda axis: axis.get_visible(), (axes.xaxis, axes.yaxis)):
            low, high = axis.get_view_interval()
            ticks = [tick for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
            texts += [axis.label, axis.offsetText, *(tick.label1 for tick in ticks)]
    texts += [text for legend in legends for text in [legend.get_title(), *legend.get_texts()]]
    return [text for text in texts if text.get_visible() and text.get_text()]
