"""Each figure of the compared methods, by its name."""

from matplotlib.figure import Figure

from densweep.report.compared import Compared
from densweep.report.dendrogram_figure import dendrograms_figure
from densweep.report.dense_units_figure import dense_units_figure
from densweep.report.density_figures import density_figure, reachability_figure
from densweep.report.partitions_figure import partitions_figure
from densweep.report.starts_figure import kmeans_starts_figure
from densweep.report.style import new_figure, write_instead
from densweep.study.layout import METHOD_FIGURES

_FIGURES = {
    "partitions": partitions_figure,
    "dendrograms": dendrograms_figure,
    "reachability": reachability_figure,
    "density": density_figure,
    "dense_units": dense_units_figure,
    "kmeans_starts": kmeans_starts_figure,
}


def method_figure(name: str, compared: Compared) -> Figure:
    """If all of its methods were skipped, the figure says why."""
    methods = compared.results if name == "partitions" else METHOD_FIGURES[name]
    results = [result for result in compared.results.values() if result.method in methods]
    if not all(result.skipped for result in results):
        return _FIGURES[name](compared)
    title = " and ".join(result.title for result in results[:2])
    figure, ((axes,),) = new_figure(f"{title}: nothing to draw", [], 1.3)
    write_instead(axes, " ".join(result.excuse for result in results))
    return figure
