"""Small files of the kinds that people really bring. Each case stands for its whole kind."""

import struct
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

GROUP = np.arange(180) % 3
BOTH = ["temp", "humidity"]
CASES = {}


@dataclass
class Case:
    path: Path
    options: dict = field(default_factory=dict)
    groups: np.ndarray | None = field(
        default_factory=GROUP.copy
    )  # -1: not judged; None: no clusters
    used: list[str] | None = field(default_factory=BOTH.copy)  # None: not judged
    kept: dict[str, list] = field(default_factory=dict)  # columns of labels.parquet, exactly


def case(function):
    CASES[function.__name__] = function
    return function


def rng(seed=0):
    return np.random.default_rng(seed)


def readings():
    """Three clear groups. As a plain CSV file they are found exactly."""
    centres = np.array([[10, 50], [20, 50], [15, 70]])[GROUP]
    return pd.DataFrame(rng().normal(centres, [0.7, 1.4]).round(2), columns=BOTH)


def lump(rows):
    return pd.DataFrame(rng().normal([15, 60], [3, 8], (rows, 2)).round(2), columns=BOTH)


def body(frame, **options):
    return frame.to_csv(index=False, header=False, **options)


def saved(path, content, encoding="utf-8"):
    text = content if isinstance(content, str) else content.to_csv(index=False)
    path.write_bytes(text.encode(encoding))
    return path


def parquet(path, **extra):
    pq.write_table(pa.table({**readings().to_dict("list"), **extra}), path)
    return path


def workbook(frame):
    book = openpyxl.Workbook()
    for row in [list(frame.columns), *frame.astype(object).to_numpy().tolist()]:
        book.active.append(row)
    return book


# Values that were changed or lost without a word


@case
def numpy_header(folder):
    values = np.c_[readings(), rng(1).normal(1000, 3, 180)]
    np.savetxt(folder / "a.txt", values, header="temp humidity pressure", fmt="%.2f")
    return Case(folder / "a.txt", {"columns": BOTH}, kept={"temp": list(readings().temp)})


@case
def lone_quotes_in_tsv(folder):
    titles = [f"film {row}" for row in range(180)]
    titles[10], titles[150] = '"Best of', 'Single 12"'
    lines = [f"{t}\t{a}\t{b}\n" for t, (a, b) in zip(titles, readings().to_numpy(), strict=True)]
    text = "title\ttemp\thumidity\n" + "".join(lines)
    return Case(saved(folder / "a.tsv", text))


@case
def semicolons_inside_quoted_lines(folder):
    return Case(saved(folder / "a.csv", readings().assign(note="a; b; c\nd; e; f\ng; h; i")))


@case
def typed_numbers_beside_decimal_commas(folder):
    dose = list(rng().choice([1.125, 2.375, 3.625, 4], 180))
    as_text = readings().map(lambda value: f"{value:.2f}".replace(".", ","))
    workbook(as_text.assign(dose=dose)).save(folder / "a.xlsx")
    return Case(folder / "a.xlsx", {"columns": BOTH}, kept={"dose": dose})


@case
def long_ids_with_a_gap(folder):
    ids = [None] + [1234567890123456789 + row for row in range(179)]
    path = parquet(folder / "a.parquet", customer_id=pa.array(ids, pa.int64()))
    return Case(path, kept={"customer_id": ids})


@case
def codes_that_look_like_numbers(folder):
    codes = {"version": [f"1.{row % 12}" for row in range(180)]}
    codes["sku"] = [f"{row + 1}E{row % 9}" for row in range(180)]
    return Case(
        saved(folder / "a.csv", readings().assign(**codes)), {"exclude": "version"}, kept=codes
    )


@case
def average_as_last_row(folder):
    frame = readings()
    frame.insert(0, "site", [f"s{row}" for row in range(180)])
    return Case(saved(folder / "a.csv", frame.to_csv(index=False) + "Average,15.0,56.7\n"))


@case
def json_lines(folder):
    frame = readings().assign(site=rng().choice(list("abc"), 180))
    return Case(saved(folder / "a.jsonl", frame.to_json(orient="records", lines=True)))


# The wrong columns, or the wrong scale


@case
def index_of_a_filtered_frame(folder):
    frame = lump(1000)
    text = pd.concat([frame[:150], frame[800:950]]).to_csv()
    return Case(saved(folder / "a.csv", text), groups=None)


