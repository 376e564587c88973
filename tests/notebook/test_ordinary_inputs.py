"""From a file as people bring it to its right clusters, with its other columns unchanged."""

import pyarrow.parquet as pq
import pytest
from ordinary_inputs import CASES
from sklearn.metrics import adjusted_rand_score

import densweep


@pytest.mark.parametrize("name", CASES)
def test_an_ordinary_file_gives_its_right_result(tmp_path, name):
    case = CASES[name](tmp_path)
    study = densweep.analyze(case.path, methods="none", replicates=0, **case.options)
    assert case.used is None or study.summary["columns"]["used"] == case.used
    if case.kept:
        rows = pq.read_table(study.save(tmp_path / "out") / "labels.parquet")
        assert {column: rows[column].to_pylist() for column in case.kept} == case.kept

    found = study.labels["cluster"].fillna(-1).to_numpy(int)
    if case.groups is None:
        assert found.max() <= 0
    else:
        judged = case.groups >= 0
        assert len(found) == len(case.groups)
        assert adjusted_rand_score(case.groups[judged], found[judged]) >= 0.95
        assert found.max() == case.groups.max()
