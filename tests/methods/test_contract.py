"""What every registered method promises."""

import json
from dataclasses import fields

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import densweep
from densweep.engine.source import coded
from densweep.methods.shared.method import Data, Needs
from densweep.methods.shared.registry import NAMES, method_named
from densweep.study.comparing.results import FAMILIES, SCORED_ROWS

pytestmark = pytest.mark.filterwarnings("error")

GROUP = np.arange(240) % 3
TAKE_K = [name for name in NAMES if "k" in method_named(name).parameters]
NUMERIC = [name for name in NAMES if method_named(name).needs is not Needs.CATEGORIES]
ON_DISTANCES = [name for name in NAMES if method_named(name).needs is Needs.DISTANCES]


def three_groups(name):
    rng = np.random.default_rng(5)
    if name in NUMERIC:
        # Multiples of 2**-16 lose no digit when 1e9 is added.
        points = np.array([[0, 0], [16, 4], [4, 16]])[GROUP] + rng.uniform(-1, 1, (len(GROUP), 2))
        return np.round(points * 2**16) / 2**16
    return np.where(rng.random((len(GROUP), 12)) < 0.05, 9, GROUP[:, None] + 1)


def cluster(table, name, k=3, **options):
    options |= {} if name in NUMERIC else {"metric": "matching"}
    return densweep.cluster(table, name, **options, **({"k": k} if name in TAKE_K else {}))


def assert_well_formed(found, rows):
    assert found.labels.shape == (rows,)
    assert found.labels.dtype == np.int32
    assert set(found.labels) - {-1} == set(range(found.clusters))


def assert_finds(labels, groups):
    is_clustered = labels >= 0
    assert is_clustered.mean() > 0.8
    assert adjusted_rand_score(groups[is_clustered], labels[is_clustered]) == 1


def test_the_registry_holds_every_classic_family():
    assert set(NAMES) == {
        *("dbscan", "kmeans", "pam", "clara", "clarans", "agnes", "diana", "birch", "rock"),
        *("chameleon", "optics", "denclue", "clique", "mixture", "hdbscan"),
        *("peaks", "ellipsoids", "graph"),
    }
    assert {method_named(name).family for name in NAMES} == set(FAMILIES)


@pytest.mark.parametrize("name", NAMES)
def test_plain_groups_are_found_and_the_input_is_left_alone(name):
    table = three_groups(name)
    found = cluster(table, name)
    assert_well_formed(found, len(table))
    assert_finds(found.labels, GROUP)
    assert np.array_equal(table, three_groups(name))


@pytest.mark.parametrize("name", NAMES)
def test_a_seed_gives_one_result_on_any_number_of_threads(name):
    rng = np.random.default_rng(1)
    table = rng.normal(size=(1300, 4)) if name in NUMERIC else rng.integers(0, 3, (700, 15))
    table.flags.writeable = False
    one, two = (cluster(table, name, seed=7, threads=threads) for threads in (1, 2))
    for field in fields(one):
        np.testing.assert_equal(getattr(one, field.name), getattr(two, field.name), field.name)


@pytest.mark.parametrize("name", NAMES)
def test_the_reported_parameters_repeat_the_result(name):
    table, options = three_groups(name), {} if name in NUMERIC else {"metric": "matching"}
    found = densweep.cluster(table, name, **options)
    stored = json.loads(json.dumps(found.parameters, allow_nan=False))
    assert np.array_equal(densweep.cluster(table, name, **options, **stored).labels, found.labels)


@pytest.mark.parametrize("name", NAMES)
def test_copies_of_a_row_share_its_cluster(name):
    found = cluster(np.tile(three_groups(name), (2, 1)), name)
    first, second = found.labels.reshape(2, -1)
    assert_finds(first, GROUP)
    assert np.array_equal(first[(first >= 0) & (second >= 0)], second[(first >= 0) & (second >= 0)])


