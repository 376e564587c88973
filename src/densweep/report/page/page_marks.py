"""The colour and shape of each cluster in the page. They are those of the static figures."""

from densweep.report.palette import CLUSTER_COLORS, DISTINCT_LOOKS, color_and_shape

_SWATCHES = {"circle": "●", "triangle": "▲", "square": "■", "diamond": "◆"}
# By `look_numbers`. The shapes' names are Bokeh's.
STYLES = [
    {"color": color, "shape": shape, "swatch": _SWATCHES[shape]}
    for color, shape in map(color_and_shape, range(DISTINCT_LOOKS + len(CLUSTER_COLORS)))
]
