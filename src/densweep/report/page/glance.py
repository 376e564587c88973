"""What a notebook shows of a study: its headline, its picture and its clusters."""

import base64

import pandas as pd
from markupsafe import Markup

from densweep.report import wording
from densweep.report.terminal import terminal_lines
from densweep.study.results import Summary

_MOST_CLUSTERS = 12
# Jupyter would take what stands between two dollar signs for a formula.
_FRAME = Markup(
    '<div class="tex2jax_ignore mathjax_ignore">{lines}'
    '<img alt="The rows, coloured by cluster" style="max-width: min(100%, 760px)" '
    'src="data:image/png;base64,{picture}">{clusters}</div>'
)


def render_glance(summary: Summary, picture: bytes, clusters: pd.DataFrame) -> str:
    headline, *others = terminal_lines(summary)
    lines = Markup("<p><strong>{}</strong></p>").format(headline)
    lines += Markup().join(Markup("<p>{}</p>").format(line) for line in others)
    return str(
        _FRAME.format(
            lines=lines, picture=base64.b64encode(picture).decode(), clusters=_table(clusters)
        )
    )


def _table(clusters: pd.DataFrame) -> Markup:
    if clusters.empty:
        return Markup()
    largest = clusters.nlargest(_MOST_CLUSTERS, "size").loc[:, :"rule"]
    html = largest.to_html(index=False, na_rep="", border=0, formatters={"share": wording.percent})
    if len(clusters) > len(largest):
        html += f"<p>These are the {len(largest)} largest of {len(clusters):,}.</p>"
    return Markup(html)
