import json

import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import ConvexHull

from densweep.places.geojson import write_geojson
from densweep.places.outlines import outline_places
from densweep.places.summary import describe_places

METRES_IN_A_DEGREE = 6_371_008.8 * np.pi / 180


@pytest.mark.parametrize(
    ("rows", "center", "degrees"),
    [
        ([[0, 179.9], [0, -179.7]], [0, -179.9], 0.2),
        ([[0, 359], [0, 3]], [0, 1], 2),
        ([[89.9, 10], [89.7, -170]], [89.9, -170], 0.2),
        ([[60.1, 24.9]], [60.1, 24.9], 0),
    ],
)
def test_centre_and_radius_know_no_date_line_or_pole(rows, center, degrees):
    (place,) = describe_places(np.zeros(len(rows), int), np.array(rows, float)).itertuples()
    assert [place.latitude, place.longitude] == center
    assert place.radius_m == pytest.approx(degrees * METRES_IN_A_DEGREE)


def test_whole_weights_describe_as_repeated_rows_do():
    rng = np.random.default_rng(0)
    labels, counts = rng.integers(-1, 20, 300), rng.integers(1, 9, 300)
    rows, shown = rng.normal([60, 25], 0.1, (300, 2)), pd.DataFrame({"a": rng.integers(0, 5, 300)})
    weighted = describe_places(labels, rows, counts, shown=shown)
    again = np.arange(300).repeat(counts)
    repeated = describe_places(labels[again], rows[again], shown=shown.iloc[again])
    assert_allclose(weighted.drop(columns="rows").astype(float), repeated.astype(float))
    for place in weighted.itertuples():
        own = np.vstack([[place.latitude, place.longitude], rows[labels == place.cluster]])
        assert place.radius_m == pytest.approx(oracle.distances(own, "geographic")[0].max() * 1000)
        assert (
            place.commonest_a
            == shown.a[again][labels[again] == place.cluster]
            .value_counts(sort=False)
            .reindex(shown.a[labels >= 0].unique())
            .idxmax()
        )


def features_of(labels, rows, folder, **more):
    labels, rows, path = np.array(labels), np.array(rows, float), folder / "clusters.geojson"
    write_geojson(describe_places(labels, rows, **more), outline_places(labels, rows), path)
    collection = json.loads(path.read_text(), parse_constant=pytest.fail)
    assert collection.keys() == {"type", "features"}
    return collection["features"]


def test_properties(tmp_path):
    clock = ["04:15", "02:45", "01:00", "05:00", "06:00"]
    times = pd.Series(pd.to_datetime([f"2026-03-29 {each}" for each in clock]), list("edcba"))
    shown = pd.DataFrame({"name": ['"Café"\n\u2028', "bar", "x", None, None]})
    first, second = features_of(
        [0, 0, -1, 4, 4],
        [[1, 2]] * 5,
        tmp_path,
        weights=np.array([2, 1.5, 9, 0, 0]),
        times=times.dt.tz_localize("Europe/Helsinki"),
        shown=shown,
    )
    assert first["properties"] == {
        "cluster": 0,
        "rows": 2,
        "weight": 3.5,
        "latitude": 1,
        "longitude": 2,
        "radius_m": 0,
        "first_time": "2026-03-29T00:45:00.000000Z",
        "last_time": "2026-03-29T01:15:00.000000Z",
        "duration_s": 1800,  # the clocks went forward in between
        "commonest_name": '"Café"\n\u2028',
    }
    described = [second["properties"][key] for key in ("cluster", "latitude", "commonest_name")]
    assert described == [4, 1, None]


def test_times_that_are_numbers_keep_their_unit():
    places = describe_places(np.zeros(2, int), np.zeros((2, 2)), times=pd.Series([9, 2]))
    assert places[["first_time", "last_time", "duration"]].to_numpy().tolist() == [[2, 9, 7]]


def test_no_clusters_make_an_empty_collection(tmp_path):
    more = {"times": pd.Series(["2026-01-01"]), "shown": pd.DataFrame({"a": ["b"]})}
    assert features_of([-1], [[0, 0]], tmp_path, weights=np.ones(1), **more) == []


@pytest.mark.parametrize(
    ("rows", "kind", "coordinates"),
    [
        ([[1, 2]] * 3, "Point", [2, 1]),
        ([[0.1, 0.1], [0.3, 0.3], [0.2, 0.2], [0.3, 0.3]], "LineString", [[0.1, 0.1], [0.3, 0.3]]),
        ([[3, 5], [1, 5], [2, 5]], "LineString", [[5, 1], [5, 3]]),
        ([[0, 179], [0, 180]], "LineString", [[179, 0], [180, 0]]),
        ([[0, 0], [1, 359], [1, 0]], "Polygon", [[[-1, 1], [0, 0], [0, 1], [-1, 1]]]),
        ([[0, 179], [2, -179]], "MultiLineString", [[[179, 0], [180, 1]], [[-180, 1], [-179, 2]]]),
        (
            [[0, 179], [0, -179], [2, -179]],
            "MultiPolygon",
            [
                [[[179, 0], [180, 0], [180, 1], [179, 0]]],
                [[[-180, 0], [-179, 0], [-179, 2], [-180, 1], [-180, 0]]],
            ],
        ),
        (
            [[89, 0], [88, 120], [89, -120]],
            "Polygon",
            [[[-180, 88], [180, 88], [180, 90], [-180, 90], [-180, 88]]],
        ),
        (
            [[-89, 0], [-88, 120], [-89, -120]],
            "Polygon",
            [[[-180, -90], [180, -90], [180, -88], [-180, -88], [-180, -90]]],
        ),
    ],
)
def test_geometries(rows, kind, coordinates, tmp_path):
    (feature,) = features_of([0] * len(rows), rows, tmp_path)
    assert feature["geometry"] == {"type": kind, "coordinates": coordinates}


@pytest.mark.parametrize("longitude", [0, 180])
def test_outlines_are_scipys_hulls_anticlockwise(longitude):
    rng = np.random.default_rng(1)
    labels, rows = rng.integers(-1, 40, 1500), rng.integers(-6, 7, (1500, 2)) / 4 + [50, longitude]
    outlines = outline_places(labels, rows)
    for place in range(40):
        own = rows[labels == place, ::-1]
        expected = own[ConvexHull(own).vertices].tolist()
        west = expected.index(min(expected))
        assert outlines.at(place).tolist() == expected[west:] + expected[:west]
