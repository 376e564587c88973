"""Each figure of the compared methods, by its name."""

from matplotlib.figure import Figure

from densweep.report.figures.compared import Compared
from densweep.report.figures.dendrograms import dendrograms_figure
from densweep.report.figures.dense_units import dense_units_figure
from densweep.report.figures.density import density_figure, reachability_figure
from densweep.report.figures.partitions import partitions_figure
from densweep.report.figures.starts import kmeans_starts_figure
from densweep.report.figures.style import new_figure, own_style, write_instead
from densweep.study.layout import METHOD_FIGURES

_FIGURES = {
    "partitions": partitions_figure,
    "dendrograms": dendrograms_figure,
    "reachability": reachability_figure,
    "density": density_figure,
    "dense_units": dense_units_figure,
    "kmeans_starts": kmeans_starts_figure,
}


@own_style()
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
