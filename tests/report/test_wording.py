"""Each claim of the page follows from the numbers, and flips when they do."""

import json

import numpy as np
import oracle
import pandas as pd
import pytest

from densweep.report import wording
from densweep.report.page import argument, findings, sweep_page
from densweep.report.terminal import terminal_lines
from densweep.stats.describing.explain import explain_clusters
from densweep.study.lesson import sweep_numbers

LESSON = json.loads((oracle.CASES / "lesson.json").read_text())
MEANS = LESSON["fifth_neighbor"] | {"random_range": [0.88, 1.05]}
BEST = {"eps": 0.3, "min_pts": 5, "clusters": 3, "noise": 4}


def text(passage):
    return " ".join([passage.title, *passage.sentences]).replace("\N{NBSP}", " ")


def result(p_value, replicates=99, reason=None):
    return {"p_value": p_value, "replicates": replicates, "rows_tested": 100, "reason": reason}


def summary(verdict="clusters", **changes):
    return {
        "verdict": verdict,
        "recommended": BEST if verdict == "clusters" else None,
        "alternatives": [],
        "labelled": None,
        "rows": {"used": 100},
        "separation": result(0.01 if verdict == "clusters" else 0.4),
        "dependence": result(0.01),
    } | changes


def sweep(real, shuffled):
    """Each is a list of (clusters, noise)."""
    return [
        {"variant": variant, "eps": at + 1.0, "min_pts": 5, "clusters": clusters, "noise": noise}
        for variant, cells in {"real": real, "shuffled": shuffled}.items()
        for at, (clusters, noise) in enumerate(cells)
    ]


def test_the_published_numbers_give_the_published_conclusions():
    assert "6 clusters, of 454, 112, 82, 23, 6 and 6 rows, and 73" in argument.opening(LESSON)[1]
    marking = text(findings.marking(MEANS, 5))
    assert "almost by definition" in marking
    assert "leads by 0.7351" in marking
    assert "their fourth neighbour" in marking
    shuffling = text(argument.shuffling(LESSON))
    assert shuffling.startswith("Shuffled rows have more noise, but they form")
    assert "at all 18 settings, and another number of clusters at 13 of the 18" in shuffling
    assert argument.rings(LESSON["rings"]).title == "Each criterion prefers the method built for it"


@pytest.mark.parametrize(
    ("sizes", "said"),
    [
        ([], "finds 0 clusters and 73"),
        ([1], "finds 1 cluster, of 1 row, and 73"),
        ([1000] + [5] * 20, "finds 21 clusters, the largest of 1,000 rows, and 73"),
    ],
)
def test_the_opening_holds_for_any_number_of_clusters(sizes, said):
    focus = LESSON["focus"] | {"sizes": sizes, "clusters": len(sizes)}
    assert said in argument.opening(LESSON | {"focus": focus})[1]


@pytest.mark.parametrize(
    ("noise", "said"),
    [
        (None, "no noise to compare"),
        (0.9, "no more isolated"),
        (1.02 + 1e-15, "no more isolated"),
        (1.03, "no more than chance"),
    ],
)
def test_noise_that_does_not_lead_is_not_said_to(noise, said):
    passage = text(findings.marking(MEANS | {"noise": noise}, 5))
    assert said in passage
    assert "by definition" not in passage


@pytest.mark.parametrize(
    ("min_pts", "place"), [(2, "nearest"), (10, "ninth"), (12, "11th"), (23, "22nd")]
)
def test_the_marking_names_the_neighbour_of_its_min_pts(min_pts, place):
    assert f"their {place} neighbour" in text(findings.marking(MEANS, min_pts))


@pytest.mark.parametrize(
    ("real", "title"),
    [
        ([(1, 4), (56, 674)], "The setting decides"),
        ([(2, 4), (2, 9)], "The number of clusters is the same"),
        ([(2, 4)], "One setting cannot"),
    ],
)
def test_the_setting_is_said_to_decide_only_if_it_does(real, title):
    assert findings.sensitivity(sweep(real, [(99, 99)] * len(real))).title.startswith(title)


@pytest.mark.parametrize(
    ("shuffled", "title", "said"),
    [
        ([(1, 30), (0, 30)], "more noise", "never form more than one"),
        ([(2, 30), (2, 20)], "only at some settings, but they form “clusters” too", "1 of the 2"),
        ([(2, 10), (3, 5)], "at no setting, and they form “clusters” too", "none of the 2"),
    ],
)
def test_the_shuffle_is_described_as_it_came_out(shuffled, title, said):
    passage = argument.shuffling(sweep_numbers(sweep([(2, 10), (2, 20)], shuffled)))
    assert passage.title.endswith(title)
    assert said in text(passage)


@pytest.mark.parametrize(
    ("means", "link", "title"),
    [
        (900, 1.6, "Both criteria prefer DBSCAN"),
        (700, 0.1, "Both criteria prefer k-means"),
        (900, 0.1, "The criteria disagree"),
        (878.711, 1.6, "The criteria do not both tell"),
    ],
)
def test_the_rings_name_the_winners_that_the_numbers_give(means, link, title):
    kmeans = {"distance_to_means": means, "longest_link": link}
    passage = argument.rings(LESSON["rings"] | {"kmeans": kmeans})
    assert passage.title.startswith(title)
    assert ("means nothing" in text(passage)) == ("disagree" in title)


@pytest.mark.parametrize(
    ("verdict", "dependence", "title"),
    [
        ("no clusters", result(0.01), "The columns are related, yet no"),
        ("clusters", result(0.05), "The columns are related, and"),
        ("clusters", result(0.06), "The shuffle finds nothing"),
        ("no clusters", result(0.5), "Neither"),
        (None, result(0.1, replicates=9), "A shuffle cannot show"),
        (None, result(None, 0, "replicates is 0"), "A shuffle cannot show"),
    ],
)
def test_the_limit_of_shuffling_follows_both_tests(verdict, dependence, title):
    passage = argument.limit_of_shuffling(summary(verdict, dependence=dependence))
    assert passage.title.startswith(title)


