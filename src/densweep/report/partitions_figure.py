"""Every method's clusters, side by side."""

from matplotlib.figure import Figure

from densweep.report.style import draw_clusters, new_figure, shortened
from densweep.report.view import View
from densweep.study.method_results import Result


def partitions_figure(view: View, results: list[Result]) -> Figure:
    columns = min(len(results), 4)
    rows = -(-len(results) // columns)
    figure, panels = new_figure(rows, columns, (10, 0.6 + 2.3 * rows), sharex=True, sharey=True)
    for axes, result in zip(panels.flat, results, strict=False):
        draw_clusters(axes, view.points[0], result.labels_of(view.rows))
        axes.set(title=result.title, aspect=view.aspect)
    for axes in panels.flat[len(results) :]:
        axes.remove()
    figure.supxlabel(shortened(view.x_label))
    figure.supylabel(shortened(view.y_label))
    return figure
