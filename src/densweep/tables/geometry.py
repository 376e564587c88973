"""The points of GeoJSON and GeoParquet files as columns of longitude and latitude."""

import json
from typing import Any

import numpy as np
import pyarrow as pa

from densweep.engine.coordinates import latitude_first
from densweep.errors import InputError
from densweep.tables.arrow_types import is_number_type, legible

_DEGREES, _PLANE = ("longitude", "latitude", "elevation"), ("easting", "northing", "elevation")
# The types of point in well-known binary (WKB), with the bytes that each takes.
_WKB_BYTES = {1: 21, 1001: 29, 2001: 29, 3001: 37}
_WKB_WITH_ELEVATION = (1001, 3001)
_SAME_PLACE = 1e-5  # degrees, or about a metre


def is_geojson(value: Any) -> bool:
    """Whether parsed JSON is a feature collection, or features as GeoJSON Lines holds them."""
    first = value[0] if isinstance(value, list) and value else value
    member = {"FeatureCollection": "features", "Feature": "geometry"}
    return isinstance(first, dict) and member.get(str(first.get("type"))) in first


def geojson_table(value: Any) -> pa.Table:
    """A row for each feature: its properties and its point. No geometry means missing values."""
    collection = value if isinstance(value, dict) else {"features": value}
    features = collection.get("features", [value])
    if not isinstance(features, list) or not features:
        raise InputError("the GeoJSON has no features")
    points, records = np.full((len(features), 3), np.nan), []
    for row, feature in enumerate(features):
        try:
            position = _position(feature["geometry"])
            points[row, : len(position)] = position
            named = {"id": feature["id"]} if "id" in feature else {}
            records.append(named | (feature.get("properties") or {}))
        except (KeyError, TypeError, ValueError, OverflowError):
            raise InputError(
                f"feature {row + 1} is not a GeoJSON point. Only points can be clustered; "
                "a GIS can replace lines and polygons by their centroids."
            ) from None
    names = dict.fromkeys(name for record in records for name in record)
    table = pa.table({name: _column([each.get(name) for each in records]) for name in names})
    # Before RFC 7946, a file could name a system other than degrees.
    return _with_points(table, points, "crs" not in collection or _could_be_degrees(points))


def _position(geometry: Any) -> list[float]:
    if geometry is None:
        return []
    position = geometry["coordinates"]
    if geometry["type"] != "Point" or not isinstance(position, list) or len(position) == 1:
        raise ValueError
    return position[:3]


def _column(values: list[Any]) -> pa.Array:
    """JSON lets a property change its type from feature to feature. Such a one becomes text."""
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError):
        return pa.array(map(legible, values), pa.string())


def with_geoparquet_points(table: pa.Table) -> pa.Table:
    """The table with its main geometry column turned into coordinates, if that holds points."""
    metadata = dict(table.schema.metadata or {})
    if b"geo" not in metadata:
        return table
    try:
        described = json.loads(metadata.pop(b"geo"))
        name = described["primary_column"]
        about, column = described["columns"][name], table[name]
        encoding = about["encoding"]
    except (KeyError, TypeError, ValueError):
        return table  # tools that drop or rename a column leave its description behind
    if isinstance(column.type, pa.BaseExtensionType):
        column = column.cast(column.type.storage_type)
    if encoding == "point" and pa.types.is_struct(column.type):
        axes = dict(zip((field.name for field in column.type), column.flatten(), strict=True))
        absent = pa.chunked_array([np.full(len(column), np.nan)])
        points = np.column_stack([axes.get(axis, absent).to_numpy() for axis in "xyz"])
    elif encoding == "WKB" and column.type in (pa.binary(), pa.large_binary(), pa.binary_view()):
        points, is_other = _decode_wkb(column.cast(pa.large_binary()).combine_chunks())
        if np.isnan(points).all():
            return table
        for row in np.flatnonzero(is_other)[:1]:
            raise InputError(f"column {name!r} holds points, but another shape in row {row + 1}")
    else:
        return table
    system = about.get("crs", {})  # absent for degrees, and null if nobody knows
    is_planar = any(kind in json.dumps(system) for kind in ("ProjectedCRS", "EngineeringCRS"))
    in_degrees = _could_be_degrees(points) if system is None else not is_planar
    # A box around each point may be stored for readers to filter by. It only repeats the point.
    boxes = {path[0] for path in about.get("covering", {}).get("bbox", {}).values()}
    rest = table.drop_columns([each for each in table.column_names if each in {name, *boxes}])
    return _with_points(rest.replace_schema_metadata(metadata), points, in_degrees)


def _decode_wkb(column: pa.LargeBinaryArray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's x, y and z, with NaN for none; and which rows hold something else."""
    offsets = np.frombuffer(column.buffers()[1], np.int64, len(column) + 1, 8 * column.offset)
    content = np.frombuffer(column.buffers()[2] or b"", np.uint8)
    is_filled = column.is_valid().to_numpy(zero_copy_only=False)
    points, is_other = np.full((len(column), 3), np.nan), is_filled.copy()
    for kind, size in _WKB_BYTES.items():
        rows = np.flatnonzero(is_filled & (np.diff(offsets) == size))
        if not len(rows):
            continue
        records = np.lib.stride_tricks.sliding_window_view(content, size)[offsets[rows]]
        axes = 3 if kind in _WKB_WITH_ELEVATION else 2
        for flag, byte_order in enumerate("><"):
            kinds = records[:, 1:5].copy().view(f"{byte_order}u4")[:, 0]
            fits = (records[:, 0] == flag) & (kinds == kind)
            points[rows[fits], :axes] = records[fits, 5 : 5 + 8 * axes].view(f"{byte_order}f8")
            is_other[rows[fits]] = False
    return points, is_other


def _could_be_degrees(points: np.ndarray) -> bool:
    return not (np.abs(points[:, :2]) > [360, 90]).any()


def _with_points(table: pa.Table, points: np.ndarray, in_degrees: bool) -> pa.Table:
    """A column that has the name of an added one is kept as input_NAME."""
    added = dict(zip(_DEGREES if in_degrees else _PLANE, points.T, strict=True))
    if not np.nan_to_num(added["elevation"]).any():
        del added["elevation"]
    if in_degrees and _repeats(table, points):
        del added["longitude"], added["latitude"]
    for name, values in added.items():
        other = name
        while other in table.column_names:
            other = f"input_{other}"
        column = pa.array(values, from_pandas=True)
        if not table.num_columns:
            table = pa.table({name: column})
            continue
        names = [other if each == name else each for each in table.column_names]
        renamed = table.rename_columns(names).replace_schema_metadata(table.schema.metadata)
        table = renamed.append_column(name, column)
    return table


def _repeats(table: pa.Table, points: np.ndarray) -> bool:
    """Whether the points are there already, as in a layer that was made from a table."""
    columns = [table[at] for at in latitude_first(table.column_names) or ()]
    if not columns or not all(is_number_type(column.type) for column in columns):
        return False
    own = np.column_stack([column.cast(pa.float64(), safe=False).to_numpy() for column in columns])
    return np.allclose(own, points[:, [1, 0]], rtol=0, atol=_SAME_PLACE, equal_nan=True)
