import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from densweep import cluster
from densweep.errors import InputError


def chosen_k(table, **options):
    return cluster(table, "clara", **options).parameters["k"]


@pytest.mark.parametrize("planted", [2, 5, 10])
def test_clear_clusters_are_counted_on_a_sample(planted):
    centers = 20 * np.repeat(np.eye(planted), 400, axis=0)
    assert chosen_k(np.random.default_rng(0).normal(centers)) == planted


def test_k_has_the_best_silhouette_among_the_partitions_of_pam():
    table = np.random.default_rng(1).random((120, 2))
    widths = {k: silhouette_score(table, cluster(table, "pam", k=k).labels) for k in range(2, 11)}
    assert chosen_k(table) == max(widths, key=widths.get)


@pytest.mark.parametrize(
    ("values", "k"), [([4], 1), ([4, 4, 4], 1), ([4, 5], 2), ([1, 2, 9] * 30, 3)]
)
def test_k_never_exceeds_the_distinct_rows(values, k):
    assert chosen_k(values) == k


def test_an_error_counts_rows_in_the_table_and_not_in_the_sample():
    places = np.zeros((700, 2))
    places[690:, 0] = 95
    with pytest.raises(InputError, match="row 690"):
        chosen_k(places, metric="geographic")


@pytest.mark.parametrize("k", [0, 2.0, True, "2", 4])
def test_a_bad_k_is_refused(k):
    with pytest.raises(InputError, match=r"^k "):
        chosen_k([1, 2, 3], k=k)


def test_rows_without_a_direction_count_as_one_distinct_row():
    table = [[0, 0]] * 2 + [[1, 0]] * 3
    assert cluster(table, "chameleon", metric="cosine").parameters["k"] == 2
    assert chosen_k([[0, 0]] * 4, metric="cosine") == 1
