"""The figures of the compared methods, from results whose answers are known."""

import io

import numpy as np
import pytest
from figure_checks import HOSTILE, TURKISH, blobs, checked, legend_of, prepared
from PIL import Image
from scipy.cluster import hierarchy

from densweep.methods.shared.method import by_first_row
from densweep.report.figures.cluster_marks import draw_bars
from densweep.report.figures.compared import Compared
from densweep.report.figures.methods import method_figure
from densweep.report.figures.style import new_figure, rendered
from densweep.report.palette import BLUE, ORANGE
from densweep.study.comparing.results import Result
from densweep.study.layout import METHOD_FIGURES


def result(method, labels, parameters=None, rows=None, **details):
    rows = np.arange(len(labels)) if rows is None else rows
    return Result(method, method.upper(), "density", "", None, parameters, rows, labels, details)


def skipped(method):
    nothing = np.arange(0)
    return result(method, nothing)._replace(skipped="it needs numeric columns")


def drawn(name, values, labels, *results, names=None):
    everyone = {each.method: each for each in [result("dbscan", labels), *results]}
    figure = method_figure(name, Compared(everyone, *prepared(values, names)))
    return figure, checked(figure)


def test_partitions_share_their_rows_and_limits_and_follow_dbscans_colours():
    values, labels = blobs(2, 2)
    seen = np.arange(0, 600, 3)
    swapped = result("zeta", 1 - np.maximum(labels[seen], 0), rows=seen)
    others = [result(f"method {at}", blobs(at * 16, 2)[1]) for at in range(13)]
    figure, words = drawn(
        "partitions", values, labels, swapped, skipped("rock"), *others, names=[TURKISH, HOSTILE]
    )
    assert len(figure.axes) == 15
    assert "A random 200 of the 600 rows" in words
    assert "methods.csv: ROCK" in words
    assert len({(axes.get_xlim(), axes.get_ylim()) for axes in figure.axes}) == 1
    assert {sum(len(line.get_xdata()) for line in axes.lines) for axes in figure.axes} == {200}
    for axes in figure.axes[0], figure.axes[-1]:
        first = {line.get_color(): line.get_xydata()[0] for line in axes.lines}
        np.testing.assert_allclose([first[BLUE], first[ORANGE]], values[[0, 3]])


def test_dbscan_alone_is_a_partition():
    assert "3 clusters, 3% noise" in drawn("partitions", *blobs(3, 1))[1]


@pytest.mark.parametrize("name", list(METHOD_FIGURES))
def test_a_skipped_method_says_why(name):
    results = map(skipped, METHOD_FIGURES[name])
    assert "was skipped: it needs numeric columns." in drawn(name, *blobs(2, 2), *results)[1]


@pytest.mark.parametrize(("k", "rows"), [(1, 600), (4, 600), (200, 600), (2, 2)])
def test_a_trees_branches_hold_every_row_and_the_cut_crosses_k_of_them(k, rows):
    values, labels = blobs(4, 3)
    tree = hierarchy.linkage(values[:rows], "average")
    cut = by_first_row(hierarchy.fcluster(tree, k, "maxclust"))
    agnes = result("agnes", cut, {"k": k, "linkage": "average"}, tree=tree)
    figure, words = drawn("dendrograms", values, labels, agnes, skipped("diana"))
    axes = figure.axes[0]
    assert "DIANA was skipped" in words
    assert axes.get_ylabel() == "distance (standard deviations)"
    assert sum(int(text.get_text()) for text in axes.get_xticklabels()) == rows
    assert len(axes.get_xticks()) <= 48
    cuts = [line.get_ydata()[0] for line in axes.lines if line.get_label() == "the cut"]
    assert [1 + (tree[:, 2] > height).sum() for height in cuts] == [k] * (k > 1)


@pytest.mark.parametrize(
    ("clusters", "cut", "legend"),
    [
        (0, {"xi": 0.05}, ["noise: 5,000"]),
        (2, {"eps": 1.5}, ["0: 2,490", "1: 2,490", "noise: 20", "eps 1.5"]),
        (200, {"xi": 0.05}, ["colours repeat", "noise: 20"]),
    ],
)
def test_reachability_keeps_a_single_peak_among_many_rows(clusters, cut, legend):
    values, labels = blobs(clusters, 2, rows=5000)
    reach = np.full(5000, 1.0 if clusters else np.inf)
    reach[[0, 2501]] = np.inf, 2
    order = np.argsort(labels, kind="stable")
    optics = result("optics", labels, {"min_pts": 5} | cut, ordering=order, reachability=reach)
    (axes,) = drawn("reachability", values, labels, optics)[0].axes
    assert legend_of(axes) == legend
    assert axes.get_ylabel() == "reachability (standard deviations)"
    heights = np.concatenate([each.get_paths()[0].vertices[:, 1] for each in axes.collections])
    assert heights.max() == axes.get_ylim()[1]
    assert (2 in heights) == (clusters > 0)


