import numpy as np

from densweep.stats.significance.time_order import follows_time

DAYS = np.datetime64("2020-01-01") + np.arange(300)
PERIODS = np.repeat([2, 0, 1], [50, 150, 100])


def test_clusters_with_periods_of_their_own_follow_time():
    order = np.random.default_rng(0).permutation(300)
    labels, days = PERIODS[order], DAYS[order]
    labels[:30], days[30:60] = -1, np.datetime64("NaT")
    assert follows_time(labels, days)


def test_clusters_that_come_and_go_do_not():
    assert not follows_time(np.arange(300) // 20 % 2, DAYS)


def test_rows_of_one_date_have_no_order():
    assert not follows_time(PERIODS, np.zeros(300))


def test_neither_a_main_mass_nor_one_cluster_is_explained_by_time():
    assert not follows_time((np.arange(300) % 50 == 7).astype(int), DAYS)
    assert not follows_time(np.zeros(300, int), DAYS)
