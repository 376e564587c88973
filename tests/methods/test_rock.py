"""ROCK against R's cba, and against the paper's steps taken literally."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import densweep
from densweep.engine import memory

pytestmark = pytest.mark.filterwarnings("error")

FROM_R = json.loads((Path(__file__).parents[1] / "cases/methods/rock.json").read_text())


def rock(rows, **parameters):
    return densweep.cluster(rows, "rock", **parameters)


def triples(items):
    return [set(each) for each in combinations(items, 3)]


def planted(rows, groups, changed, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.arange(rows) % groups
    codes = rng.integers(2, 6, (groups, 14))[truth]
    is_changed = rng.random(codes.shape) < changed
    return np.where(is_changed, rng.integers(2, 6, codes.shape), codes), truth


def literal_merges(baskets, theta):
    is_near = np.array([[len(a & b) / len(a | b) >= theta for a in baskets] for b in baskets])
    np.fill_diagonal(is_near, False)
    links, power = is_near.astype(int) @ is_near, 1 + 2 * (1 - theta) / (1 + theta)
    member = np.eye(len(baskets))
    while True:
        size = member.sum(axis=1)
        expected = np.float_power(size[:, None] + size, power)
        expected -= np.add.outer(*[np.float_power(size, power)] * 2)
        between = np.triu(member @ links @ member.T, 1)
        if not between.any():
            return
        goodness = np.divide(between, expected, out=np.zeros_like(between), where=between > 0)
        one, other = divmod(int(goodness.argmax()), len(baskets))
        yield [one, other], goodness.max()
        member[one], member[other] = member[one] + member[other], 0


@pytest.mark.parametrize("name", FROM_R)
def test_without_outliers_the_partitions_are_those_of_cba(name):
    case = FROM_R[name]
    table = np.array([[np.nan if c == "?" else int(c) for c in row] for row in case["rows"]])
    for k, labels in case["labels"].items():
        if int(k) <= len(set(case["rows"])):
            found = rock(table, k=int(k), theta=case["theta"], min_size=1)
            assert adjusted_rand_score(labels, found.labels) == 1, k


@pytest.mark.parametrize(
    ("rows", "items", "theta"), [(100, 9, 0.5), (90, 80, 0.15), (40, 7, 0.0), (80, 10, 0.6)]
)
def test_every_merge_is_the_best_by_the_papers_goodness(rows, items, theta):
    rng = np.random.default_rng(rows)
    baskets = [set(rng.choice(items, rng.integers(2, 7))) for _ in range(rows)]
    pairs, goodness = zip(*literal_merges(baskets, theta), strict=True)
    found = rock(baskets, k=1, theta=theta, min_size=1)
    assert found.merges.tolist() == list(pairs)
    assert found.goodness == pytest.approx(goodness)


def test_links_part_baskets_that_are_neighbours_across_two_groups():
    baskets = triples("abcdef") + triples("abwxyz")
    labels = rock(baskets, k=2, theta=0.5).labels
    sure = [at for at, basket in enumerate(baskets) if not {"a", "b"} <= basket]
    assert labels[sure].tolist() == [0] * 16 + [1] * 16


def test_a_similarity_of_exactly_theta_makes_neighbours():
    baskets = [set("abcde"), set("abcd"), set("bcde"), set("acde"), set("abde")]
    assert len(rock(baskets, k=1, theta=0.8, min_size=1).merges) == 3
    assert len(rock(baskets, k=1, theta=0.81, min_size=1).merges) == 0


def test_outliers_are_noise_and_do_not_use_up_k():
    joined = triples("abcdef") + triples("abwxyz")
    found = rock([*joined, {"p"}, {"q"}, *triples("1234")], k=2, theta=0.5, min_size=5)
    assert found.clusters == 2
    assert np.flatnonzero(found.labels == -1).tolist() == list(range(40, 46))


def test_merging_stops_above_k_when_no_links_remain():
    found = rock(triples("abcde") + triples("fghij") + triples("klmno"), k=2, theta=0.5)
    assert found.labels.tolist() == [0] * 10 + [1] * 10 + [2] * 10


def test_a_row_that_is_not_merged_joins_the_cluster_of_its_neighbours():
    found = rock([*triples("abcdef"), *triples("abwxyz"), set("xyz123")], k=2, theta=0.5)
    assert 40 not in found.merges
    assert found.labels[40] == found.labels[39] == 1


def test_no_link_at_all_leaves_only_noise():
    assert rock([{item} for item in range(20)], k=2).noise == 20


def test_every_form_of_the_same_items_gives_one_result():
    frame = pd.DataFrame(planted(90, 3, 0.4)[0]).map(lambda code: "--abcd"[code])
    with_gaps = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.1)
    for table in frame, with_gaps:
        flags = pd.get_dummies(table)
        baskets = [set(flags.columns[row]) for row in flags.to_numpy()]
        forms = table, baskets, flags, flags.to_numpy(int), sparse.csr_array(flags.to_numpy())
        merges = [rock(form, k=3, theta=0.3).merges.tolist() for form in forms]
        assert len(merges[0]) > 80
        assert merges == [merges[0]] * len(forms)


@pytest.mark.parametrize(("rows", "groups", "changed"), [(600, 4, 0.3), (45, 3, 0.15)])
def test_the_defaults_find_planted_groups(rows, groups, changed):
    table, truth = planted(rows, groups, changed)
    assert adjusted_rand_score(truth, rock(table).labels) > 0.9


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        *[({"theta": theta}, "theta must") for theta in (1, -0.1, np.nan, True, "0.5")],
        ({"min_size": 0}, "min_size must"),
        ({"k": 3}, "only 2 distinct rows"),
        ({"metric": "euclidean"}, "needs categories or baskets"),
    ],
)
def test_bad_parameters_are_named(parameters, cause):
    with pytest.raises(densweep.InputError, match=cause):
        rock(np.tile([[2, 3], [4, 5]], (3, 1)), **parameters)


def test_measurements_are_not_taken_for_categories():
    with pytest.raises(densweep.InputError, match=r"row 1, column 'kg' is 2\.5"):
        rock(pd.DataFrame({"kind": ["a", "b"], "kg": [2.0, 2.5]}))


def test_links_that_cannot_fit_in_memory_are_refused(monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 2**28)
    with pytest.raises(densweep.InputError, match="links among the 6,000 rows"):
        rock(np.full((6000, 1), 2), k=1, theta=0.5)


def test_rare_yeses_are_items_however_they_are_written():
    rng, truth = np.random.default_rng(0), np.arange(300) % 3
    flags = rng.random((300, 60)) < np.where(np.arange(60) // 20 == truth[:, None], 0.3, 0.01)
    flags[0, 0] = False
    expected, gap = rock(flags, k=3).labels, np.arange(flags.size).reshape(flags.shape) == 0
    assert adjusted_rand_score(truth, expected) > 0.9
    nullable = pd.DataFrame(flags, dtype="boolean").mask(gap)
    for form in np.where(gap, np.nan, flags), nullable, np.where(flags, "Yes", "no"):
        assert rock(form, k=3).labels.tolist() == expected.tolist()


def test_in_a_vote_a_no_is_an_item_too():
    votes = pd.DataFrame(
        np.random.default_rng(0).choice(["y", "n", None], (60, 8), p=[0.5, 0.4, 0.1])
    )
    merges = [rock(form, k=2, theta=0.4).merges.tolist() for form in (votes, pd.get_dummies(votes))]
    assert merges[0] == merges[1] != []
