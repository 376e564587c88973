"""A file as people save it reads like a clean one, or is refused with the cause."""

import numpy as np
import pandas as pd
import pytest

from densweep import InputError
from densweep.tables.read import ReadOptions, read_table

RNG = np.random.default_rng(0)
CLEAN = pd.DataFrame(
    {
        "müşteri": [f"{number:04d}" for number in range(40)],
        "şehir": RNG.choice(["İstanbul", "Çanakkale", "Muğla", "Eskişehir, Merkez"], 40),
        "spend": RNG.lognormal(7, 1, 40).round(2),
        "visits": RNG.integers(1, 4000, 40),
        "change": RNG.normal(0, 3, 40).round(1),
    }
)
CLEAN.loc[5, "spend"] = np.nan
TEXT = CLEAN.to_csv(index=False)
SEMICOLONS = CLEAN.to_csv(index=False, sep=";", decimal=",")


def grouped(thousands, decimal, **options):
    marks = str.maketrans({",": thousands, ".": decimal})
    numbers = CLEAN.iloc[:, 2:].map(lambda value: f"{value:,}".translate(marks), na_action="ignore")
    return CLEAN.assign(**numbers).to_csv(index=False, **options)


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, name="tablo ş.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, ReadOptions(**options))

    return save_and_read


SAVED = {
    "clean": TEXT,
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "bars": CLEAN.to_csv(index=False, sep="|"),
    "decimal commas": SEMICOLONS,
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "thousands": grouped(",", "."),
    "dots for thousands": grouped(".", ",", sep=";"),
    "spaces for thousands": grouped("\u202f", ",", sep=";"),
    "apostrophes for thousands": grouped("'", "."),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "Windows line ends": TEXT.replace("\n", "\r\n"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "separator line": "sep=;\n" + SEMICOLONS,
    "title": "Customers\nExported 2026-01-05, by the shop\n\n" + TEXT,
    "padded title": "Customers;;;;\n;;;;\n" + SEMICOLONS,
    "empty rows": "\n" + TEXT.replace("\n", "\n\n", 3) + ",,,,\n\n",
    "trailing columns": TEXT.replace("\n", ",,\n"),
    "trailing delimiter in the data": TEXT.replace("\n", ",\n").replace(",\n", "\n", 1),
    "spaces": SEMICOLONS.replace(";", " ; ").replace("\n", " \n"),
    "totals": TEXT + f"Total,,{CLEAN.spend.sum():.2f},{CLEAN.visits.sum()},\n",
    **{mark: CLEAN.to_csv(index=False, na_rep=mark) for mark in ("NA", "n/a", "?", "-", "#DIV/0!")},
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_reads_alike(read, form):
    pd.testing.assert_frame_equal(read(SAVED[form]).frame, CLEAN)


def test_a_windows_encoding_is_reported_or_can_be_named(read):
    guessed = read(SEMICOLONS.encode("cp1254"))
    np.testing.assert_array_equal(guessed.frame.iloc[:, 2:], CLEAN.iloc[:, 2:])
    assert "set `encoding`" in guessed.notes[0]
    pd.testing.assert_frame_equal(read(SEMICOLONS.encode("cp1254"), encoding="cp1254").frame, CLEAN)


@pytest.mark.parametrize("title", ["", "Customers\n\n"])
def test_without_a_header_no_row_is_lost(read, title):
    frame = read(title + CLEAN.to_csv(index=False, header=False)).frame
    assert list(frame) == [f"column_{number}" for number in range(1, 6)]
    pd.testing.assert_frame_equal(frame.set_axis(CLEAN.columns, axis=1), CLEAN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1\n2.5\n", {"x": [1, 2.5]}),
        ("1\n2.5\n", {"column_1": [1, 2.5]}),
        (",x\n0,1.5\n1,2.5\n", {"column_1": [0, 1], "x": [1.5, 2.5]}),
        ("a,a,\n1,2,3\n", {"a": [1], "a.1": [2], "column_3": [3]}),
        ("0,1\n0.5,2.5\n1.5,3.5\n", {"0": [0.5, 1.5], "1": [2.5, 3.5]}),
        ("0,1\n3,2\n1,4\n", {"column_1": [0, 3, 1], "column_2": [1, 2, 4]}),
        (
            "land,2019,2020\nA,1.5,2\nB,3,4\n",
            {"land": ["A", "B"], "2019": [1.5, 3], "2020": [2, 4]},
        ),
        ("a,b\nx,u\ny,u\n", {"a": ["x", "y"], "b": ["u", "u"]}),
        (",a,b\nr,x,u\ns,y,u\n", {"column_1": ["r", "s"], "a": ["x", "y"], "b": ["u", "u"]}),
        ("0,1,2,3\n1,0,0,1\n", {"0": [1], "1": [0], "2": [0], "3": [1]}),
        ("Made,today\n\na,b\n1,2\n3,4\n5,6\n", {"a": [1, 3, 5], "b": [2, 4, 6]}),
        ("x,u\ny,u\nx,v\n", {"column_1": ["x", "y", "x"], "column_2": ["u", "u", "v"]}),
        ("x\ty\nr1\t1\t2\nr2\t3\t4\n", {"column_1": ["r1", "r2"], "x": [1, 3], "y": [2, 4]}),
        ("a,b\n1.234,1\n5.678,2\n", {"a": [1.234, 5.678], "b": [1, 2]}),
        ('a,b\n"$1,200.50",5%\n($3),12.5%\n', {"a": [1200.5, -3], "b": [0.05, 0.125]}),
        ("a;b\n\u22121,5;2,5-\n1e3;+4\n", {"a": [-1.5, 1000], "b": [-2.5, 4]}),
        ("a,b\nNA,1\nDE,2\n", {"a": ["NA", "DE"], "b": [1, 2]}),
        ("a,b\n12345678901234567,1\n2,2\n", {"a": ["12345678901234567", "2"], "b": [1, 2]}),
        ('a,b\n"two\nlines",1\n5" nail,2\n', {"a": ["two\nlines", '5" nail'], "b": [1, 2]}),
    ],
)
def test_small_files(read, text, expected):
    assert read(text).frame.to_dict("list") == expected


def test_columns_set_apart_by_spaces(read):
    assert read("x   y\n1.5  2\n 3   4\n", "a.txt").frame.to_dict("list") == {
        "x": [1.5, 3],
        "y": [2, 4],
    }


@pytest.mark.parametrize(
    ("text", "cause", "option"),
    [
        ("x\n1,5\n2,25\n", "row 2 .* decimal comma.* set `delimiter`", {"delimiter": ";"}),
        ("1,2,x\n4,5,6\n7,8,9\n1,1,1\n", "row 1 .* header or data; set `header`", {"header": True}),
        ("a,b\n1,2\n3,4,5\n6,7\n", "row 3 has 3 cells, but the table has 2", None),
        ('a,b\n1,"x\n2,y\n3,z\n', "quotation mark in row 2", None),
        ("a,b\n", "no rows of data", None),
        ("\n \n", "empty", None),
        (b"\x00\x01\xfe\x80\x03" * 99, "not text|no rows", None),
    ],
)
def test_an_unclear_file_is_refused_with_the_cause(read, text, cause, option):
    with pytest.raises(InputError, match=f"tablo ş.csv: .*{cause}"):
        read(text)
    assert option is None or len(read(text, **option).frame) > 1


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        (
            "Title\n\na,b\n1,1\n\nmany,2\n3,3\n",
            "row 6, column 'a' is 'many', which is not a number",
        ),
        ("a,b\nmany,x\n2,y\n3,z\n4,z\n", "row 2, column 'a' is 'many'"),
        ("a;b\n1.234;1\n5.678;2\n", "row 2, .* decimals or thousands; set `decimal`"),
        ("a;b\n1,5;1\n2,5;2\n3.5;3\n", "row 4, .* but the decimal mark is ','"),
        ("a,b\n$1,1\n€2,2\n", r"mixes the units \$ and €"),
    ],
)
def test_a_flawed_number_is_remembered_with_its_row(read, text, flaw):
    assert pd.Series(read(text).flaws["a"]).str.contains(flaw).all()


