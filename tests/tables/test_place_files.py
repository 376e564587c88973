"""Files of points are read, and a table of nothing but places is measured along the globe."""

import json
import struct

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from densweep.study.prepare import prepare
from densweep.tables.frames import as_table
from densweep.tables.read import ReadOptions, read_table

PLACES = np.random.default_rng(0).normal([151, -33], 0.1, (40, 2))


def chosen(table, **options):
    preparation = prepare(table, **options).preparation
    return preparation.coding.metric.name, preparation.columns


def test_a_latitude_and_a_longitude_alone_are_geographic():
    frame = pd.DataFrame(PLACES, columns=["pickupLng", "pickupLat"]).assign(id=range(40), kind="a")
    assert chosen(as_table(frame)) == ("geographic", ["pickupLat", "pickupLng"])
    assert chosen(as_table(frame), metric="euclidean")[0] == "euclidean"
    assert chosen(as_table(frame.assign(fare=PLACES[::-1, 0])))[0] == "euclidean"


@pytest.mark.parametrize(
    ("names", "unit"), [(["x", "y"], 1), (["price", "lat"], 1), (["lon", "lat"], 1e7)]
)
def test_other_pairs_are_not(names, unit):
    assert chosen(as_table(pd.DataFrame(PLACES * unit, columns=names)))[0] == "euclidean"


def test_geojson_and_geoparquet_are_read_as_places(tmp_path):
    features = [
        {"type": "Feature", "geometry": {"type": "Point", "coordinates": place}, "properties": {}}
        for place in PLACES.tolist()
    ]
    collection = {"type": "FeatureCollection", "features": features}
    (tmp_path / "a.geojson").write_text(json.dumps(collection))
    geo = {"primary_column": "geometry", "columns": {"geometry": {"encoding": "WKB"}}}
    points = pa.table({"geometry": [struct.pack("<BIdd", 1, 1, *place) for place in PLACES]})
    (tmp_path / "parts").mkdir()
    part = tmp_path / "parts/a.parquet"
    pq.write_table(points.replace_schema_metadata({"geo": json.dumps(geo)}), part)
    for path in tmp_path / "a.geojson", part, part.parent:
        table = read_table(path, ReadOptions())
        np.testing.assert_array_equal(table.frame, PLACES)
        assert chosen(table) == ("geographic", ["latitude", "longitude"])
