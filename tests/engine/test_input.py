"""What `sweep` accepts, and what it says about the rest."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from shapes import lattice

import densweep
from densweep import InputError
from densweep.engine.settings import require_cells, require_replicates

TABLE = lattice(np.random.default_rng(0), 80, 2)


def frozen(array):
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "form",
    [
        TABLE.tolist(),
        TABLE.astype(np.float32),
        TABLE.astype(np.uint8),
        TABLE.astype(">f8"),
        TABLE.astype(object),
        np.asfortranarray(TABLE),
        np.repeat(TABLE, 2, axis=1)[:, ::2],
        frozen(TABLE),
        pd.DataFrame(TABLE),
        pd.DataFrame(TABLE).astype({0: "Int64", 1: "Float64"}),
        sparse.csr_matrix(TABLE),
    ],
    ids=lambda form: type(form).__name__,
)
def test_every_form_of_a_table_gives_the_same_labels(form):
    assert_array_equal(
        densweep.sweep(form, 1, 4).labels(1, 4), densweep.sweep(TABLE, 1, 4).labels(1, 4)
    )


def test_a_flat_sequence_is_one_column():
    assert densweep.sweep(pd.Series([0, 1, 5]), 1, 2).labels(1, 2).tolist() == [0, 0, -1]


def test_the_input_is_not_modified_or_kept():
    table = TABLE.copy()
    grid = densweep.sweep(table, 1, 4)
    assert_array_equal(table, TABLE)
    table[:] = 0
    assert_array_equal(grid.labels(1, 4), densweep.sweep(TABLE, 1, 4).labels(1, 4))


@pytest.mark.parametrize(
    ("data", "metric", "message"),
    [
        ([[0, 1], [2, np.nan]], "euclidean", "row 1, column 1 is NaN"),
        ([[0, 1], [None, 3]], "euclidean", "row 1, column 0 is NaN"),
        (
            pd.DataFrame({"a": [1, 2], "b": [0, -np.inf]}),
            "euclidean",
            "row 1, column 'b' is infinite",
        ),
        (pd.DataFrame({"a": pd.array([1, None]), "b": 0.5}), "cosine", "row 1, column 'a' is NaN"),
        (np.ma.masked_equal([[1, 2], [3, 9]], 9), "euclidean", "row 1, column 1 is NaN"),
        (pd.DataFrame({"a": [1, "many"]}), "euclidean", "row 1, column 'a' is 'many'"),
        (pd.DataFrame({"a": pd.to_datetime(["2020-01-01"])}), "euclidean", "'a' holds datetime"),
        ([[1j, 2]], "euclidean", "complex"),
        (np.empty((0, 3)), "euclidean", "empty: it has 0 rows and 3 columns"),
        (np.empty((3, 0)), "euclidean", "empty: it has 3 rows and 0 columns"),
        (pd.DataFrame({"a": []}), "gower", "empty: it has 0 rows"),
        ([], "jaccard", "empty"),
        (np.zeros((2, 2, 2)), "euclidean", "3 dimensions"),
        ([[1, 2], [3, 4], [5]], "euclidean", "row 0 has 2 values, row 2 has 1"),
        (pd.DataFrame({"a": ["x", None]}), "matching", "row 1, column 'a' is NaN"),
        (pd.DataFrame({"a": [np.nan, np.inf]}), "gower", "row 1, column 'a' is infinite"),
        (pd.DataFrame({"a": ["yes", "maybe"]}), "jaccard", "row 1, column 'a' is 'maybe'"),
        ([[1.0, np.nan]], "jaccard", "row 0, column 1 is NaN"),
        ([{"tea"}, "milk"], "jaccard", "row 1 is 'milk', but a basket"),
        ([[41.0, 29.0]], "haversine", "latitude 41.0 in row 0 .* use the geographic metric"),
        ([[0, 0], [120, 30]], "geographic", "latitude 120.0 in row 1 is out of range"),
        ([[0, 0, 0]], "geographic", "two columns"),
        ([[0, 1, 2], [1, 0, 2]], "precomputed", "square"),
        ([[0, 1], [2, 0]], "precomputed", "symmetric, but row 0, column 1 is 1.0"),
        ([[0, -1], [-1, 0]], "precomputed", "Negative .* row 0, column 1"),
        ([[1, 0.2], [0.2, 1]], "precomputed", "similarities"),
        ([[0, 1], [2, 5]], "mahalanobis", "more rows than columns"),
        ([[0], [2]], "correlation", "at least two columns"),
        ([[0, 1]], "euclidian", "unknown metric 'euclidian'; choose one of euclidean"),
    ],
)
def test_bad_data_is_refused_with_its_place(data, metric, message):
    with pytest.raises(InputError, match=message):
        densweep.sweep(data, 1, 2, metric)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"eps": [1, -0.5]}, "eps must be a positive, finite number, not -0.5"),
        ({"eps": 0}, "eps must be a positive"),
        ({"eps": np.nan}, "eps must be a positive"),
        ({"eps": []}, "eps needs at least one value"),
        ({"eps": "0.5"}, "eps must be a number"),
        ({"min_pts": 2.5}, "min_pts must be a whole number of at least 1, not 2.5"),
        ({"min_pts": [0]}, "min_pts must be a whole number"),
        ({"metric": "minkowski", "p": 0.5}, "p of at least 1"),
        ({"p": 3}, "p belongs to the minkowski metric"),
        ({"metric_params": {"V": [1, 1]}}, "the euclidean metric takes no parameter 'V'"),
        ({"metric": "seuclidean", "metric_params": {"V": [1]}}, r"V must be .* shape \(2,\)"),
        ({"metric": "seuclidean", "metric_params": {"V": [1, 0]}}, "must be positive"),
        ({"metric": "mahalanobis", "metric_params": {"VI": [[1, 2], [2, 1]]}}, "semidefinite"),
        ({"eps": itertools.count(1)}, "eps may have at most 100,000 values"),
        ({"min_pts": range(1, 10**9)}, "min_pts may have at most 1,000 values"),
        (
            {"eps": range(1, 501), "min_pts": range(1, 501)},
            "250,000 cells, but the limit is 100,000",
        ),
        ({"threads": 0}, "threads must be"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        densweep.sweep(TABLE, **{"eps": 1, "min_pts": 2} | settings)


def test_a_cell_outside_the_grid_is_refused():
    with pytest.raises(InputError, match=r"eps 1.5 with min_pts 4 was not swept.*\[1.0, 2.0\]"):
        densweep.sweep(TABLE, [1, 2], 4).labels(1.5, 4)


def test_work_that_cannot_fit_is_refused_with_the_limit():
    with pytest.raises(
        InputError, match=r"needs about [\d,.]+ GiB of memory, but the limit here is"
    ):
        densweep.sweep(np.zeros((30_000_000, 1)), 1, range(1, 1001))


def test_a_sweep_of_very_many_radii_is_still_exact():
    many = densweep.sweep(TABLE, np.arange(1, 20_001) / 10_000, [2, 4])
    for eps in 0.5, 1, 1.4142, 1.4143, 2:
        assert_array_equal(many.labels(eps, 4), densweep.sweep(TABLE, eps, 4).labels(eps, 4))


def test_the_limits_of_a_study():
    require_replicates(10_000)
    require_cells(range(100), range(10))
    with pytest.raises(InputError, match="at most 10,000, not 10,001"):
        require_replicates(10_001)
    with pytest.raises(InputError, match="1,010 cells, but the limit is 1,000"):
        require_cells(range(101), range(10))


@pytest.mark.parametrize("metric", ["euclidean", "gower", "matching", "jaccard", "mahalanobis"])
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
@pytest.mark.parametrize("dtype", [">f4", ">i2"])
def test_big_endian_tables_give_the_same_results(dtype, form, metric):
    def results(table, weights):
        model = densweep.DBSCAN(0.4, min_samples=3, metric=metric).fit(table, sample_weight=weights)
        pam = densweep.cluster(table, "pam", k=2, metric=metric)
        swept = densweep.sweep(table, 0.4, 3, metric).labels(0.4, 3)
        return [swept, model.labels_, model.predict(table), pam.labels]

    found = results(form(TABLE.astype(dtype)), np.ones(len(TABLE), dtype))
    assert_array_equal(found, results(TABLE, None))
