"""DENCLUE against its definition: every kernel summed, and a full climb from every row."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import densweep
from densweep.errors import InputError


def kernels(places, table, bandwidth):
    return np.exp(-cdist(places, table, "sqeuclidean") / (2 * bandwidth**2))


def climb(table, bandwidth):
    places, moving = table.copy(), np.arange(len(table))
    while len(moving):
        pulls = kernels(places[moving], table, bandwidth)
        steps = pulls @ table / pulls.sum(axis=1, keepdims=True) - places[moving]
        places[moving] += steps
        moving = moving[np.linalg.norm(steps, axis=1) > 1e-5 * bandwidth]
    return places


def flooded(table, places, bandwidth, threshold):
    """The connected part of the plane above the threshold that each place is in, or -1."""
    step = bandwidth / 10
    corner = table.min(axis=0) - 3 * bandwidth
    across, up = (
        kernels(
            np.arange(low, column.max() + 3 * bandwidth, step)[:, None], column[:, None], bandwidth
        )
        for low, column in zip(corner, table.T, strict=True)
    )
    parts = ndimage.label(across @ up.T >= threshold)[0]
    return parts[tuple(np.round((places - corner) / step).astype(int).T)] - 1


def bells(rows, width, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(0, 3, rows)
    return rng.normal(size=(rows, width)) + 8 * truth[:, None] / width**0.25, truth


def ring_and_core(rows=600):
    rng = np.random.default_rng(1)
    angle, is_ring = rng.uniform(0, 2 * np.pi, rows), np.arange(rows) % 4 > 0
    table = 3 * is_ring[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return table + rng.normal(0, 0.2, (rows, 2)), is_ring


@pytest.mark.parametrize(("width", "bandwidth"), [(1, 0.3), (2, 1.0), (3, 2.0), (12, 1.5)])
def test_density_is_within_its_stated_bounds(width, bandwidth):
    table = bells(700, width)[0]
    found = densweep.cluster(table, "denclue", bandwidth=bandwidth).density
    distances = cdist(table, table) / bandwidth
    exact = np.exp(-(distances**2) / 2)
    to_site = distances + 1 / 3
    least = (exact * np.exp(-(to_site**2) / 72) * (to_site < 5)).sum(axis=1)
    assert (least <= found).all()
    assert (found <= exact.sum(axis=1) * np.exp(1 / 72)).all()
    assert found == pytest.approx(exact.sum(axis=1), rel=0.01)


def test_rows_in_cubes_of_their_own_have_the_exact_kernel():
    for gap in np.linspace(0.4, 4.99, 12):
        found = densweep.cluster([[0.0], [gap]], "denclue", bandwidth=1).density
        assert found == pytest.approx(1 + np.exp(-(gap**2) / 2), abs=1e-7)


@pytest.mark.parametrize(("width", "bandwidth"), [(1, 0.2), (2, 0.4), (3, 0.6), (8, 1.2)])
def test_nearly_every_row_finds_the_attractor_of_its_own_full_climb(width, bandwidth):
    table = bells(400, width)[0]
    found, ends = densweep.cluster(table, "denclue", bandwidth=bandwidth), climb(table, bandwidth)
    misses = np.linalg.norm(found.attractors[found.attractor_of] - ends, axis=1) / bandwidth
    assert (misses < 1 / 3).mean() >= 0.97
    assert cdist(found.attractors, ends).min(axis=1).max() < 0.1 * bandwidth
    heights = kernels(found.attractors, table, bandwidth).sum(axis=1)
    assert found.attractor_density == pytest.approx(heights, rel=0.01)
    assert (np.diff(found.attractor_density) <= 0).all()


@pytest.mark.parametrize("threshold", [0.5, 2, 5, 9, 12, 15, 40])
def test_clusters_are_the_connected_parts_above_the_threshold(threshold):
    strays = np.random.default_rng(2).uniform(-5, 5, (30, 2))
    table = np.vstack([ring_and_core()[0], strays])
    found = densweep.cluster(table, "denclue", bandwidth=0.25, threshold=threshold)
    places = found.attractors[found.attractor_of]
    # Whatever is joined has a path at 3% less, and whatever has one at 10% more is joined.
    loose, strict = (flooded(table, places, 0.25, threshold * each) for each in (0.97, 1.1))
    for finer, coarser in (strict, found.labels), (found.labels, loose):
        assert finer.max() >= 0
        for part in np.unique(finer[finer >= 0]):
            (whole,) = np.unique(coarser[finer == part])
            assert whole >= 0


def test_two_piles_join_up_to_the_density_halfway_between_them():
    table, halfway = np.repeat([[0.0], [6.0]], 100, axis=0), 200 * np.exp(-4.5)
    for threshold, clusters in (0.99 * halfway, 1), (1.01 * halfway, 2), (101, 0):
        found = densweep.cluster(table, "denclue", bandwidth=1, threshold=threshold)
        assert (found.clusters, len(found.attractors)) == (clusters, 2)


def test_a_plateau_on_which_every_row_is_an_attractor_is_one_cluster():
    lattice = np.indices((20, 20)).reshape(2, -1).T
    for threshold, clusters in (0.75, 1), (1.0, 400):
        found = densweep.cluster(lattice, "denclue", bandwidth=0.38, threshold=threshold)
        assert (found.clusters, len(found.attractors)) == (clusters, 400)


def test_a_few_piles_of_equal_rows_stay_apart_by_default():
    found = densweep.cluster(np.eye(3).repeat(30, axis=0), "denclue")
    assert found.labels.tolist() == np.arange(3).repeat(30).tolist()


def test_a_sparse_row_is_no_noise_if_it_climbs_to_a_dense_attractor():
    found = densweep.cluster([[0.0]] * 50 + [[2.5], [20]], "denclue", bandwidth=1, threshold=10)
    assert found.density[50] < 10
    assert found.labels[49:].tolist() == [0, 0, -1]


@pytest.mark.parametrize("width", [1, 2, 5, 10])
def test_defaults_find_separate_bells_and_can_be_passed_back(width):
    table, truth = bells(900, width)
    found = densweep.cluster(table, "denclue")
    assert adjusted_rand_score(truth, found.labels) > 0.9
    assert (densweep.cluster(table, "denclue", **found.parameters).labels == found.labels).all()


def test_defaults_join_the_many_attractors_of_a_ring():
    table, truth = ring_and_core()
    found = densweep.cluster(table, "denclue")
    assert len(found.attractors) > 5
    assert adjusted_rand_score(truth, found.labels) > 0.95


@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (0, 1e-200), (0, 1e100)])
def test_origin_and_unit_change_no_label(offset, scale):
    table = ring_and_core()[0]
    near, far = (densweep.cluster(each, "denclue") for each in (table, table * scale + offset))
    assert (near.labels == far.labels).all()
    assert far.density == pytest.approx(near.density, rel=1e-3)
    assert (far.attractors - offset) / scale == pytest.approx(near.attractors, abs=1e-3)


def test_threads_change_no_digit():
    table = bells(5000, 2)[0]
    one, three = (densweep.cluster(table, "denclue", threads=each) for each in (1, 3))
    for field in "labels", "density", "attractors", "attractor_of":
        assert np.array_equal(getattr(one, field), getattr(three, field))


@pytest.mark.parametrize("rows", [1, 2, 40])
def test_equal_rows_are_one_cluster(rows):
    found = densweep.cluster(np.full((rows, 3), 0.1), "denclue")
    assert found.labels.tolist() == [0] * rows
    assert found.density.tolist() == [rows] * rows
    assert found.attractors.tolist() == [[0.1] * 3]


@pytest.mark.parametrize("name", ["bandwidth", "threshold"])
@pytest.mark.parametrize("value", [-1, np.nan, np.inf, True, "1", [1]])
def test_bad_parameters_are_named(name, value):
    with pytest.raises(InputError, match=name):
        densweep.cluster([[0.0], [1.0]], "denclue", **{name: value})


def test_lengths_that_would_overflow_are_refused():
    with pytest.raises(InputError, match="too small"):
        densweep.cluster([[0.0], [1.0]], "denclue", bandwidth=1e-300)
    with pytest.raises(InputError, match="scale the table"):
        densweep.cluster([[-1e308], [1e308]], "denclue")
