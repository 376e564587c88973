import numpy as np
import pytest
from known_groups import amounts, answer_for, bells, data_of, standardised, three_bells, two_rings
from sklearn.metrics import adjusted_rand_score as ari

import densweep
from densweep.answer.choice import choose_answer
from densweep.answer.result import DbscanResult
from densweep.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

TWO_OR_THREE = bells([[0, 0, 0, 0], [5, 0, 0, 0], [14, 14, 14, 14]], rows=90)


def dbscan_at(table, eps, min_pts):
    labels = densweep.cluster(table, "dbscan", eps=eps, min_pts=min_pts).labels
    return DbscanResult(eps, min_pts, labels)


def test_income_against_spending_gives_five_groups():
    centers = [[55, 50], [55, 50], [25, 20], [25, 80], [87, 17], [87, 82]]
    table, truth = bells(centers, rows=[40, 40, 23, 22, 36, 39], spread=[7, 7, 9, 9, 11, 11])
    answer = answer_for(table.round())
    assert answer.clusters == 5
    assert ari(np.maximum(truth, 1), answer.segments) > 0.9


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_two_plain_bells_are_two_groups(columns, seed):
    table, _ = bells(np.eye(2, columns, -1) * 5, rows=200, seed=seed)
    assert answer_for(table).clusters == 2


def test_rings_are_not_cut_into_tiles():
    table, truth = two_rings()
    assert ari(truth, answer_for(table).segments) == 1


def test_thin_spirals_are_followed_where_no_mixture_sees_them():
    truth, turn = np.arange(360) % 4, np.sqrt(np.linspace(0.05, 1, 360))
    angle = 2 * np.pi * (turn + truth / 4)
    table = standardised(np.column_stack([turn * np.cos(angle), turn * np.sin(angle)]))
    answer = choose_answer(data_of(table), dbscan_at(table, 0.3, 3), True)
    assert ari(truth, answer.segments) == 1


def test_many_touching_groups_are_counted():
    table, truth = bells(4.5 * np.indices((5, 4)).reshape(2, -1).T, rows=40)
    answer = answer_for(table)
    assert answer.clusters == 20
    assert ari(truth, answer.segments) > 0.85


def test_groups_are_found_under_a_size_that_all_columns_share():
    table, truth = bells([[0, 0, 0, 0, 0], [4, -4, 4, -4, 0]], rows=100)
    size = np.random.default_rng(1).normal(0, 15, (len(table), 1))
    assert ari(truth, answer_for(table + size).segments) > 0.95


def test_a_wide_table_is_clustered():
    table, truth = bells(np.random.default_rng(1).normal(0, 0.6, (4, 300)), rows=30)
    assert ari(truth, answer_for(table).segments) > 0.95


def test_dbscan_stays_where_it_is_as_good_and_its_noise_gets_the_nearest_group():
    table, truth = three_bells()
    dbscan = dbscan_at(table, 1.3, 5)
    answer = choose_answer(data_of(table), dbscan, True)
    assert (answer.method, answer.parameters) == ("dbscan", {"eps": 1.3, "min_pts": 5})
    assert np.array_equal(answer.labels, dbscan.labels)
    assert answer.noise > 0
    assert ari(truth, answer.segments) == 1
    assert {rival.method for rival in answer.runners_up} == {"peaks", "ellipsoids"}


def test_dbscan_loses_where_groups_touch_and_is_offered_as_the_alternative():
    table, truth = TWO_OR_THREE
    data, dbscan = data_of(table), dbscan_at(table, 3, 5)
    answer = choose_answer(data, dbscan, True)
    assert ari(truth, answer.segments) > 0.9
    assert answer.alternative.clusters == 2
    for rival in (answer.alternative, *answer.runners_up):
        other = choose_answer(data, dbscan, True, k=rival.clusters, use=rival.method)
        assert (other.method, other.clusters) == (rival.method, rival.clusters)


def test_dbscan_stays_if_its_clusters_are_too_small_to_sample():
    table, truth = bells(30 * np.indices((40, 40)).reshape(2, -1).T, rows=25)
    answer = choose_answer(data_of(table), DbscanResult(5.0, 5, truth), True)
    assert (answer.method, answer.clusters) == ("dbscan", 1600)


