"""Whatever the method, the answer drives the labels, the descriptions, the model and the words."""

import shlex

import numpy as np
import pandas as pd
import pytest
from running import shops
from sklearn.metrics import adjusted_rand_score

import densweep
from densweep import InputError, analyze

RNG = np.random.default_rng(0)
QUICK = {"methods": ["pam"], "replicates": 19}


def touching(rows=600):
    """Three slanted bells. One stands apart, and no eps parts the other two without losing rows."""
    kind = np.arange(rows) % 3
    spread = RNG.normal(size=(rows, 3)) @ np.array([[3, 2.7, 2.4], [0, 0.6, 0], [0, 0, 0.6]])
    values = spread + np.array([[0, 0, 0], [0, 2.6, 0], [0, 0, 9]])[kind]
    return pd.DataFrame(values, columns=list("abc")).assign(kind=np.array(list("xyz"))[kind])


TOUCHING = touching()
AMOUNTS = pd.DataFrame(RNG.lognormal([6, 2], 0.8, (500, 2)), columns=["spend", "visits"])
AMOUNTS.loc[40, "spend"] = AMOUNTS["spend"].mean() + 16 * AMOUNTS["spend"].std()


@pytest.fixture(scope="module")
def mixed():
    return analyze(TOUCHING, truth="kind", **QUICK)


@pytest.fixture(scope="module")
def lump():
    return analyze(AMOUNTS, **QUICK)


def assert_own_labels_come_back(study, table, folder):
    again = densweep.load(study.save(folder)).predict(table)
    assert list(again) == ["cluster", "role", "segment", "outlier_score", "outlier_reason"]
    pd.testing.assert_frame_equal(again, study.labels[again.columns])


def test_another_method_gives_the_answer_where_it_does_better(mixed, tmp_path):
    answer, labels = mixed.summary["answer"], mixed.labels
    assert (answer["method"], answer["clusters"]) == ("ellipsoids", 3)
    assert adjusted_rand_score(TOUCHING["kind"], labels["cluster"]) > 0.9
    assert labels["segment"].equals(labels["cluster"])
    assert set(labels["role"]) == {"core", "border"}
    assert labels["steadiness"].between(0, 1).all()
    assert mixed.clusters["size"].tolist() == labels["cluster"].value_counts().sort_index().tolist()
    assert min(mixed.summary["stability"]["clusters"]) > 0.8
    assert mixed.summary["labelled"] is None
    assert mixed.summary["recommended"]["clusters"] >= 2
    assert_own_labels_come_back(mixed, TOUCHING, tmp_path)


def test_a_new_row_far_outside_the_table_is_noise_and_unusual(mixed):
    (row,) = mixed.predict(pd.DataFrame({"a": [900], "b": [0], "c": [0]})).itertuples()
    assert (row.cluster, row.role) == (-1, "noise")
    assert row.outlier_reason.startswith("a is 900 (usually")


def test_dbscan_stays_the_answer_where_it_is_as_good():
    summary = analyze(shops(), **QUICK).summary
    assert summary["answer"]["method"] == "dbscan"
    assert summary["labelled"]["eps"] == summary["recommended"]["eps"]


@pytest.mark.parametrize(
    "options", [{"use": "dbscan"}, {"min_pts": 8}, {"methods": "none"}, {"focus": (0.3, 5)}]
)
def test_options_that_concern_dbscan_get_dbscans_labels(options):
    study = analyze(TOUCHING, **QUICK | options)
    setting, values = study.summary["labelled"], TOUCHING[list("abc")]
    scaled = (values - values.mean()) / values.std(ddof=0)
    expected = densweep.dbscan(scaled, setting["eps"], min_samples=setting["min_pts"])[1]
    assert study.labels["cluster"].tolist() == expected.tolist()
    assert study.labels["segment"].min() == 0
    assert (study.labels["segment"] == expected)[expected >= 0].all()


def test_each_rivals_options_make_it_the_answer(mixed, tmp_path):
    rivals = mixed.summary["answer"]["runners_up"]
    (line,) = [line for line in repr(mixed).splitlines() if line.startswith("Runners-up")]
    for rival, words in zip(rivals, line.split(";"), strict=True):
        typed = shlex.split(words[words.rindex("(") + 1 : words.rindex(")")])
        options = {
            key.lstrip("-"): value for key, value in zip(typed[::2], typed[1::2], strict=True)
        }
        answer = analyze(TOUCHING, **QUICK, **options).summary["answer"]
        assert (answer["method"], answer["clusters"]) == (rival["method"], rival["clusters"])
    assert f"use=&#39;{rivals[0]['method']}&#39;" in mixed.report(tmp_path / "a.html").read_text()


