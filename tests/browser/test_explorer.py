"""The sweep explorer, used as a reader would."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from studies import LEVELS, MARKUP, MATHS, NAMES, PLACES, SHOPS

from densweep.report.palette import CLUSTER_COLORS, ranks_by_size

COUNTS = ["clusters", "core", "border", "noise"]


def button(page, eps, min_pts, variant="real"):
    cell = f'[data-eps="{eps}"][data-min-pts="{min_pts}"]'
    return page.locator(f"[data-variant={variant}] .heat {cell}")


def drawn(page, variant=0):
    """The points that the plot holds, in the order of their rows."""
    layers = page.evaluate(
        """(variant) => Object.entries(sweepExplorer.scatters[variant].layers)
            .map(([role, layer]) => ({ role, ...layer.data_source.data }))""",
        variant,
    )
    return pd.concat(pd.DataFrame(each) for each in layers if each["row"]).sort_values("row")


def pick_axes(page, across, up):
    page.select_option("#x-axis", label=across)
    page.select_option("#y-axis", label=up)
    page.evaluate("sweepExplorer.ready")


@pytest.mark.parametrize("name", NAMES)
def test_every_cell_shows_the_counts_of_the_sweep_table(report, results, name):
    page, sweep = report(name), pd.read_csv(results / name / "sweep.csv")
    assert page.locator(".heat button").count() == len(sweep)
    for cell in sweep.itertuples():
        chosen = button(page, cell.eps, cell.min_pts, cell.variant)
        chosen.click()
        assert chosen.locator("span").inner_text() == f"{cell.clusters:,}"
        told = page.locator(f"[data-variant={cell.variant}] [data-count]").all_inner_texts()
        assert told == [f"{getattr(cell, key):,}" for key in COUNTS]
        roles = drawn(page, int(cell.variant == "shuffled"))["role"].tolist()
        assert list(map(roles.count, COUNTS[1:])) == [cell.core, cell.border, cell.noise]


def test_each_cell_stands_against_its_band(report, results):
    page = report("shops")
    for band in pd.read_csv(results / "shops/dependence.csv").itertuples():
        button(page, band.eps, band.min_pts).click()
        said = page.locator("#bands p").all_inner_texts()[1]
        assert said.startswith(f"{band.noise_observed} noise row")
        assert ("below" in said) == (band.noise_observed < band.noise_low)
    assert "replicates is 0" in report("places").inner_text("#band-note")


def test_the_keyboard_reaches_and_chooses_cells(report):
    page = report("shops")
    button(page, 0.08, 12).click()
    for key, setting in [
        ("ArrowUp", "eps 0.08, MinPts 12"),
        ("ArrowRight", "eps 0.3, MinPts 12"),
        ("ArrowDown", "eps 0.3, MinPts 4"),
        ("End", "eps 1.6, MinPts 4"),
        ("Tab", "eps 1.6, MinPts 4"),
    ]:
        page.keyboard.press(key)
        assert page.inner_text("#chosen-title") == setting
    assert page.locator(".heat [tabindex='0'][aria-pressed=true]").count() == 2
    assert page.locator(".heat [tabindex='0']").count() == 2
    page.focus("#y-axis")
    page.keyboard.press("Tab")
    assert page.locator(":focus").get_attribute("aria-label").startswith("eps 1.6, MinPts 4: ")


def test_clusters_keep_the_colours_of_the_figure(report, results):
    page = report("shops")
    labels = pd.read_csv(results / "shops/labels.csv")["cluster"].dropna().astype(int).to_numpy()
    at_first, is_clustered = drawn(page)["color"].to_numpy(), labels >= 0
    expected = np.take(CLUSTER_COLORS, ranks_by_size(labels)[labels[is_clustered]])
    assert_array_equal(at_first[is_clustered], expected)
    button(page, 0.08, 12).click()
    cores = drawn(page).query("role == 'core'")
    largest = cores.groupby(labels[cores["row"]])["color"].agg(lambda colors: colors.mode()[0])
    assert largest.tolist() == np.take(CLUSTER_COLORS, ranks_by_size(labels)).tolist()


def test_a_focus_outside_the_grid_can_be_left_and_found_again(report):
    page = report("mixed")
    assert page.inner_text("#chosen-title") == "eps 0.2, MinPts 3"
    button(page, 0.005, 6).click()
    assert page.inner_text("#chosen-title") == "eps 0.005, MinPts 6"
    page.click(".jump")
    assert page.inner_text("#chosen-standing") == "used for labels.csv"


def test_columns_are_drawn_in_their_own_units_and_a_point_tells_its_row(report):
    page = report("shops")
    pick_axes(page, MATHS[:79] + "…", MARKUP)
    assert_allclose(drawn(page)[["x", "y"]], SHOPS[[MATHS, MARKUP]].dropna())
    row = SHOPS[MARKUP].idxmax()
    page.locator(".plot").first.scroll_into_view_if_needed()
    place = page.evaluate(
        """([x, y]) => {
            const { frame, el } = Bokeh.index.find_one(sweepExplorer.scatters[0].plot);
            const { left, top } = el.getBoundingClientRect();
            return [left + frame.x_scale.compute(x), top + frame.y_scale.compute(y)];
        }""",
        SHOPS.loc[row, [MATHS, MARKUP]].tolist(),
    )
    page.mouse.move(*place, steps=2)
    told = page.locator(".row-tip").inner_text()
    assert told.startswith(f"Row {row + 1}: ")
    assert f"shop id: {SHOPS['shop id'][row]}" in told
    assert f"{MARKUP}: {SHOPS[MARKUP][row]}" in told
    assert page.locator("#marked").count() == 0


def test_the_lesson_draws_the_column_that_it_blames(report):
    page = report("lesson")
    page.click("[data-up]")
    page.evaluate("sweepExplorer.ready")
    assert set(drawn(page)["y"]) == {1, 2, 3}


def test_names_and_categories_reach_the_plot_as_plain_text(report):
    page = report("mixed")
    pick_axes(page, "kind", MARKUP)
    texts = page.evaluate("""() => {
        const { below: [across], left: [up] } = sweepExplorer.scatters[0].plot;
        return [up.axis_label, ...across.major_label_overrides.values()]
            .map((label) => label instanceof Bokeh.PlainText && label.text);
    }""")
    assert texts == [
        MARKUP,
        *(level[:13] + "…" * (len(level) > 14) for level in sorted(LEVELS.values())),
    ]
    assert page.locator("#marked").count() == 0


@pytest.mark.parametrize("width", [375, 1280])
def test_a_map_has_the_aspect_of_its_latitude(report, width):
    page = report("places", width)
    east, north = page.evaluate("""() => {
        const { x_scale, y_scale } = Bokeh.index.find_one(sweepExplorer.scatters[0].plot).frame;
        return [x_scale, y_scale].map((scale) => Math.abs(scale.compute(1) - scale.compute(0)));
    }""")
    assert east / north == pytest.approx(np.cos(np.radians(61)), rel=0.02)


def test_a_map_across_the_date_line_names_its_longitudes_as_the_table_does(report):
    ticks, told = report("places").evaluate("""() => {
        const { formatter } = sweepExplorer.scatters[0].plot.below[0];
        const tip = sweepExplorer.describe(30, 0, sweepExplorer.data.axes);
        return [formatter.doFormat([178, 180, 182], {}), tip.textContent];
    }""")
    assert ticks == ["178", "180", "\N{MINUS SIGN}178"]
    assert f"longitude (degrees): {PLACES['lon'][30]:.8f}"[:-5] in told


def test_the_command_labels_the_table_at_the_chosen_cell(report, results):
    page = report("mixed")
    button(page, 0.005, 6).click()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = page.inner_text("#relabel")
    subprocess.run(
        ["sh", "-c", command], cwd=results.parent, env=os.environ | {"PATH": path}, check=True
    )
    labelled = pd.read_csv(results.parent / "relabelled/labels.csv")
    assert_array_equal(
        labelled["cluster"], np.load(results / "mixed/cells/real/eps_0.005/min_pts_6.npy")
    )
    assert labelled["role"].tolist() == drawn(page)["role"].tolist()
