"""A sparse matrix is reduced to a few columns, and new rows are reduced in the same way."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics.pairwise import cosine_distances

from densweep import InputError
from densweep.study.prepare import prepare
from densweep.tables.frames import as_table
from densweep.tables.preparation import Preparation
from densweep.tables.read import ReadOptions, read_table
from densweep.tables.size import size_of
from densweep.tables.vectors.sparse import as_sparse
from densweep.tables.write import with_results, write_csv

RNG = np.random.default_rng(0)
WORDS = RNG.integers(2**20, size=(3, 40))[
    np.arange(90)[:, None] % 3, RNG.integers(40, size=(90, 30))
]
COUNTS = sparse.csr_array(
    (RNG.random(WORDS.size), (np.arange(90).repeat(30), WORDS.ravel())), (91, 2**20)
)  # the last row is empty


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_a_file_is_read_without_loss(tmp_path, layout):
    sparse.save_npz(path := tmp_path / "words.npz", COUNTS.asformat(layout))
    assert size_of(path).rows == 91
    assert (as_sparse(read_table(path, ReadOptions()), "vector", 2**20) != COUNTS).nnz == 0


def test_the_reduction_is_stated_and_can_be_repeated(tmp_path):
    table = as_table(COUNTS)
    prepared = prepare(table)
    assert prepared.preparation.coding.metric.name == "cosine"
    assert "truncated SVD" in prepared.record["warnings"][0]
    assert_allclose(cosine_distances(prepared.coded), cosine_distances(COUNTS), atol=2e-3)

    stored = Preparation.from_json(json.loads(json.dumps(prepared.record["preparation"])))
    assert_array_equal(stored.apply(as_table(COUNTS[5:7]))[0], prepared.coded[5:7])
    write_csv(with_results(table, ["vector"], {}), tmp_path / "labels.csv")
    again = read_table(tmp_path / "labels.csv", ReadOptions())
    assert_array_equal(stored.apply(again)[0], prepared.coded)
    with pytest.raises(InputError, match="not a sparse vector of length 1,048,576"):
        stored.apply(as_table(COUNTS[:, :5000]))


def test_the_transform_comes_before_the_reduction():
    logged = prepare(as_table(COUNTS), transform="log1p")
    assert_array_equal(logged.coded, prepare(as_table(COUNTS.log1p())).coded)


def test_a_narrow_matrix_is_an_ordinary_table():
    assert_array_equal(as_table(sparse.csr_array(np.eye(4))).frame, np.eye(4))


def test_what_cannot_be_studied_is_refused(tmp_path):
    with pytest.raises(InputError, match="cosine or the euclidean"):
        prepare(as_table(COUNTS), metric="manhattan")
    with pytest.raises(InputError, match="every value"):
        prepare(as_table(COUNTS * 0))
    np.savez(tmp_path / "plain.npz", np.eye(3))
    parts = {"data": [1.0], "indices": [9999], "indptr": [0, 1], "shape": [1, 2000]}
    np.savez(tmp_path / "damaged.npz", format="csr", **parts)
    for name in "plain.npz", "damaged.npz":
        with pytest.raises(InputError, match=r"cannot be read as \.npz"):
            read_table(tmp_path / name, ReadOptions())


def test_rows_that_share_only_a_common_word_stay_apart():
    rare = sparse.eye_array(2000, 5000, k=1, format="lil")
    rare[:, 0] = 1
    distances = cosine_distances(prepare(as_table(rare)).coded)
    assert np.median(distances) == pytest.approx(0.5, abs=0.03)
