import numpy as np
import pytest
from shapes import blobs
from sklearn.mixture import GaussianMixture

from densweep import cluster
from densweep.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

TABLE = blobs(np.random.default_rng(0), 400, 2)


@pytest.mark.parametrize("covariance", ["full", "tied", "diag", "spherical"])
def test_shares_are_those_of_scikit_learn_in_the_order_of_the_labels(covariance):
    table = TABLE / TABLE.std(axis=0)
    found = cluster(table, "mixture", k=7, covariance=covariance, starts=3, seed=2)
    theirs = GaussianMixture(7, covariance_type=covariance, n_init=3, random_state=2).fit(table)
    ours_by_x, theirs_by_x = found.centers[:, 0].argsort(), theirs.means_[:, 0].argsort()
    shares = theirs.predict_proba(table)[:, theirs_by_x]
    assert found.memberships[:, ours_by_x] == pytest.approx(shares, abs=1e-8)
    assert np.array_equal(found.memberships.argmax(axis=1), found.labels)


def test_rows_between_two_clusters_are_undecided():
    half = np.random.default_rng(0).normal(3, 1, 300)
    values = np.concatenate([[0, 0, 0], half[half > 1], -half[half > 1]])
    found = cluster(values, "mixture", k=2)
    assert found.undecided == 3
    assert found.memberships[:3] == pytest.approx(0.5, abs=0.1)
    assert cluster(values, "mixture", k=2, decided_share=0.5).undecided == 0


@pytest.mark.parametrize("covariance", ["full", "diag"])
@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e-6, 0), (1e9, 0)])
def test_units_and_origin_change_no_label(covariance, scale, offset):
    table = np.column_stack([TABLE, TABLE.sum(axis=1), np.full(len(TABLE), 0.1)])
    plain = cluster(table, "mixture", k=4, covariance=covariance)
    moved = cluster(table * scale + offset, "mixture", k=4, covariance=covariance)
    assert np.array_equal(plain.labels, moved.labels)


def test_an_outlier_does_not_blur_the_other_clusters():
    values = np.concatenate([np.linspace(0, 1, 50), np.linspace(3, 4, 50), [1e5]])
    assert np.bincount(cluster(values, "mixture", k=3).labels).tolist() == [50, 50, 1]


def test_the_parameters_as_used_repeat_every_digit_on_any_threads():
    table = blobs(np.random.default_rng(1), 4000, 22)
    found = cluster(table, "mixture", k=6, starts=2, threads=1)
    again = cluster(table, "mixture", threads=3, **found.parameters)
    assert np.array_equal(found.memberships, again.memberships)


@pytest.mark.parametrize(("values", "labels"), [([7], [0]), ([7, 7], [0, 0]), ([7, 8], [0, 1])])
def test_the_smallest_tables_are_clustered(values, labels):
    assert cluster(values, "mixture").labels.tolist() == labels


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"covariance": "ful"}, "full"),
        ({"starts": 0}, "starts must be"),
        ({"regularization": np.nan}, "regularization must be"),
        ({"regularization": 1e-300}, "singular"),
        ({"decided_share": True}, "decided_share must be"),
        ({"k": 3}, "2 distinct rows"),
    ],
)
def test_bad_input_is_named(parameters, message):
    with pytest.raises(InputError, match=message):
        cluster([[-1, -1], [1, 1]] * 8, "mixture", **{"k": 1} | parameters)
