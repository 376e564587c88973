"""Latitude and longitude are told apart by their names."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import densweep
from densweep.engine.coordinates import latitude_first


@pytest.mark.parametrize(
    ("latitude", "longitude"),
    [
        ("lat", "lon"),
        ("LAT", "LONG"),
        ("pickupLat", "pickupLng"),
        ("decimalLatitude", "decimalLongitude"),
        ("decimallatitude", "decimallongitude"),
        ("GPSLat1", "GPSLon1"),
        ("Latitude (°N)", "Longitude (°E)"),
        ("INTPTLAT", "INTPTLON"),
        ("lat_x", "lon_x"),
        ("Y", "X"),
        ("POINT_Y", "POINT_X"),
        ("ycoord", "xcoord"),
    ],
)
def test_every_spelling_is_found_in_any_order(latitude, longitude):
    assert latitude_first([latitude, longitude]) == [0, 1]
    assert latitude_first([longitude, latitude]) == [1, 0]
    assert latitude_first([longitude, "population", "latency", latitude]) == [3, 0]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["x", "y", "lon", "lat"], [3, 2]),
        (["long_term", "lon", "lat"], [2, 1]),
        (["lon", "north"], [1, 0]),
        (["lat_long", "site_lon", "site_lat"], [2, 1]),
        (["from_lat", "from_lon", "to_lat", "to_lon", "x", "y"], None),
        (["lat", "a", "b"], None),
        (["a", "b"], None),
        ([0, 1], None),
    ],
)
def test_the_surest_names_win_and_doubt_gives_none(names, expected):
    assert latitude_first(names) == expected


# At 80 degrees north, a degree of longitude is 19 km and one of latitude 111 km.
PLACES = {"lon": [10.0, 11.0, 10.0], "lat": [80.0, 80.0, 81.0]}


@pytest.mark.parametrize("frame", [pd.DataFrame, pa.table])
@pytest.mark.parametrize("others", [{}, {"town": ["a", "b", "c"]}])
def test_a_frames_longitude_may_come_first(frame, others):
    places = frame(others | PLACES)
    model = densweep.DBSCAN(30, min_samples=2, metric="geographic").fit(places)
    assert model.labels_.tolist() == model.predict(places).tolist() == [0, 0, -1]
    assert densweep.sweep(places, 30, 2, "geographic").labels(30, 2).tolist() == [0, 0, -1]
    assert densweep.cluster(places, "pam", k=2, metric="geographic").labels.tolist() == [0, 0, 1]


def test_new_places_go_by_their_names_or_else_by_the_training_order():
    model = densweep.DBSCAN(30, min_samples=2, metric="geographic").fit(pd.DataFrame(PLACES))
    assert model.predict(pd.DataFrame({"lat": [80, 10], "lon": [10, 80]})).tolist() == [0, -1]
    with pytest.warns(UserWarning, match="feature names"):
        assert model.predict([[10, 80], [80, 10]]).tolist() == [0, -1]


def test_recommend_and_the_tests_read_the_names_too():
    table = np.random.default_rng(0).normal(0, 0.1, (80, 2)) + np.repeat(
        [[60, 120], [62, 125]], 40, 0
    )
    frame = pd.DataFrame(table[:, ::-1], columns=["X", "Y"])
    assert (
        densweep.recommend(frame, "geographic")[0].eps
        == densweep.recommend(table, "geographic")[0].eps
    )
    for test in densweep.separation_test, densweep.dependence_test:
        named, plain = (test(data, "geographic", replicates=2) for data in (frame, table))
        assert named.statistic == plain.statistic
