"""CLIQUE against its definition, the full grid of every subspace, and against ELKI."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from oracle import CASES
from scipy import ndimage
from sklearn.metrics import adjusted_rand_score

import densweep
from densweep.errors import InputError
from densweep.methods.grid import dense_units, regions


def every_cluster(table, intervals, density):
    """The rows of each cluster, by its columns and units."""
    edges = [np.linspace(column.min(), column.max(), intervals + 1) for column in table.T]
    cells = np.column_stack(
        [np.digitize(x, at[1:-1]) for x, at in zip(table.T, edges, strict=True)]
    )
    found = {}
    for width in range(1, table.shape[1] + 1):
        for columns in combinations(range(table.shape[1]), width):
            counts = np.histogramdd(table[:, columns], [edges[at] for at in columns])[0]
            parts, count = ndimage.label(counts / len(table) > density)
            part_of_row = parts[tuple(cells[:, columns].T)]
            for part in range(1, count + 1):
                units = tuple(map(tuple, np.argwhere(parts == part).tolist()))
                found[columns, units] = np.flatnonzero(part_of_row == part).tolist()
    return found


def as_found(result):
    return {
        (tuple(each["positions"]), tuple(map(tuple, each["units"]))): result.rows(each).tolist()
        for each in result.subspaces
    }


def lumps(seed, rows=400, width=5):
    rng = np.random.default_rng(seed)
    return rng.uniform(0, 6, (4, width))[rng.integers(0, 4, rows)] + rng.normal(size=(rows, width))


def planted(share, seed=0, rows=4000, places=((3, 11, 27), (5, 8, 20))):
    rng = np.random.default_rng(seed)
    table, truth, size = rng.random((rows, 30)), np.full(rows, -1), int(share * rows)
    for at, columns in enumerate(places):
        own = slice(at * size, (at + 1) * size)
        table[own, columns], truth[own] = rng.normal(rng.uniform(0.2, 0.8, 3), 0.02, (size, 3)), at
    return pd.DataFrame(table).add_prefix("c"), truth


@pytest.mark.parametrize(
    ("seed", "intervals", "density"), [(0, 4, 0.02), (1, 7, 0.01), (2, 3, 0.001), (3, 1, 0.5)]
)
@pytest.mark.parametrize("is_rounded", [False, True])
def test_clusters_are_those_of_the_full_grids(seed, intervals, density, is_rounded):
    table = lumps(seed).round() if is_rounded else lumps(seed)
    found = densweep.cluster(table, "clique", intervals=intervals, density=density)
    assert as_found(found) == every_cluster(table, intervals, density)
    assert [each["size"] for each in found.subspaces] == list(map(len, as_found(found).values()))


@pytest.mark.parametrize("case", json.loads((CASES / "methods/clique.json").read_text()))
def test_dense_units_are_elkis(case):
    options = {key: case[key] for key in ("intervals", "density")}
    found = densweep.cluster(case["table"], "clique", **options).subspaces
    assert max(len(columns) for columns, _ in case["units"]) > 2
    assert sorted([it["positions"], unit] for it in found for unit in it["units"]) == case["units"]


def test_a_unit_must_exceed_the_density_and_a_corner_does_not_connect():
    table = np.repeat([[0.0, 0], [1, 1], [2, 2]], [4, 4, 2], axis=0)
    found = densweep.cluster(table, "clique", intervals=3, density=0.2)
    assert [each["units"] for each in found.subspaces[:3]] == [[[0, 0]], [[1, 1]], [[0], [1]]]
    assert found.labels.tolist() == [0] * 4 + [1] * 4 + [-1] * 2


def test_ranges_cover_a_cluster_exactly_with_maximal_boxes_and_none_to_spare():
    found = densweep.cluster(lumps(4, 1000, 3), "clique", intervals=8, density=0.002)
    assert max(len(each["ranges"]) for each in found.subspaces) > 5
    for cluster in found.subspaces:
        edges = found.edges[cluster["positions"]]
        inside, covers = np.zeros((2, *[10] * len(edges)), int)  # with a rim of empty units
        inside[tuple(np.transpose(cluster["units"]) + 1)] = 1
        boxes = [
            tuple(
                slice(*line.searchsorted(ends) + 1) for line, ends in zip(edges, box, strict=True)
            )
            for box in cluster["ranges"]
        ]
        for box in boxes:
            covers[box] += 1
        assert np.array_equal(covers > 0, inside)
        for box in boxes:
            assert covers[box].min() == 1
            for axis, side in enumerate(box):
                for beyond in side.start - 1, side.stop:
                    assert not inside[(*box[:axis], beyond, *box[axis + 1 :])].all()


@pytest.mark.parametrize("share", [0.05, 0.15, 0.4])
@pytest.mark.parametrize("seed", range(3))
def test_defaults_name_the_planted_columns(share, seed):
    frame, truth = planted(share, seed)
    found = densweep.cluster(frame, "clique")
    named = {tuple(each["columns"]) for each in found.subspaces if each["label"] >= 0}
    assert named == {("c3", "c11", "c27"), ("c5", "c8", "c20")}
    assert adjusted_rand_score(truth, found.labels) > 0.65
    again = densweep.cluster(frame, "clique", **found.parameters)
    assert json.loads(json.dumps(again.subspaces)) == found.subspaces


def test_the_full_search_names_the_planted_columns():
    frame = planted(0.15)[0]
    found = densweep.cluster(frame, "clique", intervals=10, density=0.03)
    deepest = {tuple(each["columns"]) for each in found.subspaces if len(each["columns"]) > 2}
    assert deepest == {("c3", "c11", "c27"), ("c5", "c8", "c20")}


def test_bell_shaped_columns_that_are_independent_form_no_subspace():
    table = np.random.default_rng(0).normal(size=(3000, 30))
    table[:600, [2, 9, 17]] = table[:600, [2, 9, 17]] / 10 + [2, -2, 1.5]
    found = densweep.cluster(table, "clique")
    assert found.subspaces[0]["columns"] == [2, 9, 17]
    joint = {at for each in found.subspaces if len(each["columns"]) > 1 for at in each["columns"]}
    assert joint == {2, 9, 17}


@pytest.mark.parametrize("kept", [3, 256])
def test_pruning_drops_whole_subspaces_and_changes_no_other(kept, monkeypatch):
    monkeypatch.setattr(dense_units, "_SUBSPACES_IN_A_LEVEL", kept)
    table = np.column_stack([lumps(5, 2000, 4), np.random.default_rng(0).random(2000)])
    pruned = as_found(densweep.cluster(table, "clique", intervals=6, density=0.01, prune=True))
    full, subspaces = every_cluster(table, 6, 0.01), {columns for columns, _ in pruned}
    assert pruned == {key: rows for key, rows in full.items() if key[0] in subspaces}
    assert 3 <= sum(len(columns) == 2 for columns in subspaces) <= min(kept, 6)


def test_a_row_in_two_clusters_takes_the_label_of_the_one_with_more_columns():
    table = np.random.default_rng(0).random((4000, 5))
    table[:600, :3], table[500:1300, 3:] = 0.25, 0.75
    found = densweep.cluster(table, "clique", intervals=10, density=0.1)
    first, second = (each for each in found.subspaces if each["label"] >= 0)
    assert (first["columns"], second["columns"]) == ([0, 1, 2], [3, 4])
    assert set(range(500, 600)) <= set(found.rows(first)) & set(found.rows(second))
    assert (found.labels[:600] == 0).all()
    assert (found.labels[600:1300] == 1).mean() > 0.99


def test_copies_of_a_column_are_refused_in_full_and_pruned_by_default():
    table = np.random.default_rng(0).normal(size=(300, 1)).repeat(40, axis=1)
    with pytest.raises(InputError, match=r"10,000 subspaces.*raise the density"):
        densweep.cluster(table, "clique", density=0.1)
    assert len(densweep.cluster(table, "clique").subspaces[0]["columns"]) > 1


def test_other_limits_are_refused_with_advice(monkeypatch):
    with pytest.raises(InputError, match="at most 1,000 that vary"):
        densweep.cluster(np.eye(1001), "clique")
    monkeypatch.setattr(regions, "_MOST_COVERED", 10)
    with pytest.raises(InputError, match="too many boxes"):
        densweep.cluster(lumps(0), "clique", density=0.001)
    monkeypatch.setattr(dense_units, "MOST_UNITS", 10)
    with pytest.raises(InputError, match=r"10 units.*fewer intervals"):
        densweep.cluster(lumps(0), "clique", density=0.001, prune=True)


def test_constant_columns_and_an_offset_change_nothing():
    table = lumps(6)
    plain = densweep.cluster(table, "clique")
    padded = densweep.cluster(np.column_stack([table, np.ones((400, 50))]) + 1e9, "clique")
    assert as_found(padded) == as_found(plain)


@pytest.mark.parametrize("rows", [1, 2, 40])
def test_equal_rows_are_one_cluster(rows):
    found = densweep.cluster(np.full((rows, 3), 0.1), "clique")
    assert found.labels.tolist() == [0] * rows
    assert found.subspaces[0]["ranges"] == [[[0.1, 0.1]]]


def test_the_default_density_is_not_rounded_above_the_units_it_should_keep():
    for piles in range(2, 10):
        assert densweep.cluster(np.arange(piles).repeat(500)[:, None], "clique").noise == 0


def test_without_a_dense_unit_every_row_is_noise():
    found = densweep.cluster(lumps(0), "clique", density=0.99)
    assert (found.subspaces, found.noise) == ([], 400)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("intervals", [0, 2.5, 1001, True, "3"]),
        ("density", [0, 1, np.nan, True, "0.1"]),
        ("prune", [1, "yes"]),
    ],
)
def test_bad_parameters_are_named(name, values):
    for value in values:
        with pytest.raises(InputError, match=name):
            densweep.cluster([[0.0], [1.0]], "clique", **{name: value})
