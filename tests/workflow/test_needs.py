"""What a job asks a cluster for follows from its table."""

import numpy as np
import pandas as pd
import pytest

from densweep.engine.workers import available_threads
from densweep.pipeline.needs import Cost
from densweep.tables.size import Size, size_of

FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 5)).round(6)).add_prefix("x")
WRITERS = {
    "t.parquet": FRAME.to_parquet,
    "t.npy": lambda path: np.save(path, FRAME),
    "t.csv": lambda path: FRAME.to_csv(path, index=False),
    "t.tsv": lambda path: FRAME.to_csv(path, index=False, sep="\t", lineterminator="\r\n"),
    "t.txt": lambda path: FRAME.to_csv(path, index=False, sep=";", encoding="utf-16"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_tables_size_is_read_from_its_file(tmp_path, name):
    WRITERS[name](tmp_path / name)
    size = size_of(tmp_path / name)
    assert size.rows == pytest.approx(len(FRAME), rel=0.02)
    assert 0.98 <= size.cells / FRAME.size <= 1.2


def test_a_workbooks_size_errs_upwards(tmp_path):
    FRAME[:500].round().to_excel(tmp_path / "t.xlsx", index=False)
    size = size_of(tmp_path / "t.xlsx")
    assert size.rows >= 500
    assert size.cells >= 2500


def test_a_damaged_file_is_left_for_the_reader_to_explain(tmp_path):
    (tmp_path / "t.parquet").write_text("not Parquet")
    assert size_of(tmp_path / "t.parquet") == (0, 0)


def test_needs_grow_with_the_table_and_double_on_a_retry():
    cost, small, large = Cost(200, row=400, cell=50), Size(100, 600), Size(10**7, 6 * 10**7)
    assert [cost.mem_mb(large, attempt) for attempt in (1, 2, 3)] == [7500, 15_000, 30_000]
    assert cost.mem_mb(small, 1) == 501
    assert cost.minutes(large, 2) == 2 * cost.minutes(large, 1) > 10 * cost.minutes(small, 1)


def test_only_a_search_of_a_wide_table_is_given_time_for_every_pair():
    wide, search, scan = Size(10**6, 10**8), Cost(1, cell=1, searches=True), Cost(1, cell=1)
    assert search.minutes(wide, 1) > 5 * scan.minutes(wide, 1)
    assert search.minutes(Size(10**6, 10**7), 1) == scan.minutes(Size(10**6, 10**7), 1)


def test_a_job_keeps_to_the_threads_that_snakemake_gives_it(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert available_threads() == 1
