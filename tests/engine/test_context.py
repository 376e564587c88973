"""Groups, times and weights give the labels of a brute-force search, on every path."""

import json
from datetime import timedelta
from itertools import product

import numpy as np
import oracle
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import SHAPES, blobs, lattice

import densweep
from densweep.engine import metrics
from densweep.engine.coding import Coding
from densweep.engine.distances.matrix import distance_matrix
from densweep.engine.labelling import fit_dbscan, predict_dbscan
from densweep.engine.pairs import distances_from, space_of
from densweep.engine.search import Search, neighbor_index
from densweep.engine.source import coded, joint_source, take
from densweep.engine.tree import weighing
from densweep.engine.workers import Workers

FAR = 1e300  # scikit-learn takes no infinite distance
# Fractions are eighths, so that the oracle's sums are exact.
WEIGHTS = {
    "whole": lambda rng, rows: rng.integers(1, 5, rows),
    "heavy": lambda rng, rows: rng.integers(20, 60, rows),
    "fractions": lambda rng, rows: rng.integers(0, 17, rows) / 8,
    "mostly zeros": lambda rng, rows: (rng.random(rows) < 0.05) * 2.5,
}


def context_of(rng, rows, options, weights="fractions"):
    """Whole times put many pairs exactly at the window. Groups are of very unequal sizes."""
    context = {}
    if "by" in options:
        context["by"] = rng.zipf(2, rows)
    if "time" in options:
        context |= {"time": rng.integers(-20, 20, rows), "window": int(rng.integers(3, 9))}
    if "weight" in options:
        context["weight"] = WEIGHTS[weights](rng, rows)
    return context


def kept_apart(matrix, by=None, time=None, window=None, weight=None):
    if by is not None:
        matrix = np.where(by[:, None] == by, matrix, FAR)
    return matrix if time is None else np.where(abs(time[:, None] - time) <= window, matrix, FAR)


def assert_matches(data, matrix, context, metric="euclidean", min_pts=(1, 3, 8), eps=None):
    matrix = kept_apart(matrix, **context)
    eps = eps or oracle.eps_at_ties(np.where(matrix < FAR, matrix, np.inf), 3)
    keywords = {key.replace("weight", "sample_weight"): value for key, value in context.items()}
    grid = densweep.sweep(data, eps, min_pts, metric, **keywords)
    table, coding = coded(data, metric, None)
    table, coding = coding.with_context(table, **context)
    points = coding.points(table)
    with Workers(None, table.size) as workers:
        indexed = Search(points, neighbor_index(points, 15, workers)).hierarchies(min_pts)
    searched = Search(points, threads=3).hierarchies(min_pts)
    for radius, least in product(eps, min_pts):
        expected = oracle.fit(matrix, radius, least, context.get("weight"))
        found = {
            "sweep": grid.labels(radius, least),
            "index": indexed[least].labels(radius),
            "search": searched[least].labels(radius),
            "once": fit_dbscan(points, radius, least).labels,
        }
        for path, labels in found.items():
            assert_array_equal(labels, expected.labels_, f"{path} at {radius}, {least}")
        cores = np.flatnonzero(grid.is_core(radius, least))
        assert_array_equal(cores, expected.core_sample_indices_)


@pytest.mark.parametrize("options", ["by", "time", "weight", "by time", "by time weight"])
@pytest.mark.parametrize("shape", SHAPES)
def test_alone_and_together(shape, options):
    rng = np.random.default_rng(len(options))
    table = shape(rng, 300, 2)
    assert_matches(table, oracle.distances(table), context_of(rng, 300, options))


@pytest.mark.parametrize("metric", [name for name in metrics.NAMES if name != "precomputed"])
def test_every_metric_that_has_points(metric):
    rng = np.random.default_rng(0)
    table = blobs(rng, 300, 2 if metric in metrics.SPHERICAL else 5) / 20
    if metric in ("jaccard", "matching"):
        table = rng.integers(0, 2, (300, 9))
    if metric == "gower":
        table = pd.DataFrame(np.where(rng.random(table.shape) < 0.1, np.nan, table))
    matrix = oracle.gower(table) if metric == "gower" else oracle.distances(table, metric)
    eps = [each * (1 + 1e-7) for each in np.quantile(matrix[matrix > 0], [0.03, 0.2])]
    assert_matches(table, matrix, context_of(rng, 300, "by time weight"), metric, (2, 5), eps)