@case
def identifiers_in_one_word(folder):
    ids = {
        "distid": rng(1).choice(90_000, 60)[np.arange(180) // 3],
        "schid": rng(2).choice(9000, 180),
    }
    return Case(saved(folder / "a.csv", readings().assign(**ids)))


@case
def a_counter_that_restarts(folder):
    counter = np.r_[1:91, 1:56, 1:36]
    return Case(saved(folder / "a.csv", readings().assign(**{"Trial Number": counter})))


@case
def numbers_with_units(folder):
    frame = readings()
    frame = pd.DataFrame({"spend": [f"R$ {100 * value:.2f}" for value in frame.temp]}).assign(
        weight=[f"{value} kg" for value in frame.humidity]
    )
    return Case(saved(folder / "a.csv", frame), used=["spend", "weight"])


@case
def pounds_in_a_windows_file(folder):
    frame = readings().rename(columns={"temp": "price"})
    path = saved(folder / "a.csv", frame.assign(price=[f"£{v}" for v in frame.price]), "cp1252")
    return Case(path, used=["price", "humidity"])


@case
def named_time_column(folder):
    seconds = pd.to_timedelta((GROUP * 7200 + rng().normal(0, 120, 180)).round(), "s")
    path = saved(folder / "a.csv", pd.DataFrame({"time": pd.Timestamp("2026-03-01") + seconds}))
    return Case(path, {"columns": "time"}, used=["time"])


def spoilt(folder, rows, value):
    frame, groups = readings(), GROUP.copy()
    frame.loc[rows, "temp"], groups[rows] = value, -1
    return Case(saved(folder / "a.csv", frame), groups=groups)


@case
def one_code_for_missing(folder):
    return spoilt(folder, [7], -9999)


@case
def many_codes_for_missing(folder):
    return spoilt(folder, list(range(0, 180, 10)), -999)


@case
def a_slipped_decimal_point(folder):
    return spoilt(folder, [7], 1987.0)


@case
def x_is_longitude(folder):
    """The two places are 0.83 km apart; with X as latitude they would be 1.67 km apart."""
    x = np.array([24.94, 24.955, 26])[GROUP] + rng().normal(0, 1e-4, 180)
    frame = pd.DataFrame({"X": x, "Y": rng(1).normal(60.17, 1e-4, 180)}).round(6)
    options = {"metric": "geographic", "focus": (1, 5)}
    return Case(saved(folder / "a.csv", frame), options, groups=GROUP // 2, used=None)


# Ordinary files that were refused, or crashed the run


@case
def gzipped(folder):
    readings().to_csv(folder / "a.csv.gz", index=False)
    return Case(folder / "a.csv.gz")


@case
def zipped(folder):
    readings().to_csv(folder / "a.csv.zip", index=False)
    return Case(folder / "a.csv.zip")


@case
def feather(folder):
    readings().to_feather(folder / "a.feather")
    return Case(folder / "a.feather")


@case
def folder_of_parquet_files(folder):
    (folder / "export").mkdir()
    for part in range(3):
        readings()[60 * part : 60 * part + 60].to_parquet(folder / f"export/part-{part}.parquet")
    return Case(folder / "export")


@case
def binary_and_map_columns(folder):
    shapes = [struct.pack("<BIdd", 1, 1, row, 0.5) for row in range(180)]
    tags = pa.array([[("a", row % 3)] for row in range(180)], pa.map_(pa.string(), pa.int64()))
    return Case(parquet(folder / "a.parquet", shape=shapes, tags=tags), kept={"shape": shapes})


@case
def units_under_the_header(folder):
    return Case(saved(folder / "a.csv", "temp,humidity\ndegC,pct\n" + body(readings())))


@case
def header_of_a_pandas_aggregation(folder):
    frame = readings().assign(site=[f"s{row:03}" for row in range(180)])
    text = frame.groupby("site").agg({"temp": ["mean"], "humidity": ["mean"]}).to_csv()
    return Case(saved(folder / "a.csv", text), used=None)


@case
def comment_with_a_comma(folder):
    return Case(saved(folder / "a.csv", "# site A, run 3\n" + readings().to_csv(index=False)))


@case
def note_below_the_table(folder):
    return Case(
        saved(folder / "a.csv", readings().to_csv(index=False) + "\nSource: own readings\n")
    )


@case
def two_exports_joined(folder):
    text = readings()[:90].to_csv(index=False) + readings()[90:].to_csv(index=False)
    return Case(saved(folder / "a.csv", text))


@case
def row_names_without_a_heading(folder):
    lines = [f'"g{row}",{a},{b}\n' for row, (a, b) in enumerate(readings().to_numpy())]
    return Case(saved(folder / "a.csv", '"temp","humidity"\n' + "".join(lines)))


@case
def hidden_lookup_sheet(folder):
    book = workbook(readings())
    hidden = book.create_sheet("lookup")
    for row in range(5):
        hidden.append(["a", row])
    hidden.sheet_state = "veryHidden"
    book.save(folder / "a.xlsx")
    return Case(folder / "a.xlsx")


@case
def distances_with_row_numbers(folder):
    points = readings().to_numpy()
    text = pd.DataFrame(np.linalg.norm(points[:, None] - points, axis=2)).to_csv()
    return Case(saved(folder / "a.csv", text), {"metric": "precomputed"}, used=None)