def test_a_bar_thinner_than_a_pixel_still_shows():
    figure, ((axes, _),) = new_figure("Title", [], 2, (1, 2))
    heights = np.zeros(1200)
    heights[50::101] = 1
    draw_bars(axes, heights, np.zeros(1200, int))
    pixels = np.asarray(Image.open(io.BytesIO(rendered(figure, ["png"])["png"])).convert("RGB"))
    red, _, blue = pixels[-int(axes.transData.transform((0, 0.5))[1])].T.astype(int)
    assert np.count_nonzero(np.diff(blue - red > 10)) == 2 * heights.sum()


@pytest.mark.parametrize(("clusters", "columns"), [(0, 400), (2, 1), (3, 2), (200, 2)])
def test_density_stars_the_attractors_where_they_are(clusters, columns):
    values, labels = blobs(clusters, columns)
    denclue = result(
        "denclue",
        labels,
        {"bandwidth": 0.3, "threshold": 2.5},
        density=np.linspace(1, 9, 600),
        attractors=prepared(values)[0][: clusters + 1],
        attractor_density=np.linspace(12, 2, clusters + 1),
        attractor_of=labels % (clusters + 1),
    )
    figure, words = drawn("density", values, labels, denclue)
    assert "threshold 2.5" in words
    (stars,) = [line for line in figure.axes[0].lines if line.get_marker() == "*"]
    np.testing.assert_allclose(stars.get_xdata(), values[: min(clusters, 20), 0])


def clique(values, positions):
    """One cluster: the unit that the first row is in. A smaller one lies in the last column."""
    table = prepared(values)[0]
    edges = np.linspace(table.min(axis=0), table.max(axis=0), 5, axis=1)
    cells = (table[:, :, None] >= edges[:, 1:-1]).sum(axis=2)
    labels = (cells[:, positions] == cells[0, positions]).all(axis=1) - 1
    found = [
        {"positions": [values.shape[1] - 1], "units": [[0]], "label": -1},
        {"positions": positions, "units": [cells[0, positions].tolist()], "label": 0},
    ]
    parameters = {"intervals": 4, "density": 0.1}
    return result("clique", labels, parameters, subspaces=found, edges=edges, cells=cells)


@pytest.mark.parametrize(("positions", "panels"), [([1, 2], 1), ([1, 2, 7], 3), ([1, 2, 3, 4], 2)])
def test_dense_units_lie_on_their_own_columns_in_original_units(positions, panels):
    values, labels = blobs(3, 30)
    names = [f"{TURKISH} #{at}" for at in range(30)]
    figure, words = drawn("dense_units", values, labels, clique(values, positions), names=names)
    assert f"in {len(positions)} of 30 columns" in words
    assert all(f"#{at}" in words for at in positions)
    assert len(figure.axes) == panels
    (unit,) = figure.axes[0].collections[0].get_paths()
    assert unit.contains_point(values[0, [1, 2]])


def test_dense_units_of_one_column_are_a_histogram():
    values, labels = blobs(3, 2)
    (axes,) = drawn("dense_units", values, labels, clique(values, [0]))[0].axes
    assert [bar.get_height() for bar in axes.patches] == np.histogram(values[:, 0], 4)[0].tolist()


def test_no_dense_units_are_said_to_be_none():
    none = result("clique", np.full(600, -1), {"intervals": 4, "density": 0.9}, subspaces=[])
    assert "No unit is dense" in drawn("dense_units", *blobs(3, 2), none)[1]


@pytest.mark.parametrize(
    ("costs", "agreements", "expected"),
    [
        ([5e6, 4e6, 4e6], [-0.1, 1, 1], ["2 of 3 starts", "+25%"]),
        ([0], [1], ["1 of 1 start"]),
        (np.linspace(1, 2, 100), np.linspace(1, 0, 100) ** 2, ["1 of 100 starts"]),
    ],
)
def test_the_starts_that_end_at_the_best_clusters_are_counted(costs, agreements, expected):
    values, labels = blobs(3, 2)
    details = {"start_costs": np.array(costs), "start_agreements": np.array(agreements)}
    words = drawn("kmeans_starts", values, labels, result("kmeans", labels, {"k": 3}, **details))[1]
    assert all(each in words for each in [*expected, "standard deviations, squared"])
