import json
from itertools import combinations

import numpy as np
import oracle
import pandas as pd
import pytest
import shapes
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

import densweep
from densweep.errors import InputError
from densweep.methods.agnes import LINKAGES
from densweep.methods.shared.method import by_first_row

FROM_R = json.loads((oracle.CASES / "methods" / "hierarchical.json").read_text())["blobs"]
BLOBS = shapes.blobs(np.random.default_rng(0), 300, 3)


def agnes(table, linkage="average", **options):
    return densweep.cluster(table, "agnes", linkage=linkage, **options)


def in_scipys_order(tree):
    return np.column_stack([np.sort(tree[:, :2], axis=1), tree[:, 2:]])


def medoid_linkage_by_definition(matrix):
    def medoid(rows):
        totals = matrix[np.ix_(rows, rows)].sum(axis=1)
        return rows[np.isclose(totals, totals.min(), rtol=1e-12, atol=0).argmax()]

    clusters, tree = {row: (row, [row]) for row in range(len(matrix))}, []
    while len(clusters) > 1:
        pair = min(combinations(sorted(clusters), 2), key=lambda pair: matrix[pair])
        (left, some), (right, others) = map(clusters.pop, pair)
        rows = sorted(some + others)
        clusters[medoid(rows)] = len(matrix) + len(tree), rows
        tree.append([left, right, matrix[pair], len(rows)])
    return np.array(tree)


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "centroid", "ward"])
def test_trees_and_cuts_by_height_are_scipys(linkage):
    expected = hierarchy.linkage(BLOBS, linkage)
    np.testing.assert_array_equal(in_scipys_order(agnes(BLOBS, linkage, k=3).tree), expected)
    for height in [0, *expected[5::21, 2], 1e6]:
        labels = by_first_row(hierarchy.fcluster(expected, height, "distance"))
        np.testing.assert_array_equal(agnes(BLOBS, linkage, height=height).labels, labels)


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
def test_heights_cuts_and_coefficient_are_rs(linkage):
    expected = FROM_R[f"agnes {linkage}"]
    for k, labels in enumerate(expected["cuts"], 2):
        found = agnes(FROM_R["table"], linkage, k=k)
        assert found.labels.tolist() == labels
    np.testing.assert_allclose(found.tree[:, 2], np.sort(expected["heights"]), rtol=1e-12)
    assert found.coefficient == pytest.approx(expected["coefficient"], rel=1e-12)


@pytest.mark.parametrize("shape", shapes.SHAPES)
@pytest.mark.parametrize("columns", [1, 3])
def test_medoid_linkage_follows_its_definition(shape, columns):
    table = shape(np.random.default_rng(columns), 60, columns)
    expected = medoid_linkage_by_definition(oracle.distances(table))
    np.testing.assert_array_equal(agnes(table, "medoid", k=2).tree, expected)


@pytest.mark.parametrize("linkage", ["single", "average", "medoid"])
@pytest.mark.parametrize("metric", ["manhattan", "cosine", "geographic", "gower"])
def test_a_metric_gives_the_tree_of_its_matrix(linkage, metric):
    table = BLOBS[:, :2]
    is_gower = metric == "gower"
    matrix = oracle.gower(pd.DataFrame(table)) if is_gower else oracle.distances(table, metric)
    found = agnes(table, linkage, k=4, metric=metric)
    expected = agnes(matrix, linkage, k=4, metric="precomputed")
    np.testing.assert_allclose(found.tree[:, 2], expected.tree[:, 2], rtol=1e-7, atol=1e-12)
    np.testing.assert_array_equal(found.labels, expected.labels)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("shape", [shapes.lattice, shapes.duplicates, shapes.blobs])
def test_ties_and_inversions_still_give_k_clusters(linkage, shape):
    table = shape(np.random.default_rng(1), 40, 2)
    for k in range(1, 41, 3):
        found = agnes(table, linkage, k=k)
        assert hierarchy.is_valid_linkage(found.tree)
        assert np.unique(found.labels).tolist() == list(range(k))


@pytest.mark.parametrize("metric", ["euclidean", "matching"])
def test_single_linkage_cut_within_a_tie_keeps_clusters_connected(metric):
    table = shapes.lattice(np.random.default_rng(2), 120, 2)
    matrix = oracle.distances(table, metric)
    expected = hierarchy.cophenet(hierarchy.linkage(squareform(matrix), "single"))
    for k in range(2, 120, 7):
        found = agnes(table, "single", k=k, metric=metric)
        np.testing.assert_array_equal(hierarchy.cophenet(found.tree), expected)
        is_link = (matrix <= found.tree[-k, 2]) & (found.labels[:, None] == found.labels)
        assert connected_components(is_link)[0] == k


@pytest.mark.parametrize("columns", [2, 9])
def test_single_linkage_does_not_depend_on_threads(columns):
    table = shapes.tenths(np.random.default_rng(3), 6000, columns)
    one, many = (agnes(table, "single", k=500, threads=threads).tree for threads in (1, 3))
    np.testing.assert_array_equal(one, many)


def test_only_single_linkage_takes_a_table_too_long_for_a_matrix():
    table = np.arange(500_000.0) + 5 * (np.arange(500_000) >= 1000)
    assert np.bincount(agnes(table, "single", k=2).labels).tolist() == [1000, 499_000]
    with pytest.raises(InputError, match=r"average linkage of 500,000 rows needs .* memory"):
        agnes(table, k=2)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_trivial_tables(linkage):
    alone = agnes([[1.0]], linkage)
    assert (alone.labels.tolist(), alone.tree.shape, alone.coefficient) == ([0], (0, 4), 0)
    assert in_scipys_order(agnes([0, 3], linkage, k=1).tree).tolist() == [[0, 1, 3, 2]]
    equal = agnes(np.ones((20, 2)), linkage, height=0)
    assert (equal.clusters, equal.coefficient) == (1, 0)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_overflowing_distances_are_refused(linkage):
    with pytest.raises(InputError, match="scale the table"):
        agnes([0, 1, 2, 1e200, -1e200], linkage, k=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"linkage": "wards"}, "did you mean 'ward'"),
        ({"linkage": "ward", "metric": "manhattan"}, "ward linkage needs .* euclidean"),
        ({"linkage": "centroid", "metric": "gower"}, "centroid linkage needs .* euclidean"),
        ({"k": 2, "height": 1.0}, "not by both"),
        ({"k": 301}, "only 300 rows"),
        *(({"height": bad}, "height must be") for bad in (-1, np.nan, np.inf, True, "1")),
    ],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(InputError, match=message):
        agnes(BLOBS, **options)
