"""The figures of the sweep and of the tests."""

import subprocess
import sys
from itertools import product
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from figure_checks import HOSTILE, TURKISH, blobs, checked, legend_of, prepared
from matplotlib.cm import ScalarMappable
from PIL import Image
from running import ROOT

from densweep.report.figures import nulls
from densweep.report.figures.cluster_marks import look
from densweep.report.figures.clusters import clusters_figure, rings_figure
from densweep.report.figures.distances import baseline_figure, k_distance_figure
from densweep.report.figures.panel import freeze
from densweep.report.figures.style import new_figure, own_style, rendered, shortened, warm_up
from densweep.report.figures.sweep import sweep_figure
from densweep.report.palette import ranks_by_size, ranks_like
from densweep.report.view import view_of
from densweep.report.wording import whole_percent
from densweep.stats.significance.baseline import random_marking
from densweep.study.layout import METHOD_FIGURES, figure_names

CELL, UNIT = {"eps": 0.5, "min_pts": 5}, "interquartile ranges"


def clusters_of(values, labels, variants=2, **options):
    table, coding, preparation = prepared(values, **options)
    view = view_of([table] * variants, coding, preparation)
    return clusters_figure(view, [labels] * variants, CELL)


@pytest.mark.parametrize(
    ("clusters", "columns", "last_entries"),
    [
        (0, 400, ["noise: 600"]),
        (1, 1, ["0: 580", "noise: 20"]),
        (200, 3, ["9: 3", "and 190 more", "noise: 20"]),
    ],
)
def test_the_legend_counts_every_cluster_in_a_few_lines(clusters, columns, last_entries):
    figure = clusters_of(*blobs(clusters, columns))
    checked(figure)
    legend = legend_of(figure.axes[0])
    assert legend[-3:] == last_entries
    assert len(legend) <= 12
    assert sum(len(line.get_xdata()) for line in figure.axes[0].lines) == 600


def test_names_stay_text_and_the_same_figure_is_the_same_bytes(tmp_path):
    values, labels = blobs(3, 2)
    saved = []
    for folder in tmp_path / "first", tmp_path / "second":
        folder.mkdir()
        figure = clusters_of(values * [1, 1e-6] + [1e9, 0], labels, names=[TURKISH, HOSTILE])
        checked(figure, [folder / "it.png", folder / "it.svg"])
        saved.append([(folder / name).read_bytes() for name in ("it.png", "it.svg")])
    assert saved[0] == saved[1]
    assert np.ptp(figure.axes[0].get_ylim()) < 1e-4
    words = "".join(ElementTree.fromstring(saved[0][1]).itertext())
    assert TURKISH[:14] in words
    assert "($ / m³)" in words
    assert "価格 $\\frac{x$" in words
    assert "<b>&" in words


def test_a_users_settings_neither_change_our_bytes_nor_are_changed():
    plain = rendered(clusters_of(*blobs(3, 2)), ["png", "svg"])
    personal = {"text.usetex": True, "font.size": 20, "savefig.bbox": "tight", "axes.grid": True}
    with mpl.rc_context(personal):
        before = mpl.rcParams.copy()
        assert rendered(clusters_of(*blobs(3, 2)), ["svg", "png"]) == plain
        assert mpl.rcParams.copy() == before


def ruled(limits, is_frozen):
    """The pixels of a panel in a fixed place, with a colour bar."""
    figure, ((axes,),) = new_figure("Title", [], 3)
    figure.set_layout_engine(None)
    figure.subplots_adjust(left=0.2, bottom=0.2)
    axes.set(xlim=limits, ylim=limits)
    axes.tick_params("x", rotation=90, labelsize=7)
    figure.colorbar(ScalarMappable(), ax=axes)
    if is_frozen:
        freeze(figure)
    figure.canvas.draw()
    return np.array(figure.canvas.buffer_rgba())


@pytest.mark.parametrize("limits", [(0, 0.3), (7, -2), (0, 1e20)])
def test_frozen_ticks_look_like_matplotlibs_own(limits):
    with own_style():
        np.testing.assert_array_equal(ruled(limits, True), ruled(limits, False))


def test_neither_warming_up_nor_an_earlier_format_changes_the_bytes():
    both = rendered(clusters_of(*blobs(3, 2)), ["png", "svg"])
    warm_up()
    figure = clusters_of(*blobs(3, 2))
    assert rendered(figure, ["svg"]) | rendered(figure, ["png"]) == both


def test_a_large_table_is_sampled_into_a_small_file_on_white(tmp_path):
    words = checked(clusters_of(*blobs(5, 6, rows=50_000)), [tmp_path / "it.png"])
    assert "A random 20,000 of the 50,000 rows" in words
    assert (tmp_path / "it.png").stat().st_size < 150_000
    with Image.open(tmp_path / "it.png") as image:
        assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(("variants", "extent"), [(1, [0.02, 0.001]), (2, [0.001, 0.02])])
def test_a_kilometre_is_as_long_northwards_as_eastwards(variants, extent):
    values, labels = blobs(3, 2)
    places = values * extent + [60, 10]
    figure = clusters_of(places, labels, variants, metric="geographic", is_scaled=False)
    assert "latitude (degrees)" in checked(figure)
    east, north = np.diff(figure.axes[0].transData.transform([[10, 60], [12, 61]]), axis=0)[0]
    assert east == pytest.approx(north, rel=0.03)


@pytest.mark.parametrize(("label", "is_shown"), [(-1, False), (3, True)])
def test_a_far_row_is_left_out_only_if_it_is_noise_and_the_figure_says_so(label, is_shown):
    values, labels = blobs(3, 2)
    values[-1], labels[-1] = 5000, label
    figure = clusters_of(values, labels, variants=1)
    assert ("Too far out to show: 1 row." not in checked(figure)) == is_shown
    assert (figure.axes[0].get_xlim()[1] > 5000) == is_shown


