"""The table is found among the other rows of a file, and each row left out has a note."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from saving import READINGS, read_saved

from densweep import InputError
from densweep.tables.read import ReadOptions, read_table

NUMBERS = READINGS[["temp", "humidity"]]
TEXT, BODY = READINGS.to_csv(index=False), READINGS.to_csv(index=False, header=False)
HEADER, ROWS = "site,temp,humidity\n", BODY.splitlines(keepends=True)


@pytest.fixture
def read(tmp_path):
    return lambda text, name="a.csv", **options: read_saved(tmp_path / name, text, **options)


def summary(label, statistic, rows=NUMBERS):
    return f"{label},{statistic(rows.temp):.2f},{statistic(rows.humidity):.2f}\n"


SUBTOTALS = "".join(
    "".join(ROWS[at : at + 20]) + summary("Subtotal", np.sum, NUMBERS[at : at + 20])
    for at in (0, 20, 40)
)
AROUND = {
    "comment": "# site A, run 3, dry\n" + TEXT,
    "many comments": '# a "b, c, d, e\n' * 400 + TEXT,
    "comment inside": HEADER + "".join(ROWS[:9]) + "# restarted\n" + "".join(ROWS[9:]),
    "header in a comment": "# made today\n# " + TEXT,
    "settings": "Operator:,Ann\nRate:,10\n" + TEXT,
    "padded settings": "Title,My data,\nYear,2026,\n" + TEXT,
    "dashes for units": HEADER + ",-,-\n" + BODY,
    "describe": TEXT + NUMBERS.describe().round(3).to_csv(header=False),
    "logger line": "TOA5,station,CR1000,1234,OS7\n" + TEXT,
    "units": HEADER + ",degC,%\n" + BODY,
    "units and types": HEADER + "name,[°C],[%]\ntext,float,float\n" + BODY,
    "ruled line": HEADER + "----,----,----\n" + BODY,
    "header again": HEADER + "".join(ROWS[:30]) + "\ufeff" + HEADER + "".join(ROWS[30:]),
    "header and units again": "".join(
        HEADER + ",degC,pct\n" + "".join(part) for part in (ROWS[:30], ROWS[30:])
    ),
    "footnote": TEXT + "\nSource: own readings\n",
    "padded footnotes": TEXT + ",,\nNotes,,\n* provisional,,\n",
    "long footnote": TEXT + "Source: Ann, Bob, Cy, 2026, unpublished\n",
    "row count": TEXT + "(60 rows)\n",
    "total": TEXT + summary("Yhteensä", np.sum),
    "total without a label": TEXT + summary("", np.sum),
    "total first": HEADER + summary("All", np.sum) + BODY,
    "mean": TEXT + summary("平均", np.mean),
    "rough mean": TEXT + f"Average,{NUMBERS.temp.mean():.0f},{NUMBERS.humidity.mean():.0f}\n",
    "median": TEXT + summary("Mediaani", np.median),
    "several": TEXT
    + "".join(map(summary, "ABCDE", [np.min, np.max, np.mean, np.median, pd.Series.std]))
    + "\nSource: own readings\n",
    "subtotals": HEADER + SUBTOTALS + summary("Grand total", np.sum),
}


@pytest.mark.parametrize("form", AROUND)
def test_rows_around_the_table_are_left_out_with_a_note(read, form):
    table = read(AROUND[form])
    assert_frame_equal(table.frame, READINGS)
    assert table.notes
    lines = AROUND[form].splitlines()
    assert [lines[line - 1] for line in table.lines] == BODY.splitlines()


@pytest.mark.parametrize(
    "text",
    [
        "temp,humidity\ndegC,pct\n" + NUMBERS.to_csv(index=False, header=False),
        "# site A, run 3\n" + NUMBERS.to_csv(index=False),
        "# " + NUMBERS.to_csv(index=False, sep=" "),
        NUMBERS.to_csv(index=False) + "\nSource: own readings\n",
        NUMBERS.to_csv(index=False) + "END\n",
    ],
    ids=range(5),
)
def test_the_same_without_a_column_of_text(read, text):
    assert_frame_equal(read(text, "a.txt").frame, NUMBERS)


@pytest.mark.parametrize(
    ("statistics", "names"),
    [
        (["mean"], ["site", "temp", "humidity"]),
        (["min", "max"], ["site", "temp min", "temp max", "humidity min", "humidity max"]),
    ],
)
def test_the_header_of_a_pandas_aggregation(read, statistics, names):
    frame = read(READINGS.groupby("site").agg(statistics).to_csv()).frame
    assert (list(frame), len(frame)) == (names, 60)


def test_merged_cells_above_repeated_names(tmp_path):
    READINGS.groupby("site").agg(["min", "max"]).to_excel(path := tmp_path / "a.xlsx")
    names = list(read_table(path, ReadOptions()).frame)
    assert names == ["site", "temp min", "temp max", "humidity min", "humidity max"]


@pytest.mark.parametrize("name", ["#", "#id", "# of visits"])
def test_a_name_that_starts_like_a_comment(read, name):
    frame = READINGS.rename(columns={"site": name})
    assert_frame_equal(read(frame.to_csv(index=False, sep="\t")).frame, frame)


def test_a_person_named_max_is_no_maximum(read):
    text = "name,a,b\n" + "Ann,1,5\nBob,5,2\nCy,3,3\nDee,2,1\nMax,5,5\n"
    assert len(read(text).frame) == 5


def test_infinity_is_no_total(read):
    assert len(read(HEADER + "s,inf,inf\n" + BODY).frame) == 61


def test_row_names_without_a_heading(read):
    assert_frame_equal(read('"temp","humidity"\n' + BODY).frame[list(NUMBERS)], NUMBERS)


@pytest.mark.parametrize("last", ["s60,,", "s60,15.1,", "s60,n/a,n/a", "#60,1,2", "Total Inc,9,48"])
def test_an_odd_row_of_data_is_kept(read, last):
    table = read(TEXT + last + "\n")
    assert (len(table.frame), table.notes) == (61, [])


def test_ordinary_rows_are_never_taken_for_summaries(read):
    rng = np.random.default_rng(1)
    kinds = [
        lambda size: rng.integers(1, 6, size),
        lambda size: rng.random(size) < 0.05,
        lambda size: rng.normal(0, 1, size).round(1),
        lambda size: rng.poisson(3, size).cumsum(axis=0),
        lambda size: rng.lognormal(0, 2, size).round(),
    ]
    for trial in range(100):
        size = rng.choice([8, 20, 100]), rng.choice([1, 2, 3, 12])
        frame = pd.DataFrame(kinds[trial % 5](size).astype(float)).add_prefix("x")
        assert len(read(frame.to_csv(index=False)).frame) == size[0]


@pytest.mark.parametrize("titles", [('"Best of', 'Single 12"'), ('"Best" of', "x"), ('"Best', "x")])
def test_lone_quotes_between_tabs_are_plain_characters(read, titles):
    frame = READINGS.copy()
    frame.loc[[10, 50], "site"] = titles
    text = "".join("\t".join(map(str, row)) + "\n" for row in [list(frame), *frame.to_numpy()])
    assert_frame_equal(read(text, "a.tsv").frame, frame)


def test_two_stray_quotes_do_not_swallow_the_rows_between(read):
    with pytest.raises(InputError, match="quotation mark in row 12"):
        read(TEXT.replace("s10,", '"s10,').replace("s50,", 's50",'))


@pytest.mark.parametrize("delimiter", ",\t")
def test_separators_and_line_breaks_inside_quotes(read, delimiter):
    frame = READINGS.assign(note='a; b; c\nd; "e"; f\ng; h; i')
    table = read(frame.to_csv(index=False, sep=delimiter))
    assert_frame_equal(table.frame, frame)
    assert table.lines[:3].tolist() == [2, 5, 8]


@pytest.mark.parametrize(
    "form",
    [
        "R$ {}",
        "{} kg",
        "{}kg",
        "{} €",
        "₩{}",
        "CHF {}",
        "{} m/s",
        "{}°C",
        "{} m2",
        "{} zł",
        "US${}",
    ],
)
def test_numbers_that_share_a_unit(read, form):
    frame = NUMBERS.map(form.format)
    frame.loc[3] = "n/a", ""
    assert_frame_equal(read(frame.to_csv(index=False)).frame.drop(3), NUMBERS.drop(3))


def test_pounds_survive_a_wrong_guess_of_the_encoding(read):
    content = NUMBERS.map("£{}".format).to_csv(index=False).encode("cp1252")
    for encoding in None, "cp1250", "cp1251":
        assert_frame_equal(read(content, encoding=encoding).frame, NUMBERS)


@pytest.mark.parametrize("form", ["A{}", "s{}", "{}E5", "{}B", "Room {}", "v1.{}", "ID-{}", "{}-A"])
def test_codes_are_not_measurements(read, form):
    frame = NUMBERS.assign(code=[form.format(row + 1) for row in range(60)])
    table = read(frame.to_csv(index=False))
    assert_frame_equal(table.frame, frame)
    assert not table.flaws


def test_a_second_unit_is_named(read):
    table = read(NUMBERS.assign(mass=["5 kg"] * 59 + ["300 g"]).to_csv(index=False))
    assert "row 61, column 'mass' is '300 g'" in table.notes[0]
