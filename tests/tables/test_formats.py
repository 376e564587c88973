"""Every format gives the same table, and a format that is not read is refused by its name."""

import datetime
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal
from saving import READINGS, read_saved

from densweep import InputError
from densweep.tables.frames import as_table
from densweep.tables.read import ReadOptions, read_table
from densweep.tables.size import size_of
from densweep.tables.write import with_results


def write_zstd(frame, path):
    with pa.output_stream(path) as file:
        file.write(frame.to_csv(index=False).encode())


def write_stream(frame, path):
    table = pa.table(frame)
    with pa.ipc.new_stream(path, table.schema) as file:
        file.write(table)


def write_folder(frame, path):
    path.mkdir()
    (path / "_SUCCESS").touch()
    for part in range(12):
        frame[5 * part : 5 * part + 5].to_parquet(path / f"part-{part}.parquet")


def write_json(**options):
    return lambda frame, path: frame.to_json(path, **options)


WRITERS = {
    **dict.fromkeys(
        ["a.csv", "a.csv.gz", "a.csv.bz2", "a.csv.xz", "a.zip"],
        lambda frame, path: frame.to_csv(path, index=False),
    ),
    **dict.fromkeys(["a.jsonl", "a.jsonl.gz", "a.log"], write_json(orient="records", lines=True)),
    **{
        f"{form}.json": write_json(orient=form) for form in ("records", "columns", "index", "split")
    },
    "table.json": write_json(orient="table", index=False),
    "a.csv.zst": write_zstd,
    "a.feather": pd.DataFrame.to_feather,
    "a.arrows": write_stream,
    "a.parquet": pd.DataFrame.to_parquet,
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "export": write_folder,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_reads_alike_with_the_users_marks(tmp_path, name):
    frame, expected = READINGS.copy(), READINGS.copy()
    frame.loc[7, ["site", "temp"]], expected.loc[7, ["site", "temp"]] = ("<LOD", -999.0), np.nan
    WRITERS[name](frame, path := tmp_path / name)
    table = read_table(path, ReadOptions(missing=["-999", "<LOD"]))
    assert_frame_equal(table.frame, expected)
    assert with_results(table, [], {}).to_pydict() == frame.to_dict("list")
    rows, cells = size_of(path)
    assert rows >= len(frame)
    assert frame.size <= cells < 30 * frame.size


@pytest.mark.parametrize(
    "name", ["a.csv.gz", "a.csv.xz", "a.csv.zst", "a.zip", "a.feather", "records.json"]
)
def test_a_file_that_was_cut_short_is_refused(tmp_path, name):
    WRITERS[name](READINGS, path := tmp_path / name)
    with pytest.raises(InputError, match="cannot be read"):
        read_saved(path, path.read_bytes()[:-40])


@pytest.mark.parametrize(
    ("name", "kind"),
    [("a.sav", "SPSS"), ("a.DTA", "Stata"), ("a.pkl.gz", "pickle"), ("a.tar.gz", "archive")],
)
def test_other_formats_are_refused_by_name(tmp_path, name, kind):
    with pytest.raises(InputError, match=f"does not read {kind} files"):
        read_saved(tmp_path / name, "a,b\n1,2\n")


def test_an_archive_of_two_files_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in "a.csv", "b.csv", "__MACOSX/._a.csv":
            archive.writestr(name, "x\n1\n")
    with pytest.raises(InputError, match=r"holds a\.csv, b\.csv;"):
        read_table(tmp_path / "a.zip", ReadOptions())


def test_partitions_become_columns(tmp_path):
    frame = READINGS.assign(year=np.repeat([9, 10], 30), shop="007")
    frame.to_parquet(tmp_path / "export", partition_cols=["year", "shop"])
    assert_frame_equal(read_table(tmp_path / "export", ReadOptions()).frame, frame)


def test_nested_json_under_a_key(tmp_path):
    text = '{"ok": true, "rows": [{"at": {"x": 1.5}, "v": "1.10"}, {"at": {"x": "NA"}, "n": 2}]}'
    table = read_saved(tmp_path / "a.json", text)
    expected = pd.DataFrame({"at.x": [1.5, None], "v": ["1.10", None], "n": [None, 2]})
    assert_frame_equal(table.frame, expected.astype({"n": "Int64"}))
    assert "'rows'" in table.notes[0]


def test_json_that_quotes_all_its_numbers(tmp_path):
    table = read_saved(tmp_path / "a.json", READINGS.astype(str).to_json(orient="records"))
    assert_frame_equal(table.frame, READINGS)


def workbook(frame):
    book = openpyxl.Workbook()
    for row in [list(frame), *frame.astype(object).to_numpy().tolist()]:
        book.active.append(row)
    return book


def read_book(book, folder, **options):
    book.save(folder / "a.xlsx")
    return read_table(folder / "a.xlsx", ReadOptions(**options))


def test_a_worksheets_typed_cells_are_not_parsed_again(tmp_path):
    day = datetime.datetime(2026, 1, 5)
    typed = {"dose": [1.125, 3.625, 4], "code": ["1.10", "1.1", "12"], "open": [True, False, True]}
    typed["when"] = [day, day.replace(hour=9), day]
    frame = pd.DataFrame({"x": ["1,5", "2,25", 3.625]} | typed)
    table = read_book(workbook(frame), tmp_path)
    assert table.frame["dose"].tolist() == typed["dose"]
    assert with_results(table, ["x"], {}).to_pydict() == {"x": [1.5, 2.25, 3.625]} | typed


def test_hidden_sheets_are_read_only_by_name(tmp_path):
    book = workbook(READINGS)
    hidden = book.create_sheet("lookup")
    for row in range(5):
        hidden.append(["a", row])
    hidden.sheet_state = "veryHidden"
    table = read_book(book, tmp_path)
    assert_frame_equal(table.frame, READINGS)
    assert "'lookup'" in table.notes[0]
    assert len(read_book(book, tmp_path, sheet="lookup").frame) == 5


def test_a_stray_cell_is_left_out_or_named(tmp_path):
    book = workbook(READINGS)
    book.active["XFD1048576"].number_format = "0.00"
    book.active["Z900"] = "x"
    table = read_book(book, tmp_path)
    assert_frame_equal(table.frame, READINGS)
    assert "Row 900" in table.notes[0]
    book.active["XFD1048576"] = "x"
    with pytest.raises(InputError, match="cell XFD1048576"):
        read_book(book, tmp_path)


FRAMES = {
    "named index": READINGS.set_index("site"),
    "named range": READINGS.rename_axis("row"),
    "two index levels": READINGS.set_index(["site", "temp"]),
    "filtered": READINGS[READINGS.temp > 15],
    "numbers as names": READINGS.set_axis([3, 1, 2], axis=1),
    "two levels of names": READINGS.groupby("site").agg(["min", "max"]),
    "other types": pd.DataFrame(
        {
            "level": pd.Categorical([3, 1]),
            "text": ["1.5", "2"],
            "id": pd.array([2**62 + 1, None]),
            "open": [True, None],
            "day": datetime.date(2026, 1, 5),
        }
    ),
}


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_reads_as_its_parquet_file_does(tmp_path, name):
    frame, before = FRAMES[name], FRAMES[name].copy(deep=True)
    frame.to_parquet(tmp_path / "a.parquet")
    expected = read_table(tmp_path / "a.parquet", ReadOptions(missing=["3"])).frame
    for data in frame, pa.table(frame).to_reader():
        assert_frame_equal(as_table(data, ["3"]).frame, expected)
    assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (np.eye(2, dtype=">f4"), {"column_1": [1, 0], "column_2": [0, 1]}),
        (np.array([(1, 2.5)], [("a", ">i2"), ("b", ">f8")]), {"a": [1], "b": [2.5]}),
        ([[1, "a"], [2, "b"]], {"column_1": [1, 2], "column_2": ["a", "b"]}),
        (pd.Series([1, 2], name="x"), {"x": [1, 2]}),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), {"a": [1], "a.1": [2]}),
        (pd.DataFrame({"a": [1.5, "2.5", 3]}), {"a": [1.5, 2.5, 3]}),
        (pd.DataFrame({"a": ["x", True, 3]}), {"a": ["x", "True", "3"]}),
        (pd.Series(pd.cut([1], [0, 2]), name="bin"), {"bin": ["(0, 2]"]}),
        (pd.Series([pd.Period("2026-03")], name="month"), {"month": ["2026-03"]}),
        (pd.DataFrame({"a": pd.arrays.SparseArray([0.0, 2.0])}), {"a": [0, 2]}),
    ],
)
def test_data_in_memory(data, expected):
    assert as_table(data).frame.to_dict("list") == expected


@pytest.mark.parametrize("data", [np.zeros((2, 2, 2)), [], 5, None])
def test_what_is_no_table_is_refused(data):
    with pytest.raises(InputError, match=r"not a table|no rows"):
        as_table(data)