def test_the_truth_scores_the_answer_and_names_each_clusters_classes(mixed):
    truth = mixed.summary["truth"]
    assert truth["ari"] == pytest.approx(
        adjusted_rand_score(TOUCHING["kind"], mixed.labels["cluster"])
    )
    held = pd.crosstab(mixed.labels["cluster"], TOUCHING["kind"])
    for each in truth["classes"]:
        assert each["rows"] == {name: n for name, n in held.loc[each["cluster"]].items() if n}
    assert "The best of the compared methods" in repr(mixed)
    assert (
        analyze(TOUCHING, truth="kind", describe="none", **QUICK).summary["truth"]["classes"] == []
    )


def test_without_clusters_there_are_still_segments(lump, tmp_path):
    labels = lump.labels
    assert lump.summary["verdict"] == "no clusters"
    assert (labels["cluster"] == 0).all()
    assert labels["role"].isna().all()
    assert 2 <= labels["segment"].nunique() <= 8
    assert labels["segment"].value_counts(normalize=True).min() > 0.1
    assert lump.clusters.empty
    assert lump.segments["size"].tolist() == labels["segment"].value_counts().sort_index().tolist()
    assert "convenience" in repr(lump)
    assert "They are not a finding" in lump.report(tmp_path / "a.html").read_text()
    assert_own_labels_come_back(lump, AMOUNTS, tmp_path / "out")


def test_a_far_row_is_marked_whatever_the_verdict(lump, tmp_path):
    assert lump.labels["outlier_score"].idxmax() == 40
    reason = lump.labels.loc[40, "outlier_reason"]
    assert reason.startswith(f"spend is {AMOUNTS.loc[40, 'spend']:.0f} (usually")
    assert lump.summary["outliers"]["top"][0]["row"] == 41
    assert reason in lump.report(tmp_path / "a.html").read_text()


@pytest.mark.parametrize(
    "options",
    [{"k": 4}, {"k": 4, "use": "kmeans"}, {"k": 4, "use": "agnes"}, {"k": 4, "methods": "none"}],
)
def test_what_the_user_asks_for_wins_over_the_verdict(options, tmp_path):
    study = analyze(AMOUNTS, **QUICK | options)
    assert sorted(set(study.labels["cluster"]) - {-1}) == [0, 1, 2, 3]
    assert len(study.clusters) == len(study.summary["stability"]["clusters"]) == 4
    assert_own_labels_come_back(study, AMOUNTS, tmp_path)


def test_a_slipped_decimal_point_changes_no_other_rows_group(mixed):
    spoilt = TOUCHING.copy()
    spoilt.loc[5, "b"] = 2600.0
    labels = analyze(spoilt, **QUICK).labels
    assert labels.loc[5, "role"] == "noise"
    assert adjusted_rand_score(*(each["cluster"].drop(5) for each in (labels, mixed.labels))) > 0.98


def test_clusters_that_only_follow_the_calendar_are_warned_of():
    def warnings(frame):
        days = pd.date_range("2026-01-01", periods=300)
        return " ".join(
            analyze(frame.assign(day=days), methods="none", replicates=0).summary["warnings"]
        )

    assert "The clusters follow 'day'" in warnings(shops().sort_values("kind"))
    assert "follow" not in warnings(shops())


def test_the_headline_tells_a_small_group_from_a_clean_split():
    values = RNG.normal(size=(1500, 3))
    values[:19] += 9
    study = analyze(values, methods="none")
    assert study.summary["separation"]["groups"] == [1481, 19]
    assert repr(study).startswith("The rows form one main mass and a small group")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"use": "kmean"}, "did you mean 'kmeans'"),
        ({"use": "pam", "focus": (1, 5)}, "`focus` is a setting of DBSCAN"),
    ],
)
def test_a_wish_that_cannot_be_met_is_named(options, message):
    with pytest.raises(InputError, match=message):
        analyze(TOUCHING, **options)
