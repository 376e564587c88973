"""How a study runs, samples, scores and compares the methods."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

from densweep import InputError
from densweep.engine.source import coded
from densweep.errors import TooLargeError
from densweep.methods.shared.method import Data
from densweep.methods.shared.registry import NAMES
from densweep.pipeline.store import load, save
from densweep.study.comparing import scores
from densweep.study.comparing.choice import compared
from densweep.study.comparing.results import Result, run_method, sampled_rows
from densweep.study.options.common import LessonOptions
from densweep.study.options.parsing import checked
from densweep.study.prepare import prepare
from densweep.study.summary import method_warnings
from densweep.tables.table import Table

GROUP = np.arange(2400) % 4
POINTS = np.random.default_rng(0).normal(size=(2400, 2)) + 12 * np.c_[GROUP % 2, GROUP // 2]
DATA = Data(*coded(POINTS, "euclidean", None), ["a", "b"], seed=3)
K, GIVEN = 4, {"dbscan": {"eps": 0.4, "min_pts": 5}}


def change(monkeypatch, name, **changes):
    module = import_module(f"densweep.methods.{name}")
    monkeypatch.setattr(module, "METHOD", replace(module.METHOD, **changes))


@pytest.fixture
def results(monkeypatch):
    change(monkeypatch, "pam", most_rows=lambda data: 2399)
    return [run_method(name, DATA, K, GIVEN.get(name, {})) for name in ("dbscan", "pam", "rock")]


@pytest.mark.parametrize(("given", "expected"), [(7, 7), (None, 4)])
def test_k_is_given_or_else_the_methods_own_choice(given, expected):
    assert run_method("clara", DATA, given, {}).parameters["k"] == expected


def test_a_smaller_sample_lies_within_a_larger_one():
    assert set(sampled_rows(999, 50, 1)) < set(sampled_rows(999, 200, 1))


def test_a_costly_method_is_sampled_and_an_unsuited_one_is_skipped(results):
    dbscan, pam, rock = scores.describe_methods(results, DATA, np.arange(0))
    assert (dbscan["rows"], dbscan["note"]) == (2400, None)
    assert (pam["rows"], pam["note"]) == (2000, "A random sample of 2,000 of the 2,400 rows")
    assert rock["note"] == "Skipped: needs categories or baskets, and the metric is euclidean"


def test_all_are_scored_on_the_same_rows_and_against_the_known_truth(results):
    truth = np.where(np.arange(2400) < 100, -1, GROUP)
    dbscan, pam, _ = scores.describe_methods(results, DATA, truth)
    scored, labels = sampled_rows(2400, 2000, 3), results[0].labels
    kept = scored[labels[scored] >= 0]
    assert dbscan["rows_scored"] == pam["rows_scored"] == 2000
    assert dbscan["silhouette"] == pytest.approx(silhouette_score(POINTS[kept], labels[kept]))
    assert dbscan["truth_ari"] == pytest.approx(adjusted_rand_score(GROUP[100:], labels[100:]))
    assert dbscan["noise_share"] == np.mean(labels < 0) > 0
    assert "left out of" in dbscan["noise_treatment"]
    assert pam["truth_ari"] == 1


def test_a_pair_is_compared_on_the_rows_that_both_saw(results):
    dbscan, pam, _ = results
    index = pytest.approx(adjusted_rand_score(dbscan.labels[pam.rows], pam.labels))
    expected = {"dbscan": {"dbscan": 1, "pam": index}, "pam": {"dbscan": index, "pam": 1}}
    assert scores.agreements([dbscan, pam]) == expected


def test_saved_labels_line_up_with_the_input_rows(results):
    table = scores.labels_table(results[:2], np.r_[False, np.ones(2400, bool)])
    assert table.iloc[0].isna().tolist() == [False, True, True]
    assert table["dbscan"][1:].tolist() == results[0].labels.tolist()
    assert table["pam"].dropna().to_dict() == dict(
        zip(results[1].rows + 1, results[1].labels, strict=True)
    )


def failing(error):
    def fit(data):
        raise error

    return fit


@pytest.mark.parametrize("error", [MemoryError(), TooLargeError("9 GiB"), OSError(24, "files")])
def test_a_failure_that_a_retry_could_cure_is_not_kept_as_a_skip(monkeypatch, error):
    change(monkeypatch, "pam", fit=failing(error))
    with pytest.raises(type(error)):
        run_method("pam", DATA, K, {})


def test_a_method_that_fails_is_skipped_and_its_traceback_logged(monkeypatch, caplog):
    change(monkeypatch, "pam", fit=failing(ValueError("odd rows")))
    assert run_method("pam", DATA, K, {}).skipped == "it failed with ValueError: odd rows"
    assert "Traceback" in caplog.text
    assert run_method("clara", DATA, K, {"k": 9999}).skipped.startswith("k is 9999")


@pytest.mark.parametrize("name", NAMES)
def test_a_result_comes_back_from_its_file(name, tmp_path):
    metric = "matching" if name == "rock" else "euclidean"
    table = np.tile(POINTS[:200].round(), 25 if name == "graph" else 1)
    data = Data(*coded(table, metric, None), [f"x{at}" for at in range(table.shape[1])])
    result = run_method(name, data, K, GIVEN.get(name, {}))
    assert not result.skipped
    save(result, tmp_path / "result.npz")
    np.testing.assert_equal(load(Result, tmp_path / "result.npz")._asdict(), result._asdict())


def test_no_method_sees_the_truth():
    frame = pd.DataFrame(POINTS[:40], columns=["a", "b"]).assign(kind=GROUP[:40] * 1.5)
    frame.loc[0, "a"] = frame.loc[1, "kind"] = np.nan
    prepared = prepare(Table.of(frame), truth="kind")
    assert prepared.record["columns"]["used"] == ["a", "b"]
    assert prepared.truth[0] == -1
    assert adjusted_rand_score(prepared.truth[1:], GROUP[2:40]) == 1
    with pytest.raises(InputError, match="'kind' is the truth"):
        prepare(Table.of(frame), columns=["a", "kind"], truth="kind")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("none", {}),
        ("all", {name: {} for name in NAMES}),
        ("pam, agnes", {"dbscan": {}, "pam": {}, "agnes": {}}),
        ({"pam": {"k": 4}, "agnes": None}, {"dbscan": {}, "pam": {"k": 4}, "agnes": {}}),
        ('{"pam": {"k": 4}}', {"dbscan": {}, "pam": {"k": 4}}),
    ],
)
def test_methods_are_chosen_by_name_with_or_without_parameters(given, expected):
    assert compared(checked(LessonOptions, {"methods": given}).methods) == expected


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("pam,agness", "no method 'agness'; did you mean 'agnes'"),
        ({"pam": {"kk": 4}}, "pam: there is no parameter 'kk'"),
        ({"pam": 4}, "pam takes parameters with values"),
        ("{pam: 4}", "expected JSON such as"),
        (False, "expected all, none or the names"),
    ],
)
def test_a_mistake_in_the_methods_is_named(given, cause):
    with pytest.raises(InputError, match=cause):
        checked(LessonOptions, {"methods": given})


def test_given_starts_settle_k():
    assert run_method("kmeans", DATA, K, {"init": [0, 1, 2]}).parameters["k"] == 3


def test_a_skip_is_a_warning_unless_the_method_never_suited_the_metric():
    too_many = [run_method(name, DATA, 9999, {}) for name in ("pam", "clara", "rock")]
    comparison = {"methods": [result._asdict() for result in too_many]}
    (warning,) = method_warnings(comparison, "euclidean", {"methods": "all"})
    assert warning.startswith("PAM, CLARA were skipped: k is 9999")
    assert (
        len(list(method_warnings(comparison, "euclidean", {"methods": ["pam", "clara", "rock"]})))
        == 2
    )


@pytest.mark.parametrize("classes", [[None] * 4, ["a", "a", None, "a"]])
def test_a_truth_needs_two_classes(classes):
    with pytest.raises(InputError, match="the truth, 't', has fewer than two classes"):
        prepare(Table.of(pd.DataFrame({"x": [1.5, 2, 4, 8], "t": classes})), truth="t")


def test_a_class_of_only_excluded_rows_does_not_count():
    frame = pd.DataFrame({"x": [None, 2, 4.5, 8, 9], "t": list("abbbb")})
    with pytest.raises(InputError, match="fewer than two classes"):
        prepare(Table.of(frame), ["x"], truth="t")


def test_a_narrow_table_misses_the_graph_only_if_it_was_named():
    comparison = {"methods": [run_method("graph", DATA, K, {})._asdict()]}
    assert not list(method_warnings(comparison, "euclidean", {"methods": "all"}))
    (warning,) = method_warnings(comparison, "euclidean", {"methods": ["graph"]})
    assert "for wide tables" in warning
