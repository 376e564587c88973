import numpy as np
import pandas as pd
import pytest

from densweep.stats.describing.explain import MOST_EXPLAINED, explain_clusters
from densweep.stats.describing.rules import find_rule
from densweep.stats.significance.baseline import random_marking


def test_a_rule_recovers_a_box_and_reports_its_true_accuracy():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(0, 100, (20_000, 3)), columns=list("abc"))
    inside = ((frame.a > 70) & (frame.c <= 40)).to_numpy() ^ (rng.random(20_000) < 0.01)
    rule = find_rule(frame, inside)
    picked = frame.eval(rule.text).to_numpy()
    assert {condition[0] for condition in rule.text.split(" and ")} == {"a", "c"}
    assert rule.accuracy == (picked == inside).mean() > 0.98
    assert (rule.precision, rule.recall) == (inside[picked].mean(), picked[inside].mean())


def test_clusters_are_described_by_columns_that_were_not_clustered_too():
    frame = pd.DataFrame(
        {
            "size": [1.0, 2, 3, 11, 12, 13, 50],
            "kind": pd.Categorical(["a", "a", None, "b", "b", "b", "a"]),
        }
    )
    first, second = explain_clusters(frame, ["size"], np.array([0, 0, 0, 1, 1, 1, -1])).itertuples()
    assert (first.size, first.typical_size, first.typical_kind, first.rule) == (
        3,
        2,
        "a",
        "size <= 7",
    )
    assert first.traits.startswith("low size (median 2; other rows 12.5)")
    assert second.traits.startswith("kind is b (100%; other rows 0%)")


@pytest.mark.parametrize("clusters", [0, 1, MOST_EXPLAINED + 20])
def test_any_number_of_clusters(clusters):
    labels = np.arange(600) % clusters if clusters else np.full(600, -1)
    described = explain_clusters(pd.DataFrame({"x": labels * 1.0}), ["x"], labels)
    assert described["typical_x"].tolist() == list(range(clusters))
    assert described["rule"].count() == min(clusters, MOST_EXPLAINED)


@pytest.mark.parametrize("rows", [400, 100_000])
def test_random_markings_spread_as_samples_without_replacement_do(rows):
    distances = np.sort(np.random.default_rng(1).exponential(size=rows))
    found = random_marking(distances, np.arange(rows) >= rows * 0.7, seed=0)
    error = distances.std() * np.sqrt(0.7 / (0.3 * rows))
    assert np.std(found["draws"]) == pytest.approx(error, rel=0.3)
    assert np.mean(found["draws"]) == pytest.approx(distances.mean(), abs=error / 3)
    assert found["means"]["noise"] > max(found["draws"])


@pytest.mark.parametrize(
    ("members", "text"), [("bd", "kind is b or d"), ("abcde", "kind is not f")]
)
def test_a_rule_lists_a_few_categories(members, text):
    kind = pd.Series(list("abcdef") * 20, dtype="category")
    rule = find_rule(kind.to_frame("kind"), kind.isin(list(members)).to_numpy())
    assert (rule.text, rule.accuracy) == (text, 1)


def test_traits_quote_the_true_medians_despite_ties_and_gaps():
    rng = np.random.default_rng(0)
    labels = rng.integers(-1, 3, 50_001)
    x = pd.Series(rng.poisson(5 + 40 * (labels % 4)) / 2).mask(rng.random(len(labels)) < 0.1)
    described = explain_clusters(x.to_frame("x"), ["x"], labels)
    for cluster in range(3):
        own, rest = x[labels == cluster].median(), x[labels != cluster].median()
        assert described["traits"][cluster].endswith(f"x (median {own:g}; other rows {rest:g})")


def test_a_trait_has_enough_digits_to_show_the_difference():
    frame = pd.DataFrame({"day": [2026.1] * 5 + [2026.3] * 5})
    traits = explain_clusters(frame, ["day"], np.repeat([0, 1], 5))["traits"]
    assert traits[0] == "low day (median 2026.1; other rows 2026.3)"
