"""The table in a JSON or JSON Lines file. Nested objects become columns such as `place.lat`."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from densweep.errors import InputError
from densweep.tables.frames import as_table
from densweep.tables.geometry import geojson_table, is_geojson
from densweep.tables.table import Table


def read_json(text: str, missing: Sequence[str]) -> Table:
    notes: list[str] = []
    try:
        values = list(_values(text))
        value = values[0] if len(values) == 1 else values
        if is_geojson(value):
            return as_table(geojson_table(value), missing)
        frame = _frame(value, notes)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"the file cannot be read as JSON: {error}") from None
    # A file without one bare number has put its numbers in quotes.
    is_untyped = not any(
        {int, float} & set(map(type, cells.dropna())) for _, cells in frame.items()
    )
    table = as_table(frame, missing, parse_text=is_untyped)
    table.notes += notes
    return table


def _values(text: str) -> Iterator[Any]:
    """One value for JSON, and one for each line of JSON Lines."""
    decoder, at = json.JSONDecoder(), 0
    while at < len(text):
        if text[at].isspace():
            at += 1
        else:
            value, at = decoder.raw_decode(text, at)
            yield value


def _frame(value: Any, notes: list[str]) -> pd.DataFrame:
    if isinstance(value, dict):
        return _frame_of_object(value, notes)
    if not isinstance(value, list) or len({isinstance(row, dict) for row in value}) > 1:
        raise InputError("the JSON is not a list of rows")
    if _is_records(value):
        return pd.DataFrame([_flat(row) for row in value], dtype=object)
    frame = pd.DataFrame([row if isinstance(row, list) else [row] for row in value], dtype=object)
    is_text = frame[:2].map(lambda cell: isinstance(cell, str)).all(axis=1).tolist()
    if is_text == [True, False]:
        return frame[1:].set_axis(list(frame.iloc[0]), axis=1)
    return frame.set_axis([""] * frame.shape[1], axis=1)


def _frame_of_object(value: dict[str, Any], notes: list[str]) -> pd.DataFrame:
    """Rows under one key, or any of the layouts that pandas writes."""
    if {"columns", "data"} <= value.keys() <= {"columns", "data", "index"}:
        return pd.DataFrame(value["data"], value.get("index"), value["columns"], dtype=object)
    flat = _flat(value)
    tables = {key: rows for key, rows in flat.items() if _is_records(rows)}
    tables.pop("schema.fields", None)
    if len(tables) > 1:
        raise InputError(f"several keys hold a table ({', '.join(tables)}); save one of them alone")
    for key, rows in tables.items():
        if len(flat) > 1:
            notes.append(
                f"The table was taken from {key!r}, and the rest of the file was not read."
            )
        return _frame(rows, notes)
    kinds = set(map(type, value.values()))
    if kinds == {list}:
        return pd.DataFrame(value, dtype=object)
    if kinds != {dict}:
        return _frame([value], notes)
    frame = pd.DataFrame({key: _flat(each) for key, each in value.items()}, dtype=object)
    # Either the outer or the inner keys name the rows: those that count, or else the more numerous.
    inner_count, outer_count = (all(map(str.isdigit, keys)) for keys in frame.axes)
    is_upright = inner_count if inner_count != outer_count else len(frame) >= frame.shape[1]
    frame = frame if is_upright else frame.T
    is_counting = list(frame.index) == list(map(str, range(len(frame))))
    return frame.reset_index(drop=True) if is_counting else frame


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 0 and isinstance(value[0], dict)


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    if dict not in map(type, record.values()):
        return record
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{name}": inner for name, inner in _flat(value).items()}
        else:
            flat[key] = value
    return flat
