"""A few new rows are read as the training file was, though they show less of its habits."""

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from densweep.notebook.stages import run_stages
from densweep.study.model import Model
from densweep.study.options.table import TableOptions
from densweep.tables.read import ReadOptions, read_table
from densweep.tables.table import Habits, Table


def coded(folder, training, new, **options):
    """The training rows and the new ones, by way of the stored table and the stored model."""
    read_table(training, ReadOptions()).save(folder / "table.parquet")
    table = Table.load(folder / "table.parquet")
    quick = {"focus": (1, 1), "methods": "none", "replicates": 0}
    found = run_stages(table, TableOptions(columns=list(table.frame), **quick, **options))
    prepared, reading = found.prepared, {"suffix": training.suffix}
    Model.of(prepared, found.grouping, found.outliers.scorer, reading, table.habits).save(
        folder / "model.npz"
    )
    model = Model.load(folder / "model.npz")
    again = read_table(new, model.reading_options(new))
    return prepared.coded, model.preparation.apply(again)[0]


def written(path, lines):
    path.write_text("\n".join(lines) + "\n")
    return path


THOUSANDS = ["spend\tvisits", *(f"4.{900 + row}\t{row}" for row in range(9)), "612\t3"]


def test_thousands_stay_thousands(tmp_path):
    training, new = (
        written(tmp_path / "a.tsv", THOUSANDS),
        written(tmp_path / "b.tsv", THOUSANDS[:3]),
    )
    old, again = coded(tmp_path, training, new, scale="none")
    assert again.tolist() == old[:2].tolist() == [[4900, 0], [4901, 1]]


@pytest.mark.parametrize("lines", [["spend,visits", "4.900,1"], ["spend\tvisits", "4.900\t1.0"]])
def test_a_file_of_another_kind_speaks_for_itself(tmp_path, lines):
    training, new = written(tmp_path / "a.tsv", THOUSANDS), written(tmp_path / "b.tsv", lines)
    assert coded(tmp_path, training, new, scale="none")[1].tolist() == [[4.9, 1]]


def test_categories_that_look_like_numbers_stay_categories(tmp_path):
    sizes = ["1.50", "2.50", "small", "large", "huge", "tiny"]
    lines = ["size,shape", *(f"{size},round" for size in sizes)]
    training, new = written(tmp_path / "a.csv", lines), written(tmp_path / "b.csv", lines[:3])
    old, again = coded(tmp_path, training, new, metric="matching")
    assert_array_equal(again, old[:2])


@pytest.mark.parametrize("is_typed_first", [True, False])
def test_true_and_false_are_the_same_in_any_file(tmp_path, is_typed_first):
    pd.DataFrame({"open": [True, False], "x": [1.5, 2.5]}).to_parquet(
        typed := tmp_path / "a.parquet"
    )
    text = written(tmp_path / "b.csv", ["open,x", "TRUE,1.5", "FALSE,2.5"])
    files = (typed, text) if is_typed_first else (text, typed)
    assert_array_equal(*coded(tmp_path, *files, metric="gower"))


def test_a_column_that_a_model_knows_as_text_stays_text(tmp_path):
    path = written(tmp_path / "a.csv", ["term,x", "36 months,1.5", "60 months,2.5"])
    table = read_table(path, ReadOptions(habits=Habits(",", {"x": "."}, ["term"])))
    assert table.frame["term"].tolist() == ["36 months", "60 months"]