@pytest.mark.parametrize("name", NAMES)
def test_a_constant_column_hides_no_group(name):
    table = three_groups(name)
    assert_finds(cluster(np.column_stack([table, np.full(len(table), 7)]), name).labels, GROUP)


@pytest.mark.parametrize("name", NUMERIC)
def test_a_huge_offset_changes_nothing(name):
    table = three_groups(name)
    assert np.array_equal(cluster(table + 1e9, name).labels, cluster(table, name).labels)


@pytest.mark.parametrize("name", NUMERIC)
def test_values_whose_squares_vanish_are_clustered_or_refused(name):
    table = three_groups(name) * 1e-200
    if name in ("clique", "denclue"):  # they square no raw value
        assert_finds(cluster(table, name).labels, GROUP)
    else:
        with pytest.raises(densweep.InputError, match="too small"):
            cluster(table, name)


@pytest.mark.parametrize("name", TAKE_K)
def test_the_sign_of_a_zero_changes_nothing(name):
    table = np.random.default_rng(2).normal(size=(200, 3)).round()
    assert np.signbit(table[table == 0]).any()
    assert np.array_equal(cluster(table, name).labels, cluster(table + 0.0, name).labels)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("rows", [1, 2, 30])
def test_equal_rows_are_never_split(name, rows):
    found = cluster(np.ones((rows, 2)), name, k=1)
    assert_well_formed(found, rows)
    assert len(set(found.labels)) == 1


@pytest.mark.parametrize("name", TAKE_K)
@pytest.mark.parametrize(
    ("k", "cause"), [(6, "k is 6, but the table has only 5 rows"), (0, "k must"), (2.5, "k must")]
)
def test_an_impossible_k_is_refused(name, k, cause):
    with pytest.raises(densweep.InputError, match=cause):
        cluster(three_groups(name)[:5], name, k=k)


@pytest.mark.parametrize("name", ON_DISTANCES)
def test_a_matrix_gives_what_its_metric_gives(name):
    table = three_groups(name)
    direct = cluster(table, name, metric="manhattan")
    matrix = cdist(table, table, "cityblock")
    stored = densweep.cluster(matrix, name, metric="precomputed", **direct.parameters)
    assert np.array_equal(stored.labels, direct.labels)


@pytest.mark.parametrize("name", NAMES)
def test_a_study_gives_each_method_the_rows_that_are_scored(name):
    table, coding = coded(np.zeros((SCORED_ROWS, 2000)), "euclidean", None)
    assert method_named(name).most_rows(Data(table, coding, range(2000))) >= SCORED_ROWS


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("k-means", {}, "no method 'k-means'; did you mean 'kmeans'"),
        ("pam", {"clusters": 2}, "pam: there is no parameter 'clusters'"),
        ("kmeans", {"metric": "gower"}, "kmeans needs numeric columns"),
        ("pam", {"seed": -1}, "seed must"),
    ],
)
def test_a_mistake_in_the_call_is_named(name, options, cause):
    with pytest.raises(densweep.InputError, match=cause):
        densweep.cluster(three_groups("pam"), name, **options)


def test_dbscan_sees_one_mass_where_there_is_one():
    found = densweep.cluster(np.random.default_rng(0).normal(size=(500, 2)), "dbscan")
    assert found.clusters == 1
    assert found.noise < 25


@pytest.mark.parametrize("name", NAMES)
def test_a_seed_may_be_a_numpy_integer(name):
    one, other = (cluster(three_groups(name), name, seed=seed) for seed in (3, np.int32(3)))
    assert np.array_equal(one.labels, other.labels)


def test_a_sparse_graph_is_not_taken_for_all_the_distances():
    graph = csr_array(np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0.0]]))
    with pytest.raises(densweep.InputError, match="how far apart its absent pairs are"):
        densweep.cluster(graph, "hdbscan", metric="precomputed")
    with pytest.raises(densweep.InputError, match="how far apart its absent pairs are"):
        densweep.sweep(graph, 1, 2, metric="precomputed")