def test_options_settle_what_cannot_be_detected(read):
    assert read("a;b\n1.234;1\n", decimal=",").frame["a"].tolist() == [1234]
    assert read("x,y\n9,9\na,b\n1,2\n", skip_rows=2).frame.to_dict("list") == {"a": [1], "b": [2]}


def test_excel(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Read me": ["notes"]}).to_excel(book, sheet_name="Notes", index=False)
        CLEAN.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    table = read_table(path, ReadOptions())
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert table.lines[0] == 4
    with pd.ExcelWriter(path, mode="a") as book:
        CLEAN[:9].to_excel(book, sheet_name="Few", index=False)
    assert len(read_table(path, ReadOptions(sheet="Few")).frame) == 9
    with pytest.raises(InputError, match=r"several sheets .*'Data', 'Few'.* `sheet`"):
        read_table(path, ReadOptions())
    with pytest.raises(InputError, match="no sheet 'Other'; the sheets are Notes, Data, Few"):
        read_table(path, ReadOptions(sheet="Other"))


def test_parquet_keeps_a_named_index(tmp_path):
    CLEAN.set_index("müşteri").to_parquet(tmp_path / "a.parquet")
    pd.testing.assert_frame_equal(read_table(tmp_path / "a.parquet", ReadOptions()).frame, CLEAN)


def test_npy_is_read_without_pickle(tmp_path):
    np.save(tmp_path / "a.npy", np.eye(2))
    frame = read_table(tmp_path / "a.npy", ReadOptions()).frame
    assert frame.to_dict("list") == {"column_1": [1, 0], "column_2": [0, 1]}
    np.save(tmp_path / "a.npy", np.array([{}]))
    with pytest.raises(InputError, match=r"cannot be read as \.npy"):
        read_table(tmp_path / "a.npy", ReadOptions())


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.npy"])
def test_a_damaged_file_is_refused(read, name):
    with pytest.raises(InputError, match="cannot be read"):
        read("a,b\n1,2\n", name)


def test_baskets_are_told_from_yes_no_columns(read):
    baskets = read("milk, rye bread\ntea\n\nmilk,tea,jam,\n", baskets=None).frame
    assert baskets["items"].tolist() == [["milk", "rye bread"], ["tea"], ["milk", "tea", "jam"]]
    assert read("11 12\n13\n11 14 15\n", "a.dat", baskets=None).frame["items"][2] == [
        "11",
        "14",
        "15",
    ]
    assert list(read("milk,tea\n1,0\nyes,no\n", baskets=None).frame) == ["milk", "tea"]
