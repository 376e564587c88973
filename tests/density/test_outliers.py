import json

import numpy as np
import oracle
import pandas as pd
import pytest

from densweep.density.outliers import OutlierModel
from densweep.density.reasons import UsualRows
from densweep.engine.source import coded

ROWS = 400


def with_odd_first_row(metric):
    rng = np.random.default_rng(0)
    numbers = rng.normal(20, 1, (ROWS, 2))
    numbers[0, 0] += 16
    if metric in ("matching", "jaccard"):
        flags = rng.random((ROWS, 20)) < np.repeat([0.9, 0.1], 10)
        flags[0] = ~flags[1]
        return flags
    if metric == "gower":
        frame = pd.DataFrame(numbers).assign(kind=rng.choice(["a", "b"], ROWS))
        frame.iloc[5::20, 1] = np.nan
        return frame
    return oracle.distances(numbers) if metric == "precomputed" else numbers


def scored(data):
    table, coding = coded(data, "euclidean", None)
    model = OutlierModel.fit(table, coding)
    return model, model.scores(table, coding)


METRICS = "euclidean manhattan cosine geographic matching jaccard gower precomputed".split()  # noqa: SIM905


@pytest.mark.parametrize("metric", METRICS)
def test_the_odd_row_scores_highest_and_a_stored_model_agrees(metric, tmp_path):
    table, coding = coded(with_odd_first_row(metric), metric, None)
    model = OutlierModel.fit(table, coding)
    scores = model.scores(table, coding)
    assert scores.argmax() == 0
    assert model.is_unusual(scores)[0]
    assert model.is_unusual(scores).mean() <= 0.05
    np.savez(tmp_path / "model.npz", **vars(model))
    with np.load(tmp_path / "model.npz") as saved:
        stored = OutlierModel(**saved)
    assert stored.scores(table[7::-1], coding).tolist() == scores[7::-1].tolist()


def test_a_tight_clump_is_unusual_and_the_model_stays_small():
    table = np.random.default_rng(0).normal(size=(5000, 3))
    table[:75] = 8 + table[:75] / 100
    model, scores = scored(table)
    assert scores[:75].min() > scores[75:].max()
    assert len(model.references) <= 1024


@pytest.mark.parametrize("table", [np.ones((50, 2)), np.ones((1, 3)), np.eye(2), np.eye(3, 40)])
def test_a_table_with_nothing_to_compare_has_no_unusual_row(table):
    model, scores = scored(table)
    assert np.isfinite(scores).all()
    assert not model.is_unusual(scores).any()


def test_one_row_among_equal_ones_is_unusual():
    model, scores = scored(np.r_[[[2.0, 1.0]], np.ones((99, 2))])
    assert np.flatnonzero(model.is_unusual(scores)).tolist() == [0]


@pytest.fixture
def people():
    rng = np.random.default_rng(0)
    height = rng.normal(172, 9, ROWS).round()
    weight = (height - 100 + rng.normal(0, 2, ROWS)).round()
    return pd.DataFrame({"age": rng.integers(20, 70, ROWS), "height": height, "weight": weight})


def test_an_unusual_combination_of_usual_values_scores_highest(people):
    people.iloc[0] = 40, 160, 85
    assert scored((people - people.mean()) / people.std())[1].argmax() == 0


def test_reasons_are_in_the_tables_units_and_survive_json(people):
    people = people.assign(plan=["basic", "plus"] * (ROWS // 2))
    fitted = UsualRows.fit(people, np.zeros(ROWS, np.bool_))
    usual = UsualRows(**json.loads(json.dumps(vars(fitted))))
    rows = [[400, 170, 70, "plus"], [40, 160, 85, "plus"], [None, 170, 70, "gold"]]
    assert usual.reasons(pd.DataFrame(rows, columns=people.columns)) == [
        "age is 400 (usually 20 to 68)",
        "height 160 with weight 85 is an unusual combination",
        "plan is gold, which is rare",
    ]
