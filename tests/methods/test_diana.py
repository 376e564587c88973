import json

import numpy as np
import oracle
import pytest
import shapes
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import densweep
from densweep.errors import InputError
from densweep.methods.shared.method import by_first_row

FROM_R = json.loads((oracle.CASES / "methods" / "hierarchical.json").read_text())


def diana(table, **options):
    return densweep.cluster(table, "diana", **options)


def partitions_by_definition(matrix):
    """For 1, 2, 3... clusters. Ties go to the first cluster and the first row, as in R."""

    def mean(row, rows):
        others = [other for other in rows if other != row]
        return matrix[row, others].cumsum()[-1] / len(others) if others else 0.0

    clusters, labels = [list(range(len(matrix)))], np.zeros(len(matrix), int)
    while len(clusters) < len(matrix):
        yield by_first_row(labels)
        keys = [(len(rows) > 1, matrix[np.ix_(rows, rows)].max()) for rows in clusters]
        at = keys.index(max(keys))
        rest, splinter = clusters[at], []
        while len(rest) > 1:
            gains = [mean(row, rest) - mean(row, splinter) for row in rest]
            if splinter and max(gains) <= 0:
                break
            splinter = sorted([*splinter, rest.pop(np.argmax(gains))])
        labels[splinter] = len(clusters)
        clusters[at : at + 1] = sorted([rest, splinter])


@pytest.mark.parametrize("case", FROM_R)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_banner_and_coefficient_are_rs(case, metric):
    expected = FROM_R[case][f"diana {metric}"]
    found = diana(FROM_R[case]["table"], k=2, metric=metric)
    assert hierarchy.is_valid_linkage(found.tree)
    order = hierarchy.leaves_list(found.tree)
    assert order.tolist() == expected["order"]
    joins = squareform(hierarchy.cophenet(found.tree))[order[:-1], order[1:]]
    np.testing.assert_allclose(joins, expected["heights"], rtol=1e-12)
    assert found.coefficient == pytest.approx(expected["coefficient"], abs=1e-12)


@pytest.mark.parametrize("case", ["blobs", "skewed", "tenths", "grid"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_cuts_are_rs(case, metric):
    for k, labels in enumerate(FROM_R[case][f"diana {metric}"]["cuts"], 2):
        assert diana(FROM_R[case]["table"], k=k, metric=metric).labels.tolist() == labels


@pytest.mark.parametrize("shape", shapes.SHAPES)
@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "matching"])
def test_every_cut_follows_the_definition(shape, metric):
    table = shape(np.random.default_rng(4), 30, 3)
    for k, labels in enumerate(partitions_by_definition(oracle.distances(table, metric)), 1):
        np.testing.assert_array_equal(diana(table, k=k, metric=metric).labels, labels)


def test_a_cut_by_height_bounds_the_diameters():
    table = shapes.blobs(np.random.default_rng(5), 500, 4)
    matrix = oracle.distances(table)

    def widest(labels):
        return matrix[labels[:, None] == labels].max()

    found = diana(table, height=6)
    assert found.parameters == {"height": 6.0}
    assert widest(found.labels) <= 6 < widest(diana(table, k=found.clusters - 1).labels)


def test_rows_that_peel_off_one_by_one():
    remoteness = 1.5 ** np.arange(600)
    matrix = np.maximum.outer(remoteness, remoteness) * (1 - np.eye(600))
    found = diana(matrix, k=3, metric="precomputed")
    np.testing.assert_array_equal(found.tree[:, 2], remoteness[1:])
    assert found.labels.tolist() == [0] * 598 + [1, 2]


def test_trivial_tables():
    alone = diana([[1.0]])
    assert (alone.labels.tolist(), alone.tree.shape, alone.coefficient) == ([0], (0, 4), 0)
    assert diana([0, 3], k=2).tree.tolist() == [[0, 1, 3, 2]]
    assert diana(np.ones((20, 2))).clusters == 1


def test_what_cannot_be_computed_is_refused():
    with pytest.raises(InputError, match="memory"):
        diana(np.arange(1e6), k=2)
    with pytest.raises(InputError, match="scale the table"):
        diana([0, 1, 1e200], k=2)
