"""What users have stored keeps opening. Never regenerate these files: add a new version's."""

import json
import pickle

import numpy as np
import oracle
import pandas as pd
import pytest

from densweep import InputError
from densweep.study.model import Model
from densweep.tables.table import Table

NEW = pd.DataFrame({"kind": ["a", "b", "c", None], "size": [1.1, 9.2, 50, None]})


@pytest.mark.parametrize("metric", ["euclidean", "gower"])
def test_a_model_of_format_1_labels_rows(metric):
    rows = Model.load(oracle.CASES / f"model_1_{metric}.npz").predict(Table.of(NEW))
    assert rows["cluster"].to_pylist() == [0, 1, -1, None]
    assert rows["role"].to_pylist() == ["core", "core", "noise", "excluded"]


def test_a_model_of_a_later_format_is_refused(tmp_path):
    np.savez(tmp_path / "model.npz", description=json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="format version 99, which needs a newer densweep"):
        Model.load(tmp_path / "model.npz")


@pytest.mark.parametrize(
    "write",
    [
        lambda path: path.write_text("cut short"),
        lambda path: path.write_bytes(pickle.dumps({"weights": [1]})),
        lambda path: np.savez(path, weights=np.eye(2)),
        lambda path: np.savez(path, description=np.array({"format_version": 1})),
        lambda path: np.savez(path, description=json.dumps({"format_version": 1})),
        lambda path: np.savez(path, description=json.dumps([1])),
    ],
)
def test_a_foreign_model_is_refused_with_no_advice_to_unpickle(tmp_path, write):
    write(tmp_path / "model.npz")
    with pytest.raises(InputError, match=r"model\.npz is damaged, or not a densweep model$"):
        Model.load(tmp_path / "model.npz")