def test_equal_rows_have_a_figure():
    assert "1 cluster and 0 noise rows" in checked(clusters_of(np.ones((9, 2)), np.zeros(9, int)))


def test_the_rings_name_the_better_method_by_each_criterion():
    values, labels = blobs(2, 2)
    scores = {
        "kmeans": {"distance_to_means": 1, "longest_link": 4},
        "dbscan": {"distance_to_means": 2, "longest_link": 3},
    }
    rings = {"points": values, "labels": dict.fromkeys(scores, labels), "setting": CELL}
    words = checked(rings_figure(rings | {"scores": scores}))
    assert "1.00 (better) longest link: 4.00" in words
    assert "2.00 longest link: 3.00 (better)" in words


@pytest.mark.parametrize(("across", "down", "scales"), [(1, 1, 0), (8, 3, 0), (40, 20, 2)])
def test_a_sweep_has_numbers_in_its_cells_or_else_a_scale(across, down, scales):
    eps = [round(0.00125 * (at + 1), 5) for at in range(across)]
    sweep = [
        {"variant": variant, "eps": each, "min_pts": min_pts}
        | {"clusters": 300 * at // down, "noise": 1 + at, "core": 999, "border": 0}
        for variant in ("real", "shuffled")
        for at, (each, min_pts) in enumerate(product(eps, range(5, 5 + down)))
    ]
    figure = sweep_figure(sweep, {"eps": eps[0], "min_pts": 5}, UNIT)
    assert f"eps ({UNIT})" in checked(figure)
    assert len(figure.axes) == 4 + scales
    assert len(figure.axes[0].texts) == (0 if scales else across * down)


def test_the_k_distance_curve_counts_the_core_rows_or_says_why_there_are_none():
    words = checked(k_distance_figure([np.linspace(0, 2, 400)] * 2, CELL, UNIT))
    assert "real: 25% of the rows are core" in words
    assert f"k-distance ({UNIT})" in words
    assert "fewer rows than" in checked(k_distance_figure([np.full(3, np.inf)], CELL, UNIT))


@pytest.mark.parametrize(
    ("distances", "noise_rows", "expected"),
    [
        (np.linspace(1e6, 1.1e6, 50), 9, f"mean isolation ({UNIT})"),
        (np.zeros(50), 0, "No row is noise"),
        (np.full(4, np.inf), 4, "too few rows"),
    ],
)
def test_the_baseline_draws_what_there_is(distances, noise_rows, expected):
    baseline = random_marking(distances, np.arange(len(distances)) < noise_rows, seed=0)
    assert expected in checked(baseline_figure(baseline, UNIT))


def test_a_test_that_did_not_run_says_why():
    ran = {"p_value": 0.01, "replicates": 99, "statistic": 9, "null": np.linspace(0, 3, 99)}
    words = checked(nulls.tests_figure(ran, {"statistic": None, "reason": "one column"}))
    assert "Separation: p = 0.01" in words
    assert "one column" in words


def test_clusters_keep_the_rank_of_what_they_overlap_most():
    labels = np.array([0, 1, 1, 1, 2, 2, -1])
    assert ranks_by_size(labels).tolist() == [2, 0, 1]
    assert ranks_like(labels, np.array([1, 1, 1, 0, -1, -1, 0])).tolist() == [2, 1, 0]


def test_listed_clusters_never_share_a_look():
    looks = [(look(rank)["color"], look(rank)["marker"]) for rank in range(-1, 200)]
    assert all(looks.count(each) == 1 for each in looks[:19])


def test_long_names_keep_the_ends_that_tell_them_apart():
    assert shortened("short") == "short"
    assert shortened(f"{TURKISH} 2023").endswith("2023")
    assert shortened(f"{TURKISH} 2023").startswith("Müşteri")


def test_a_share_rounds_to_neither_none_nor_all():
    shares = 0, 0.005, 0.5, 0.995, 1
    assert list(map(whole_percent, shares)) == ["0%", "<1%", "50%", ">99%", "100%"]


def test_every_figure_has_a_caption():
    names = figure_names(True, True, [each[0] for each in METHOD_FIGURES.values()])
    captions = {path.stem for path in (ROOT / "workflow/report").glob("*_figure.rst")}
    assert captions == {f"{name}_figure" for name in names}


def test_importing_the_figures_changes_no_setting_and_loads_no_backend_or_compiler():
    code = """
import sys, matplotlib as mpl
mpl.rcParams.update({"font.size": 20, "backend": "pdf"})
before = mpl.rcParams.copy()
import densweep.report.figures.methods, densweep.report.figures.clusters
assert mpl.rcParams == before
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    heavy = {"matplotlib", "matplotlib.pyplot", "numba", "sklearn"}
    assert heavy & set(loaded.split()) == {"matplotlib"}


def test_a_map_across_the_date_line_has_only_real_coordinates_on_its_axes():
    places = np.array([[70.0, 100.0], [60.0, 170.0], [50.0, -70.0]])
    figure = clusters_of(places, np.zeros(3, int), metric="geographic", is_scaled=False)
    checked(figure)
    east, north = (
        [float(tick.get_text().replace("\N{MINUS SIGN}", "-") or 0) for tick in ticks]
        for ticks in (figure.axes[0].get_xticklabels(), figure.axes[0].get_yticklabels())
    )
    assert -180 <= min(east) < 0 < max(east) <= 180
    assert figure.axes[0].get_ylim()[1] > 90 >= max(north)
