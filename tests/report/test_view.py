"""The two axes on which rows are drawn."""

import numpy as np
import pandas as pd
import pytest
from figure_checks import blobs, prepared
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

from densweep.engine.coding import Coding
from densweep.engine.metrics import Metric
from densweep.report.view import view_of


def view(values, **options):
    table, coding, preparation = prepared(values, **options)
    return view_of([table], coding, preparation)


def test_two_columns_are_drawn_in_their_own_units():
    values = blobs(3, 2)[0]
    found = view(values, names=["spend", "visits"])
    assert_allclose(found.points[0], values)
    assert (found.x_label, found.y_label) == ("spend", "visits")


def test_a_plane_in_many_columns_keeps_its_distances():
    flat = blobs(3, 2, rows=60)[0]
    turned = flat @ np.linalg.qr(np.random.default_rng(0).normal(size=(400, 2)))[0].T
    assert_allclose(pdist(view(turned, is_scaled=False).points[0]), pdist(flat))
    matrix = view(squareform(pdist(flat)), metric="precomputed", is_scaled=False)
    assert_allclose(pdist(matrix.points[0]), pdist(flat))


@pytest.mark.parametrize(("metric", "unit"), [("geographic", 1), ("haversine", np.pi / 180)])
def test_places_across_the_date_line_stay_together(metric, unit):
    found = view(np.array([[60, 179], [60, -179]]) * unit, metric=metric, is_scaled=False)
    assert_allclose(found.points[0], [[179, 60], [181, 60]])
    assert found.aspect == pytest.approx(2)


@pytest.mark.parametrize(
    ("metric", "rows"),
    [
        ("matching", pd.DataFrame({"a": list("xxyz"), "b": list("uuvv")})),
        ("gower", pd.DataFrame({"a": list("xxyz"), "b": [1, 1, np.nan, 5], "c": np.nan})),
        ("jaccard", [{"tea"}, {"tea"}, {"jam", "rye"}, {"rye"}]),
        ("cosine", np.array([[1, 2, 0], [2, 4, 0], [0, 1, 1], [3, 0, 1]])),
    ],
)
def test_rows_coincide_only_if_the_metric_cannot_tell_them_apart(metric, rows):
    coding = Coding(Metric(metric))
    preparation = {"columns": list("abc"), "kinds": ["category"], "transform": "none"}
    points = view_of([coding.fit(rows)], coding, preparation).points[0]
    assert (pdist(points) < 1e-9).tolist() == [True] + [False] * 5


def test_rows_come_from_those_allowed_and_landmarks_share_their_axes():
    table, coding, preparation = prepared(blobs(3, 5, rows=50_000)[0])
    allowed = np.arange(0, 50_000, 2)
    rows = view_of([table], coding, preparation, allowed).rows
    found = view_of([table], coding, preparation, allowed, landmarks=table[rows[:3]])
    assert_array_equal(found.rows, rows)
    assert len(np.intersect1d(rows, allowed)) == 20_000
    assert_allclose(found.points[1], found.points[0][:3])


def test_rows_on_a_line_have_no_second_axis():
    assert not view(np.outer(np.arange(50), [1, 0.3, 7])).points[0][:, 1].any()


def test_a_wide_table_and_its_shuffle_each_get_a_neighbour_map():
    rng, topic = np.random.default_rng(0), np.arange(300) % 20
    values = rng.normal(size=(20, 60))[topic] + rng.normal(0, 0.5, (300, 60))
    table, coding, preparation = prepared(values)
    found = view_of([table, rng.permuted(table, axis=0)], coding, preparation, landmarks=table[:3])
    real, shuffled, landmarks = found.points
    nearest = (squareform(pdist(each)).argsort()[:, 1] for each in (real, shuffled))
    kept, by_chance = (np.mean(topic[each] == topic) for each in nearest)
    assert kept > 0.95 > 0.2 > by_chance
    assert_array_equal(landmarks, real[:3])
    assert "neighbour map" in found.x_label
    assert view_of([table], coding, preparation, landmarks=table[:0]).points[1].shape == (0, 2)
    assert "principal" in view(values[:, :49]).x_label
