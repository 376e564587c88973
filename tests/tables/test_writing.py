import csv
import datetime

import numpy as np
import pandas as pd

from densweep.tables.write import labelled, write_csv, write_parquet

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
    frame = pd.DataFrame({"role": list("abcd"), "input_role": 1})
    rows = labelled(
        frame, np.array([1, 0, 1, 1], bool), np.array([0, 0, -1]), np.array([1, 0, 0], bool)
    )
    assert list(rows) == ["input_input_role", "input_role", "cluster", "role"]
    assert rows["role"].tolist() == ["core", "excluded", "border", "noise"]
    assert rows["cluster"].tolist() == [0, pd.NA, 0, -1]
