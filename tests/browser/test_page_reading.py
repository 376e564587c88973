"""The page as a document: what it shows, what it holds back, and where it fits."""

import json
import shutil

import pytest
from running import snakemake, summary
from studies import LEVELS, MARKUP, MATHS, NAMES

SPILL = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.mark.parametrize("name", NAMES)
def test_nothing_spills_sideways_on_a_phone_or_a_desktop(report, name):
    page = report(name, width=320)
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    for width in 320, 768, 1440:
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        page.evaluate("sweepExplorer.ready")
        assert page.evaluate(SPILL) == 0
        holders = page.locator(".plot").evaluate_all(
            "(all) => all.map((el) => [el.childElementCount, el.scrollWidth - el.clientWidth])"
        )
        assert holders == [[1, 0]] * (1 if name == "matrix" else 2)


def test_the_first_screen_has_the_answer(report, results):
    page, found = report("shops"), summary(results / "shops")
    assert page.inner_text("h1") == "The rows fall into separate groups."
    assert "eps {eps}, MinPts {min_pts}".format(**found["recommended"]) in page.inner_text(
        ".chosen"
    )
    assert page.locator(".warning").count() == len(found["warnings"]) > 0
    picture = page.locator("#figure-answer img").bounding_box()
    assert picture["y"] + 0.8 * picture["height"] < 800


def test_names_and_values_stay_text(report):
    page = report("shops")
    assert page.locator("#marked").count() == 0
    assert MARKUP in page.inner_text("#clusters")
    assert MATHS in page.inner_text("#data")
    assert MARKUP in page.locator("#x-axis option").all_inner_texts()


def test_identifiers_and_free_text_are_left_out_unless_asked_for(results):
    pages = {name: (results / name / "report.html").read_text(encoding="utf-8") for name in NAMES}
    assert [name for name, page in pages.items() if "shop 17" in page] == ["shops"]
    assert [name for name, page in pages.items() if "private remark" in page] == []
    assert "private person" not in pages["matrix"]


def test_the_policy_allows_no_address(report):
    meta = report("shops").locator("meta[http-equiv=Content-Security-Policy]")
    rules = dict(rule.split(maxsplit=1) for rule in meta.get_attribute("content").split("; "))
    assert rules["default-src"] == "'none'"
    sources = {word for allowed in rules.values() for word in allowed.split()}
    assert {each for each in sources if not each.startswith("'sha256-")} == {
        "'none'",
        "'unsafe-inline'",
        "data:",
    }
    assert "unsafe" not in rules["script-src"]


def test_the_methods_are_listed_and_a_skipped_one_has_a_reason_but_no_figure(report):
    assert report("shops").locator(".scores strong").all_inner_texts() == ["DBSCAN", "PAM"]
    page = report("mixed")
    assert "k-means (needs numeric columns" in page.inner_text(".skipped")
    assert page.locator("#figure-partitions").count() == 1
    assert page.locator("#figure-kmeans_starts").count() == 0


def test_without_javascript_the_findings_and_the_maps_remain(report):
    page = report("shops", java_script_enabled=False)
    for part in "h1", "#figure-answer", ".heat", "#relabel", ".cluster", "#figure-tests":
        assert page.locator(part).first.is_visible()
    assert not page.locator("#x-axis").is_visible()


def test_the_page_is_the_same_bytes_in_another_folder(results, tmp_path):
    moved = shutil.copytree(results.parent, tmp_path / "moved")
    for name in "report.html", "steps/explorer.json":
        (moved / "results/shops" / name).unlink()
    config = json.loads((moved / "study.json").read_text())
    snakemake(moved, config, "results/shops/report.html")
    page = "shops/report.html"
    assert (moved / "results" / page).read_bytes() == (results / page).read_bytes()


def test_a_misspelt_column_to_show_is_named(results, tmp_path):
    moved = shutil.copytree(results.parent, tmp_path / "moved")
    config = json.loads((moved / "study.json").read_text())
    config["tables"]["shops"]["show"] = ["shop idd"]
    failed = snakemake(moved, config, "results/shops/steps/explorer.json", check=False)
    assert "`show`: there is no column 'shop idd'" in failed.stderr


def test_a_typical_category_is_shown_as_the_table_has_it(report):
    cells = report("mixed").locator("[aria-labelledby=typical] td").all_inner_texts()
    assert LEVELS["mall"] in cells
