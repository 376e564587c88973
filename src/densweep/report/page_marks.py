"""The colour and shape of each cluster in the page. They are those of the static figures."""

from typing import Any

import numpy as np

from densweep.report.palette import CLUSTER_COLORS

_COLORS = len(CLUSTER_COLORS)
_SHAPES = (("circle", "●"), ("triangle", "▲"), ("square", "■"))  # for Bokeh, and as text
_DISTINCT = _COLORS * len(_SHAPES)


def _style(rank: int) -> dict[str, str]:
    rounds, color = divmod(rank, _COLORS)
    shape = _SHAPES[(rounds + color) % len(_SHAPES)] if rank < _DISTINCT else ("diamond", "◆")
    return {"color": CLUSTER_COLORS[color], "shape": shape[0], "swatch": shape[1]}


STYLES = [_style(rank) for rank in range(_DISTINCT + _COLORS)]


def style_numbers(ranks: Any) -> np.ndarray:
    """Positions in `STYLES`. The smallest clusters share the last few."""
    return np.where(ranks < _DISTINCT, ranks, _DISTINCT + ranks % _COLORS)
