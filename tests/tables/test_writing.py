import csv
import datetime
import decimal
import uuid

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from saving import read_saved

from densweep.tables.frames import as_table
from densweep.tables.table import Table
from densweep.tables.write import with_results, write_csv, write_parquet

TEXTS = ["=SUM(A1)", "+cmd", "-2+3", "@x", "\t=1", " =1", "-", "-5", "007", 'a "b", c', "a=b"]


def test_formulas_stay_text_in_csv_and_exact_in_parquet(tmp_path):
    frame = pd.DataFrame({"=name": TEXTS, "number": -1.5, "items": [["=a", "b"]] * len(TEXTS)})
    frame = frame.assign(level=pd.Categorical(TEXTS), day=datetime.date(2026, 1, 5))
    write_csv(frame, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    assert header[0] == "'=name"
    expected = ["'" + text for text in TEXTS[:6]] + TEXTS[6:]
    assert rows == [[text, "-1.5", "'=a, b", text, "2026-01-05"] for text in expected]
    write_parquet(frame, tmp_path / "a.parquet")
    assert pd.read_parquet(tmp_path / "a.parquet")["=name"].tolist() == TEXTS


def test_input_columns_of_our_names_are_kept():
    table = as_table(pd.DataFrame({"role": ["a"], "input_role": 1}))
    rows = with_results(table, [], {"role": pa.array(["core"])})
    assert rows.to_pydict() == {"input_input_role": ["a"], "input_role": [1], "role": ["core"]}


def passed_through(table, folder, clustered=()):
    """The column `v` in each file of labels, by way of the stored table."""
    table.save(folder / "table.parquet")
    rows = with_results(Table.load(folder / "table.parquet"), clustered, {})
    write_csv(rows, folder / "labels.csv")
    write_parquet(rows, folder / "labels.parquet")
    with (folder / "labels.csv").open(newline="") as file:
        texts = [row["v"] for row in csv.DictReader(file)]
    return texts, pq.read_table(folder / "labels.parquet")["v"]


def read_column(cells, folder, **options):
    text = pd.DataFrame({"x": [1.5, 2.5, 4.5], "v": cells}).to_csv(index=False)
    return read_saved(folder / "a.csv", text, **options)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.1", "1.10", "1.2"], None),
        (["1.9", "1.10", "1.2"], None),
        (["1234567890123456789", "", "1234567890123456788"], None),
        (["1234567890123456789.0", "1.0", "1234567890123456788.0"], None),
        (["1234567890123456789.5", "1.5", "2.5"], None),
        (["007", "7", "8"], None),
        (["1E5", "10E4", "2E3"], None),
        (["5 kg", "6 kg", "7 kg"], None),
        (["-$5", "$6", "$1,200"], None),
        (["1", "NA", "-"], None),
        (["a", "a ", "b"], None),
        (["1", "", "-3"], [1, None, -3]),
        (["1.5", "NA", "2"], [1.5, None, 2]),
        (["1.0", "2.25", "3.0"], [1, 2.25, 3]),
        (["10.50", "3.00", "-0.25"], [10.5, 3, -0.25]),
    ],
)
def test_a_text_files_column_comes_back_as_it_was(tmp_path, cells, numbers):
    texts, stored = passed_through(read_column(cells, tmp_path), tmp_path)
    assert texts == cells
    assert stored.to_pylist() == (numbers or [cell or None for cell in cells])


def test_a_programs_exponents_stay_numbers(tmp_path):
    table = read_column(["1e-05", "1.500000000000000000e+00", "0.10000000000000001"], tmp_path)
    assert passed_through(table, tmp_path)[1].to_pylist() == [1e-5, 1.5, 0.1]


def test_a_clustered_column_is_written_as_it_was_read(tmp_path):
    table = read_column(["5 kg", "<LOD", "7.5 kg"], tmp_path, missing=["<LOD"])
    assert passed_through(table, tmp_path, ["v"])[1].to_pylist() == [5, None, 7.5]


MOMENT = datetime.datetime(2026, 1, 5, 9, 30)
TYPED = [
    (pa.int64(), 1234567890123456789, "1234567890123456789"),
    (pa.uint64(), 2**64 - 1, "18446744073709551615"),
    (pa.float16(), 1.5, "1.5"),
    (pa.float32(), 0.1, "0.1"),
    (pa.decimal128(30, 2), decimal.Decimal("1.10"), "1.10"),
    (pa.bool_(), True, "true"),
    (pa.null(), None, ""),
    (pa.string_view(), " 007", " 007"),
    (pa.binary(), b"\x01\xff", "01ff"),
    (pa.uuid(), uuid.UUID(int=1).bytes, str(uuid.UUID(int=1))),
    (pa.date32(), datetime.date(9999, 12, 31), "9999-12-31"),
    (pa.time32("ms"), MOMENT.time(), "09:30:00"),
    (pa.timestamp("ms", "UTC"), MOMENT, "2026-01-05 09:30:00Z"),
    (pa.duration("ns"), 10**9, "0 days 00:00:01"),
    (pa.dictionary(pa.int32(), pa.string()), "a", "a"),
    (pa.list_(pa.string()), ["a, b", "c"], '["a, b", "c"]'),
    (pa.large_list(pa.string_view()), ["a", "b"], "a, b"),
    (pa.list_(pa.float32(), 2), [1, 2.5], "[1, 2.5]"),
    (pa.list_(pa.list_(pa.int8())), [[1], []], "[[1], []]"),
    (pa.map_(pa.string(), pa.int64()), [("a", 1)], '[["a", 1]]'),
    (pa.struct({"a": pa.binary()}), {"a": b"\xff"}, '{"a": "ff"}'),
]


@pytest.mark.parametrize(("kind", "value", "text"), TYPED, ids=[str(each[0]) for each in TYPED])
def test_every_arrow_type_passes_through(tmp_path, kind, value, text):
    column = pa.chunked_array([pa.array([value, None], kind)])
    texts, stored = passed_through(as_table(pa.table({"x": [1, 2], "v": column})), tmp_path)
    assert texts == [text, ""]
    assert stored.equals(column)


def test_a_type_that_parquet_lacks_becomes_text(tmp_path):
    union = pa.UnionArray.from_sparse(
        pa.array([0, 1], pa.int8()), [pa.array([1, 2]), pa.array("ab")]
    )
    texts, stored = passed_through(as_table(pa.table({"x": [1, 2], "v": union})), tmp_path)
    assert texts == stored.to_pylist() == ["1", "b"]
