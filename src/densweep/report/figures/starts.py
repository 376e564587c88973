"""How much k-means depends on its start."""

import numpy as np
from matplotlib.figure import Figure

from densweep.report import wording
from densweep.report.figures.compared import Compared
from densweep.report.figures.style import new_figure, own_style
from densweep.report.palette import BLUE, ORANGE, PALE

_SAME = 0.99  # an adjusted Rand index from which only a few border rows differ
_ROUNDING = 1e-26  # of the rows' squares: the cost of centres that lie on piles of equal rows
_MOST_ANNOTATED = 12


@own_style()
def kmeans_starts_figure(compared: Compared) -> Figure:
    result = compared.results["kmeans"]
    order = np.argsort(result.details["start_costs"], kind="stable")
    costs, agreements = (result.details[key][order] for key in ("start_costs", "start_agreements"))
    costs[costs < _ROUNDING * np.square(compared.table[result.rows]).sum()] = 0
    starts, is_same = np.arange(1, len(costs) + 1), agreements >= _SAME
    title = (
        f"k-means at k = {result.parameters['k']}: {is_same.sum():,} of "
        f"{wording.count(len(costs), 'start')} ended at or near the best clusters"
    )
    notes = [
        "k-means improves its first centres until it is stuck. The start that ends at the lowest "
        "cost is kept. An agreement of 1 means the same clusters, and 0 no more than chance.",
        compared.sample_note(result),
    ]
    figure, ((cost, agreement),) = new_figure(title, notes, 3.6, (1, 2))
    kinds = [
        (is_same, "o", BLUE, f"at or near the best (agreement of {_SAME} or more)"),
        (~is_same, "^", ORANGE, "elsewhere"),
    ]
    for axes, values in (cost, costs), (agreement, agreements):
        axes.vlines(starts, 0, values, color=PALE, lw=1)
        for chosen, shape, color, label in kinds:
            axes.plot(starts[chosen], values[chosen], shape, color=color, ms=7, label=label)
        axes.set(xlabel="starts, from the best to the worst", xlim=(0.4, len(costs) + 0.6))
        axes.locator_params(
            "x", integer=True, min_n_ticks=1, nbins=_MOST_ANNOTATED, steps=[1, 2, 5]
        )
    if len(costs) <= _MOST_ANNOTATED and costs[0] > 0:
        for start, value in np.column_stack([starts, costs])[costs > 1.0005 * costs[0]]:
            text = _excess(value / costs[0] - 1)
            cost.annotate(
                text, (start, value), (0, 7), textcoords="offset points", ha="center", size=7
            )
    cost.set(
        title="Cost: the sum of squared distances to the centres",
        ylabel=f"{compared.unit}, squared",
        ylim=(0, 1.15 * costs[-1] or 1),
    )
    agreement.set(
        title="Agreement with the best start",
        ylabel="adjusted Rand index",
        ylim=(min(agreements.min() * 1.2, 0), 1.05),
    )
    figure.legend(handles=list(cost.lines), loc="outside lower left", ncols=2)
    return figure


def _excess(share: float) -> str:
    return (
        f"+{share:.1%}" if share < 0.0995 else f"+{share:.0%}" if share < 1 else f"x{1 + share:.2g}"
    )
