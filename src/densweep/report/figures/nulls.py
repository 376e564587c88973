"""Figures of an observed value against what chance gives."""

from typing import Any

from matplotlib.figure import Figure

from densweep.report.figures.style import new_figure, own_style, space_ticks, write_instead
from densweep.report.palette import BLUE, RED
from densweep.report.wording import p_value
from densweep.study.results import TestResult


@own_style()
def tests_figure(separation: TestResult, dependence: TestResult) -> Figure:
    notes = ["The further right the data lie from the bars, the less chance explains them."]
    figure, (panels,) = new_figure("The data against chance", notes, 3.4, (1, 2))
    tests = [
        (separation, "Separation", "single lumps", "clearest valley"),
        (dependence, "Dependence", "shuffled tables", "largest departure of any count"),
    ]
    for axes, (test, name, nulls, statistic) in zip(panels, tests, strict=True):
        if test["statistic"] is None:
            axes.set_title(f"{name}: not tested")
            write_instead(axes, str(test["reason"]))
            continue
        axes.set_title(f"{name}: {p_value(test)}")
        drawn = f"{test['replicates']:,} {nulls}"
        if test is separation and not any([test["statistic"], *test["null"]]):
            write_instead(axes, f"No valley is deeper than chance, in the data or in the {drawn}.")
            continue
        against_null(axes, test["null"], test["statistic"], drawn, "the data")
        axes.set(xlabel=f"{statistic} (standard deviations)", ylabel=nulls)
    return figure


def against_null(axes: Any, null: list[float], observed: float, null_name: str, name: str) -> None:
    low, high = min(*null, observed), max(*null, observed)
    margin = max((high - low) / 50, abs(high) * 1e-6) or 0.5
    axes.hist(
        null,
        bins=50,
        range=(low - margin, high + margin),
        color=BLUE,
        histtype="stepfilled",
        label=null_name,
    )
    axes.axvline(observed, color=RED, lw=2, ymax=0.8, label=name)
    axes.set_ylim(top=axes.get_ylim()[1] * 1.25)
    axes.yaxis.get_major_locator().set_params(integer=True)
    space_ticks(axes, 4)
    axes.legend(loc="upper center", ncols=2, columnspacing=1.2, handlelength=1.4)
