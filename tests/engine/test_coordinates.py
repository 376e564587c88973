"""Latitude and longitude are told apart by their names."""

import pytest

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
