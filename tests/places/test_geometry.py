import json
import struct

import pyarrow as pa
import pytest

from densweep.errors import InputError
from densweep.tables.geometry import geojson_table, is_geojson, with_geoparquet_points

LINE = struct.pack("<BII4d", 1, 2, 2, 0, 0, 1, 1)


def feature(position, kind="Point", **properties):
    geometry = position and {"type": kind, "coordinates": position}
    return {"type": "Feature", "geometry": geometry, "properties": properties or None}


def collection(*features, **members):
    return {"type": "FeatureCollection", "features": list(features), **members}


def test_geojson_points_become_columns():
    features = [feature([25, 60.5], a=1, latitude="high"), feature(None, a="x"), feature([1, 2, 3])]
    for value in collection(*features), features:
        assert is_geojson(value)
        assert geojson_table(value).to_pydict() == {
            "a": ["1", "x", None],
            "input_latitude": ["high", None, None],
            "longitude": [25, None, 1],
            "latitude": [60.5, None, 2],
            "elevation": [None, None, 3],
        }
    assert geojson_table(feature([1, 2])).to_pydict() == {"longitude": [1], "latitude": [2]}


@pytest.mark.parametrize("value", [[], [1], {"type": "Feature"}, [{"type": ["a"]}], {"a": 1}])
def test_other_json_is_not_geojson(value):
    assert not is_geojson(value)


def test_points_that_the_properties_hold_already_are_not_repeated():
    assert geojson_table(feature([25, 60], lat=60, lon=25)).column_names == ["lat", "lon"]


def test_projected_geojson_is_not_called_degrees():
    old = collection(feature([385_000, 6_672_000]), crs={"properties": {"name": "EPSG:3067"}})
    assert geojson_table(old).column_names == ["easting", "northing"]


@pytest.mark.parametrize(
    "bad", [feature([[0, 0], [1, 1]], "LineString"), feature([1]), feature(["a", "b"]), 5, {}]
)
def test_a_feature_that_is_no_point_is_named(bad):
    with pytest.raises(InputError, match="feature 2 is not a GeoJSON point"):
        geojson_table(collection(feature([0, 0]), bad))


def geoparquet(shapes, **about):
    described = {"primary_column": "where", "columns": {"where": {"encoding": "WKB"} | about}}
    table = pa.table({"n": range(len(shapes)), "where": shapes})
    return table.replace_schema_metadata({"geo": json.dumps(described)})


def point(x, y):
    return struct.pack("<BI2d", 1, 1, x, y)


def test_wkb_points_of_every_kind():
    shapes = [
        LINE,
        point(25, 60),
        None,
        struct.pack(">BI2d", 0, 1, 1, 2),
        struct.pack("<BI3d", 1, 1001, 3, 4, 5),
        struct.pack("<BI3d", 1, 2001, 6, 7, 99),
        point(float("nan"), float("nan")),
    ]
    table = with_geoparquet_points(geoparquet(shapes).slice(1))
    assert table.to_pydict() == {
        "n": [1, 2, 3, 4, 5, 6],
        "longitude": [25, None, 1, 3, 6, None],
        "latitude": [60, None, 2, 4, 7, None],
        "elevation": [None, None, None, 5, None, None],
    }
    assert not table.schema.metadata


def test_points_stored_as_records():
    table = with_geoparquet_points(geoparquet([{"x": 1.0, "y": 2.0}, None], encoding="point"))
    assert table.to_pydict() == {"n": [0, 1], "longitude": [1, None], "latitude": [2, None]}


@pytest.mark.parametrize(
    ("x", "system", "name"),
    [
        (1, {"type": "ProjectedCRS"}, "easting"),
        (1, {"type": "GeographicCRS"}, "longitude"),
        (1, None, "longitude"),
        (1000, None, "easting"),
    ],
)
def test_only_degrees_are_called_longitude(x, system, name):
    assert with_geoparquet_points(geoparquet([point(x, 2)], crs=system)).column_names[1] == name


def test_tables_without_points_stay_as_they_are():
    for table in pa.table({"a": [1]}), geoparquet([LINE]), geoparquet([point(1, 2)]).select(["n"]):
        assert with_geoparquet_points(table) is table


def test_another_shape_among_points_is_named():
    with pytest.raises(InputError, match="another shape in row 2"):
        with_geoparquet_points(geoparquet([point(1, 2), LINE]))
