"""Vectors in one column or in many: how they are read, chosen, scaled and described."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import densweep
from densweep import InputError
from densweep.study.prepare import prepare
from densweep.tables.describing import describing_columns
from densweep.tables.frames import as_table
from densweep.tables.preparation import Preparation
from densweep.tables.read import ReadOptions, read_table
from densweep.tables.size import size_of
from densweep.tables.table import Table
from densweep.tables.write import with_results, write_csv

RNG = np.random.default_rng(0)
TOPIC = np.arange(120) % 3
VECTORS = (RNG.normal(size=(3, 64))[TOPIC] + RNG.normal(0, 0.3, (120, 64))).astype(np.float32)
NOTES = pd.DataFrame({"topic": [f"t{each}" for each in TOPIC], "words": RNG.normal(90, 9, 120)})
PIXELS = RNG.integers(0, 256, (120, 64)) * (RNG.random((120, 64)) < 0.4)
PIXELS[:, :4] //= 50  # a dim border
FIXED = pa.FixedSizeListArray.from_arrays(VECTORS.ravel(), 64)


def decided(prepared):
    return prepared.preparation.coding.metric.name, prepared.preparation.scale


def described(table, prepared):
    others = prepared.record["describing"]
    return list(describing_columns(table, prepared.preparation, others, None, prepared.is_used)[0])


@pytest.mark.parametrize(
    ("suffix", "column"),
    [
        (".parquet", pa.array(list(VECTORS))),
        (".parquet", FIXED),
        (".parquet", pa.FixedShapeTensorArray.from_numpy_ndarray(VECTORS.reshape(-1, 8, 8))),
        (".csv", [str(row) for row in VECTORS.tolist()]),
        (".csv", [str(row) for row in VECTORS]),
        (".json", VECTORS.tolist()),
        (".json", [json.dumps(row) for row in VECTORS.tolist()]),
    ],
)
def test_a_column_of_vectors_is_what_gets_clustered(tmp_path, suffix, column):
    path = tmp_path / f"notes{suffix}"
    if suffix == ".parquet":
        pq.write_table(pa.table(NOTES).append_column("v", column), path)
    elif suffix == ".csv":
        NOTES.assign(v=column).to_csv(path, index=False)
    else:
        path.write_text(json.dumps(NOTES.assign(v=column).to_dict("records")))
    assert size_of(path).cells >= VECTORS.size / 2
    read_table(path, ReadOptions()).save(tmp_path / "table.parquet")
    table = Table.load(tmp_path / "table.parquet")
    prepared = prepare(table)
    assert decided(prepared) == ("cosine", "none")
    assert prepared.record["columns"]["used"] == ["v"]
    assert_allclose(prepared.coded, VECTORS, atol=1e-6)
    assert described(table, prepared) == ["topic", "words"]

    rows = with_results(table, ["v"], {})
    assert rows["v"].to_pylist() == pa.array(column).to_pylist()
    write_csv(rows, tmp_path / "labels.csv")
    stored = Preparation.from_json(json.loads(json.dumps(prepared.record["preparation"])))
    again, _ = stored.apply(read_table(tmp_path / "labels.csv", ReadOptions()))
    assert_allclose(again, prepared.coded, atol=1e-6)


@pytest.mark.parametrize("spell", [list, str])
def test_a_missing_vector_excludes_its_row(spell):
    cells = [spell(row) for row in VECTORS.tolist()]
    cells[:3] = None, spell([]), spell([np.nan] * 64)
    prepared = prepare(as_table(NOTES.assign(v=cells)))
    assert_array_equal(prepared.coded, VECTORS[3:])
    assert "'v' (3)" in prepared.record["warnings"][-1]


@pytest.mark.parametrize(
    ("spell", "cell", "problem"),
    [
        (list, [0.5, 1.5], "has 2 numbers, but the vectors have 64"),
        (list, [np.inf] * 64, "must be finite"),
        (list, "failed", "not a list of numbers"),
        (str, "failed", "not a list of numbers"),
        (str, "[0.1 0.2 ... 0.3]", "lost numbers"),
    ],
)
def test_a_bad_vector_is_named(spell, cell, problem):
    cells = [spell(row) for row in VECTORS.tolist()]
    cells[4] = cell
    with pytest.raises(InputError, match=f"row 5, column 'v' .*{problem}"):
        prepare(as_table(NOTES.assign(v=cells)))


def test_baskets_and_pairs_do_not_displace_measurements():
    baskets = [RNG.permutation(9)[:4].tolist() for _ in TOPIC]
    table = as_table(NOTES.assign(basket=baskets, pair=list(VECTORS[:, :2])))
    assert prepare(table).preparation.columns == ["words"]
    assert prepare(table, metric="jaccard").preparation.kinds == ["basket"]


def test_named_vectors_and_measurements_are_standardised_together():
    table = as_table(NOTES.assign(v=list(VECTORS)))
    prepared = prepare(table, columns=["v", "words"])
    assert decided(prepared) == ("euclidean", "standard")
    assert_allclose(prepared.coded.std(axis=0), np.ones(65))
    assert decided(prepare(table, metric="euclidean")) == ("euclidean", "none")
    assert prepare(table, exclude=["v"]).preparation.columns == ["words"]


@pytest.mark.parametrize("width", [5, 64])
def test_rows_of_unit_length_are_compared_by_cosine(width):
    some = VECTORS[:, :width]
    unit = some / np.linalg.norm(some, axis=1, keepdims=True)
    assert decided(prepare(as_table(unit))) == ("cosine", "none")
    assert decided(prepare(as_table(some)))[0] == "euclidean"


def test_pixels_keep_their_unit_and_describe_nothing():
    table = as_table(pd.DataFrame(PIXELS).add_prefix("pixel").assign(digit=TOPIC, blank=0))
    prepared = prepare(table)
    assert decided(prepared) == ("euclidean", "none")
    assert_array_equal(prepared.coded, PIXELS)
    assert described(table, prepared) == ["digit"]
    assert decided(prepare(table, scale="standard"))[1] == "standard"


@pytest.mark.parametrize(
    "values",
    [
        VECTORS * np.geomspace(1, 100, 64),
        VECTORS * np.where(np.arange(64) < 5, 0.01, 1),
        np.where(np.eye(120, 64), -999, VECTORS),
        np.clip(VECTORS.round() + 3, 1, 5),
    ],
    ids=["units", "a few small units", "codes for missing", "ratings"],
)
def test_other_wide_tables_are_standardised(values):
    table = as_table(values)
    prepared = prepare(table)
    assert decided(prepared) == ("euclidean", "standard")
    assert np.abs(prepared.coded).max() < 12
    assert described(table, prepared) == prepared.record["describing"]


def test_a_series_of_arrays_is_studied_and_predicted(tmp_path):
    vectors = pd.Series(list(VECTORS), name="v")
    study = densweep.analyze(vectors, methods="none", replicates=0)
    assert pd.crosstab(study.labels["segment"], TOPIC).max().sum() == 120
    assert "v[" not in study.clusters.to_csv() + study.labels.to_csv()
    for new in vectors, VECTORS:
        assert_array_equal(study.predict(new)["segment"], study.labels["segment"])


def test_single_precision_stays_single_and_changes_no_distance():
    unit = VECTORS / np.linalg.norm(VECTORS, axis=1, keepdims=True)
    unit[0, 0] = 1e-44
    for data, expected in (unit[1:], unit[1:]), (pd.Series(list(unit * 9)), unit * 9):
        prepared = prepare(as_table(data))
        assert prepared.coded.dtype == np.float32
        points = prepared.preparation.coding.points
        assert_array_equal(points(prepared.coded).values, points(expected.astype(float)).values)