@pytest.mark.parametrize("options", ["weight", "by time weight"])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_weights_at_any_min_pts(weights, options, monkeypatch):
    monkeypatch.setattr(weighing, "ENTRIES_AT_ONCE", 5000)
    rng = np.random.default_rng(1)
    table = blobs(rng, 400, 2).round(1)
    matrix, context = oracle.distances(table), context_of(rng, 400, options, weights)
    eps = np.quantile(matrix, [0.02, 0.1, 0.6], method="lower").tolist()
    assert_matches(table, matrix, context, min_pts=(1, 5, 30, 100, 900, 10**6), eps=eps)


def test_lists_that_turn_out_too_short_are_searched_again(monkeypatch):
    monkeypatch.setattr(weighing, "_MARGIN", 0.2)
    rng = np.random.default_rng(2)
    table = blobs(rng, 300, 2)
    assert_matches(table, oracle.distances(table), context_of(rng, 300, "weight"))


@pytest.mark.parametrize("rows", [1, 2, 16, 17, 40])
def test_tiny_tables(rows):
    rng = np.random.default_rng(rows)
    table = lattice(rng, rows, 2)
    for options in "by time", "weight":
        context = context_of(rng, rows, options)
        assert_matches(table, oracle.distances(table), context, min_pts=(1, 2, rows + 1))


@pytest.mark.parametrize(("rows", "columns"), [(2500, 2), (1100, 170)])
def test_tables_that_are_split_among_threads_or_sketched(rows, columns):
    rng = np.random.default_rng(3)
    table = blobs(rng, rows, columns)
    matrix = oracle.distances(table)
    eps = np.quantile(matrix[0], [0.02, 0.4]).tolist()
    for options in "by time", "by time weight":
        assert_matches(table, matrix, context_of(rng, rows, options), min_pts=(4, 70), eps=eps)


def test_whole_weights_give_the_result_of_repeating_the_rows():
    rng = np.random.default_rng(4)
    table, counts = blobs(rng, 300, 2), rng.integers(1, 40, 300)
    eps, min_pts = [0.1, 0.3, 1], [5, 50, 200]
    weighted = densweep.sweep(table, eps, min_pts, sample_weight=counts)
    repeated = densweep.sweep(table.repeat(counts, axis=0), eps, min_pts)
    for cell in product(eps, min_pts):
        assert_array_equal(weighted.labels(*cell).repeat(counts), repeated.labels(*cell))


def test_ten_tenths_weigh_one():
    grid = densweep.sweep(np.arange(10), 9, [1, 2], sample_weight=[0.1] * 10)
    assert (grid.labels(9, 1).tolist(), grid.labels(9, 2).tolist()) == ([0] * 10, [-1] * 10)


def test_rows_that_are_never_neighbours_are_infinitely_far_apart():
    rng = np.random.default_rng(5)
    places, context = blobs(rng, 50, 2), context_of(rng, 50, "by time")
    table, coding = coded(places, "geographic", None)
    table, coding = coding.with_context(table, **context)
    rows = np.arange(0, 50, 2)
    expected = kept_apart(oracle.distances(places, "geographic"), **context)[np.ix_(rows, rows)]
    expected[expected == FAR] = np.inf
    points = take(coding.points(table), rows)
    assert_allclose(distance_matrix(points), expected)
    with Workers(1, 0) as workers:
        assert_allclose(distances_from(space_of(points), np.arange(25), workers), expected)
    assert_array_equal(coding.without_context(table)[0], places)


