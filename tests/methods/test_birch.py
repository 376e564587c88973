import numpy as np
import pytest
import shapes
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.cluster import Birch

import densweep
from densweep.errors import InputError
from densweep.methods.shared.method import by_first_row

BLOBS = shapes.blobs(np.random.default_rng(0), 2500, 3)


def birch(table, **options):
    return densweep.cluster(table, "birch", **options)


def assert_accounts_for_every_row(found, table):
    assert found.sizes.sum() == len(table)
    mean = np.average(found.centers, axis=0, weights=found.sizes)
    np.testing.assert_allclose(mean, table.mean(axis=0), atol=1e-9)
    squares = found.radii**2 + ((found.centers - mean) ** 2).sum(axis=1)
    assert np.average(squares, weights=found.sizes) == pytest.approx(table.var(axis=0).sum())
    assert found.radii.max() <= found.final_threshold * (1 + 1e-12)


@pytest.mark.parametrize(("threshold", "branching"), [(0.3, 50), (0.5, 4), (0.7, 16), (3, 50)])
def test_subclusters_are_scikit_learns(threshold, branching):
    found = birch(BLOBS, k=2, threshold=threshold, branching_factor=branching)
    expected = Birch(threshold=threshold, branching_factor=branching, n_clusters=None).fit(BLOBS)
    apart = cdist(found.centers, expected.subcluster_centers_)
    assert apart.shape == apart.T.shape
    assert apart.min(axis=0).max() < 1e-9
    np.testing.assert_array_equal(apart.argmin(axis=1)[found.subcluster], expected.labels_)
    assert_accounts_for_every_row(found, BLOBS)


@pytest.mark.parametrize("k", [2, 5, 12, 40])
def test_the_global_step_is_wards_with_each_center_repeated_by_its_size(k):
    found = birch(BLOBS[:800], k=k, threshold=0.8)
    used = np.unique(found.subcluster)
    tree = hierarchy.ward(np.repeat(found.centers[used], found.sizes[used], axis=0))
    groups = hierarchy.fcluster(tree, k, "maxclust")[np.cumsum(found.sizes[used]) - 1]
    expected = by_first_row(groups[np.searchsorted(used, found.subcluster)])
    np.testing.assert_array_equal(found.labels, expected)


@pytest.mark.parametrize("options", [{}, {"threshold": 0.5}, {"max_subclusters": 100}])
def test_an_offset_changes_nothing(options):
    near, far = birch(BLOBS, k=6, **options), birch(BLOBS + 1e9, k=6, **options)
    assert near.parameters == far.parameters
    np.testing.assert_array_equal(near.subcluster, far.subcluster)
    np.testing.assert_array_equal(near.labels, far.labels)
    np.testing.assert_allclose(near.radii, far.radii, atol=1e-6)


@pytest.mark.parametrize(("room", "branching"), [(2, 50), (60, 2), (300, 50)])
def test_a_full_tree_is_rebuilt_with_a_larger_threshold(room, branching):
    found = birch(BLOBS, k=1, threshold=0, max_subclusters=room, branching_factor=branching)
    assert len(found.sizes) <= room
    assert found.final_threshold > found.parameters["threshold"] == 0
    assert_accounts_for_every_row(found, BLOBS)


def test_lopsided_splits_cannot_outgrow_the_tree():
    table = -(1.5 ** -np.arange(400.0))[:, None]
    assert_accounts_for_every_row(birch(table, k=2, threshold=0, branching_factor=2), table)


@pytest.mark.parametrize("shape", shapes.SHAPES)
@pytest.mark.parametrize("k", [4, 60])
def test_defaults_give_k_clusters_and_can_be_repeated(shape, k):
    table = shape(np.random.default_rng(1), 3000, 4)
    found = birch(table, k=k, threads=1)
    assert np.unique(found.labels).tolist() == list(range(k))
    np.testing.assert_array_equal(birch(table, threads=3, **found.parameters).labels, found.labels)


def test_defaults_find_separate_groups_in_any_units():
    rng = np.random.default_rng(2)
    groups = rng.choice(3, 20_000, p=[0.8, 0.15, 0.05])
    table = 12 * np.eye(3)[groups] + rng.standard_normal((len(groups), 3))
    for unit in (1e-6, 1e6):
        np.testing.assert_array_equal(birch(table * unit, k=3).labels, by_first_row(groups))


def test_the_default_threshold_makes_way_for_k():
    assert birch(np.repeat(BLOBS[:30], 3, axis=0), k=30).labels.tolist() == sorted([*range(30)] * 3)
    assert birch([[1.0]]).labels.tolist() == [0]
    assert birch(np.ones((50, 2))).sizes.tolist() == [50]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (BLOBS, {"k": 5, "threshold": 100}, "number only 1; lower the threshold"),
        (BLOBS, {"k": 50, "max_subclusters": 50}, "raise max_subclusters"),
        (BLOBS, {"k": 5, "max_subclusters": 4}, "max_subclusters must be .* at least 5"),
        (BLOBS, {"branching_factor": 1}, "branching_factor must be"),
        (BLOBS, {"metric": "manhattan"}, "needs numeric columns and the euclidean metric"),
        *((BLOBS, {"threshold": bad}, "threshold must be") for bad in (-1, np.nan, True, "1")),
        ([0, 0, 1, 1], {"k": 3}, "only 2 distinct rows"),
        ([0, 1, 1e200], {"k": 2}, "scale the table"),
    ],
)
def test_bad_input_is_named(table, options, message):
    with pytest.raises(InputError, match=message):
        birch(table, **options)