def test_too_few_shuffles_do_not_pass_for_unrelated_columns():
    (sentence,) = findings.dependence(summary(dependence=result(0.1, replicates=9)))
    assert "cannot tell" in sentence


def test_levels_are_blamed_only_after_a_warning():
    assert "'periods'" in text(argument.limit_of_levels(["The clusters rest on 'periods'."]))
    assert argument.limit_of_levels([]).title.startswith("No column")


@pytest.mark.parametrize(
    ("dbscan", "agnes", "title", "said"),
    [
        (1.0, 1.0, "DBSCAN is not alone", "Of 2 methods run on them, DBSCAN and AGNES recover "),
        (1.0, None, "Only DBSCAN", "Of 1 method run on them, DBSCAN recovers "),
        (0.5, 1.0, "DBSCAN misses", "AGNES recovers "),
        (0.5, 0.9, "No method", "none recovers "),
    ],
)
def test_the_methods_that_find_the_rings_are_named(dbscan, agnes, title, said):
    methods = [{"title": "DBSCAN", "truth_ari": dbscan}, {"title": "AGNES", "truth_ari": agnes}]
    passage = argument.limit_of_rings({"methods": methods})
    assert passage.title.startswith(title)
    assert said in text(passage)


def test_the_answer_is_the_verdict():
    untested = {"separation": result(None, 0, "replicates is 0")}
    assert findings.verdict(summary()).title == "The rows fall into separate groups."
    assert findings.verdict(summary("no clusters")).title == "No separate groups were found."
    assert "one mass, but this is untested" in text(findings.verdict(summary(None, **untested)))
    assert text(findings.verdict(summary(None, recommended=BEST, **untested))) == (
        "DBSCAN finds 3 clusters, but this is untested. "
        "The separation test gave no verdict: the tests were switched off (replicates is 0)."
    )


def test_a_p_value_just_above_the_level_does_not_read_as_the_level():
    found = summary("no clusters", separation=result(0.0504, 9999))
    assert "p = 0.0504" in text(findings.verdict(found))


@pytest.mark.parametrize(
    ("share", "said"),
    [(0, "0%"), (1e-6, "<0.1%"), (0.004, "0.4%"), (0.5, "50%"), (1 - 1e-6, ">99.9%"), (1, "100%")],
)
def test_only_none_is_0_percent_and_only_all_is_100(share, said):
    assert wording.percent(share) == said


def against_shuffles(observed, low, high, rows=100):
    limits = {"observed": observed, "low": low, "high": high}
    band = {f"{name}_{key}": limits[key] for name in ("noise", "clusters") for key in limits}
    return sweep_page.annotated([BEST], summary(), [BEST | band | {"rows": rows}])[0]


@pytest.mark.parametrize(
    ("observed", "place"), [(3, "below"), (4, "within"), (9, "within"), (10, "above")]
)
def test_a_count_is_placed_against_the_limits_as_printed(observed, place):
    band = against_shuffles(observed, 3.4, 9.6)["bands"][0]
    assert band["text"] == f"{observed} clusters: {place} the shuffled range (4 to 9)"


def test_bands_from_a_sample_say_so():
    assert "sample" not in against_shuffles(5, 3, 9)["band_note"]
    assert "its counts differ" in against_shuffles(5, 3, 9, rows=50)["band_note"]
    assert "tells nothing" in against_shuffles(50, 50, 50, rows=50)["band_note"]


def test_the_terminal_never_rounds_a_p_value_to_the_level():
    assert "p = 0.0504" in wording.verdict(
        {"verdict": "no clusters", "separation": {"p_value": 0.0504}}
    )


def printed(**changes):
    study = {
        "settings_tried": 40,
        "columns": {"used": ["spend", "visits"]},
        "configuration": {"focus": None, "min_pts": None, "columns": None},
        **{"metric": "euclidean", "scale": "standard", "transform": "none", "warnings": []},
    }
    return terminal_lines(summary(**study | changes))


def test_the_terminal_gives_the_unit_the_columns_and_options_as_typed():
    assert printed(warnings=["Set `min_pts` or `columns`, but not `x`."])[2:] == [
        "Rows are neighbours within eps, which is 0.3 standard deviations.",
        "Clustered 100 rows by 2 columns: 'spend' and 'visits'.",
        "Warning: Set --min-pts or --columns, but not `x`.",
    ]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"metric": "geographic", "labelled": BEST | {"eps": 2.5}}, "which is 2.5 km."),
        ({"metric": "gower"}, "which is a Gower distance of 0.3."),
        ({"metric": "sqeuclidean"}, "0.3 squared standard deviations."),
        ({"scale": "none", "transform": "log1p"}, "of the columns, after taking log(1 + x)."),
        ({"columns": {"used": [f"c{at}" for at in range(500)]}}, "'c11' and 488 more."),
    ],
)
def test_the_terminal_suits_the_study(changes, said):
    assert any(line.endswith(said) for line in printed(**changes))


def test_the_columns_that_traits_quote_are_found():
    labels = np.arange(40) % 2
    frame = pd.DataFrame({"x": labels * 1.0, "pay": labels * 9.0, "age": 30.0})
    frame["area manager"] = pd.Categorical.from_codes(labels, ["Ann", "Bob"])
    traits = explain_clusters(frame, ["x"], labels)["traits"]
    others = ["pay", "age", "manager", "area manager"]
    assert wording.named_in_traits(others, traits) == ["pay", "area manager"]
