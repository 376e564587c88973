"""Write places as GeoJSON (RFC 7946), which a GIS opens."""

import json
from itertools import pairwise
from pathlib import Path
from typing import TypedDict

import pandas as pd

from densweep.places.outlines import Outlines

_DATE_LINE = 180.0
Position = list[float]  # longitude and latitude


class Geometry(TypedDict):
    type: str
    coordinates: object


def write_geojson(places: pd.DataFrame, outlines: Outlines, path: Path) -> None:
    """A feature for each row of `places`, with its columns as properties. Zoned times are UTC."""
    records = places.to_json(
        orient="records", lines=True, date_format="iso", date_unit="us", default_handler=str
    )
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write('{"type":"FeatureCollection","features":[')
        for place, properties in enumerate(records.strip().splitlines()):
            geometry = json.dumps(_geometry(outlines.at(place).tolist()), separators=(",", ":"))
            file.write(",\n" if place else "\n")
            file.write(f'{{"type":"Feature","geometry":{geometry},"properties":{properties}}}')
        file.write("\n]}\n")


def _geometry(corners: list[Position]) -> Geometry:
    """An outline is cut at the date line, or else it would be drawn round the globe."""
    if len(corners) == 1:
        return {"type": "Point", "coordinates": corners[0]}
    is_line = len(corners) == 2
    parts = [corners]
    if max(corners)[0] > _DATE_LINE:
        west, east = _cut(corners, is_line)
        parts = [west, [[round(x - 360, 7), y] for x, y in east]]
    shapes = parts if is_line else [[[*part, part[0]]] for part in parts]
    kind = "LineString" if is_line else "Polygon"
    if len(shapes) == 1:
        return {"type": kind, "coordinates": shapes[0]}
    return {"type": f"Multi{kind}", "coordinates": shapes}


def _cut(corners: list[Position], is_line: bool) -> tuple[list[Position], list[Position]]:
    """The parts west and east of the date line."""
    path = corners[:1]
    for (x, y), (next_x, next_y) in pairwise(corners if is_line else [*corners, corners[0]]):
        if min(x, next_x) < _DATE_LINE < max(x, next_x):
            path.append([_DATE_LINE, y + (next_y - y) * (_DATE_LINE - x) / (next_x - x)])
        path.append([next_x, next_y])
    path = path if is_line else path[:-1]
    west = [corner for corner in path if corner[0] <= _DATE_LINE]
    return west, [corner for corner in path if corner[0] >= _DATE_LINE]