def test_a_saved_coding_labels_new_rows():
    baskets = [{"a", "b"}, {"a", "b"}, {"a", "b"}, {"c"}]
    table, coding = coded(baskets, "jaccard", None)
    old, coding = coding.with_context(table, [7, 7, 8, 8], [0, 1, 0, 0], 2, [1, 2, 3, 1])
    fitted = fit_dbscan(coding.points(old), 0.4, 3)
    assert fitted.labels.tolist() == [0, 0, 1, -1]
    coding = Coding.from_json(json.loads(json.dumps(coding.to_json())))
    new = coding.apply([{"a", "b", "unseen"}] * 5)
    new = coding.context.append(new, by=[8.0, 7.0, 7.0, 7.0, 9.0], time=[2, 2, 3, 4, 0])
    labels, is_core = predict_dbscan(joint_source(new, old, coding), fitted, 0.4, 3)
    assert labels.tolist() == [1, 0, 0, -1, -1]
    assert is_core.tolist() == [True, True, False, False, False]


@pytest.mark.parametrize("library", [pd.DataFrame, pa.table])
def test_columns_are_named(library):
    columns = {"x": [0, 0, 0, 0, 0], "car": list("aaabb"), "day": [1, 1, 2, 1, 1]}
    frame = library(columns | {"t": [0, 5, 5, 5, 50], "n": [1, 1, 1, 2, 9]})
    grid = densweep.sweep(frame, 1, 2, by=["car", "day"], time="t", window=5, sample_weight="n")
    assert grid.labels(1, 2).tolist() == [0, 0, -1, 1, 2]


# The clocks went forward in Helsinki between the first two, which are exactly 30 minutes apart.
TEXTS = ["2026-03-29T02:45+02:00", "2026-03-29T04:15+03:00", "2026-03-29T01:45:00.000001Z"]
ZONED = pd.to_datetime(TEXTS, format="ISO8601", utc=True).tz_convert("Europe/Helsinki")


@pytest.mark.parametrize(
    "window", ["30min", "0.5 h", timedelta(minutes=30), np.timedelta64(30, "m")]
)
@pytest.mark.parametrize(
    "time",
    [
        TEXTS,
        ZONED,
        list(ZONED),
        np.array(ZONED.tz_convert(None), "M8[ns]"),
        pa.array(ZONED),
        ZONED - ZONED[0],
    ],
)
def test_times_of_any_kind_are_exact_at_the_window(time, window):
    grid = densweep.sweep([0, 0, 0], 1, 2, time=time, window=window)
    assert grid.labels(1, 2).tolist() == [0, 0, -1]


def test_a_window_of_zero_joins_only_equal_times():
    grid = densweep.sweep(np.zeros(40), 1, 2, time=np.arange(40) // 2, window=0)
    assert_array_equal(grid.labels(1, 2), np.arange(40) // 2)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"time": [1, 2, 3]}, "time and window go together"),
        ({"window": 3}, "time and window go together"),
        ({"time": [1, 2, 3], "window": "3min"}, "plain numbers"),
        ({"time": TEXTS, "window": 3}, "needs a unit"),
        ({"time": TEXTS, "window": "3m"}, "such as 90s"),
        ({"time": [1, 2, 3], "window": -1}, "at least 0"),
        ({"time": [1, np.inf, 3], "window": 1}, "row 1, column 'time' is infinite"),
        ({"time": [*TEXTS[:2], "1/2/2026"], "window": "1h"}, "'1/2/2026' in row 2"),
        ({"by": ["a", None, "b"]}, "by is missing in row 1"),
        ({"by": [1, 2]}, "by has 2 values, but the table has 3 rows"),
        ({"by": "car"}, "no column 'car'"),
        ({"sample_weight": [1, -1, 1]}, "negative, but is -1.0 in row 1"),
        ({"sample_weight": [0, 0, 0]}, "0 in every row"),
        ({"sample_weight": list("abc")}, "must hold numbers"),
        ({"sample_weight": np.ones((3, 2))}, "one column"),
        ({"by": [1, 2, 3], "metric": "precomputed"}, "not precomputed distances"),
    ],
)
def test_bad_input_is_refused_by_name(keywords, message):
    with pytest.raises(densweep.InputError, match=message):
        densweep.sweep(np.zeros((3, 3)), 1, 2, **keywords)