def test_rows_between_two_groups_are_uncertain():
    table, _ = bells([[-2.2], [2.2]], rows=200)
    answer = answer_for(table, use="ellipsoids", k=2)
    assert answer.is_uncertain[np.abs(table[:, 0]) < 0.1].all()
    assert not answer.is_uncertain[np.abs(table[:, 0]) > 1].any()
    assert answer.is_uncertain.any()


@pytest.mark.parametrize("has_clusters", [True, False])
@pytest.mark.parametrize("k", [1, 2, 4, 11])
def test_k_fixes_the_number_of_groups(k, has_clusters):
    assert answer_for(three_bells(40)[0], has_clusters, k=k).clusters == k


@pytest.mark.parametrize("use", ["dbscan", "peaks", "ellipsoids", "kmeans", "hdbscan", "agnes"])
def test_use_fixes_the_method_whatever_the_verdict(use):
    table, truth = three_bells()
    answer = answer_for(table, False, use=use)
    assert (answer.method, answer.is_convenience) == (use, False)
    assert ari(truth, answer.segments) == 1


@pytest.mark.parametrize("table", [TWO_OR_THREE[0], two_rings()[0]])
def test_the_method_and_its_parameters_repeat_the_answer(table):
    answer = answer_for(table)
    again = densweep.cluster(standardised(table), answer.method, **answer.parameters)
    assert np.array_equal(again.labels, answer.labels)


def test_threads_and_row_order_change_nothing():
    table, _ = bells(np.random.default_rng(2).normal(0, 0.8, (3, 25)), rows=150)
    order = np.random.default_rng(0).permutation(len(table))
    one = choose_answer(data_of(table, threads=1), None, True)
    two = choose_answer(data_of(table[order], threads=2), None, True)
    assert ari(one.labels[order], two.labels) == 1
    assert one.score == two.score


def test_one_skewed_mass_gets_a_few_balanced_segments():
    answer = answer_for(amounts(), False)
    shares = np.bincount(answer.segments) / len(answer.segments)
    assert answer.is_convenience
    assert 2 <= len(shares) <= 5
    assert shares.min() > 0.1


def test_overlapping_classes_are_the_segments_even_without_clusters():
    table, truth = bells([[0] * 6, [1.5] * 6], rows=[300, 150], spread=[0.7, 1.4])
    answer = answer_for(table, False)
    assert answer.is_convenience
    assert ari(truth, answer.segments) > 0.8


def test_without_a_verdict_one_bell_is_no_finding():
    assert answer_for(bells([[0, 0, 0]], rows=200)[0], None).is_convenience
    assert not answer_for(three_bells()[0], None).is_convenience


@pytest.mark.parametrize("has_clusters", [True, False, None])
@pytest.mark.parametrize(
    "table",
    [[[1.0]], [[1, 2]] * 30, [[0], [1]], [[0, 0], [1, 5], [9, 9]], [[0, 0], [1, 1]] * 20],
    ids=["one row", "equal rows", "two rows", "three rows", "two piles"],
)
def test_the_smallest_tables_get_an_answer(table, has_clusters):
    answer = choose_answer(data_of(table), None, has_clusters)
    assert set(answer.segments) == set(range(answer.clusters))
    assert answer.clusters <= len(np.unique(table, axis=0))


@pytest.mark.parametrize(
    ("metric", "options", "cause"),
    [
        ("euclidean", {"use": "kmean"}, "did you mean 'kmeans'"),
        ("euclidean", {"k": 500}, "only 180 rows"),
        ("euclidean", {"use": "peaks", "k": 90}, "no grouping with k = 90"),
        ("manhattan", {"use": "kmeans"}, "kmeans needs numeric columns and the euclidean"),
    ],
)
def test_a_wish_that_cannot_be_met_is_named(metric, options, cause):
    with pytest.raises(InputError, match=cause):
        choose_answer(data_of(three_bells()[0], metric), None, True, **options)
