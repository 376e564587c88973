import json
from itertools import islice

import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from running import densweep, snakemake, summary, written_at

from densweep.lesson.stream import permutation, stream
from densweep.methods.shared.registry import NAMES
from densweep.pipeline.store import load
from densweep.study.options.common import LessonOptions
from densweep.study.prepare import Prepared
from densweep.study.search import variant_of


def rounded(value, key=""):
    if isinstance(value, dict):
        return {key: rounded(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [rounded(each) for each in value]
    return round(value, 2 if key == "distance_to_means" else 4)


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    snakemake(folder, {})
    return folder / "results" / "lesson"


def test_the_random_numbers():
    draws = list(islice(stream(20260218), 3))
    assert draws == [0.9695386900566518, 0.6241345212329179, 0.7500231955200434]
    assert permutation(8, 1) == [0, 1, 6, 7, 4, 5, 2, 3]


def test_the_published_numbers_come_out_digit_for_digit(lesson):
    published = json.loads((oracle.CASES / "lesson.json").read_text())
    assert rounded(json.loads((lesson / "lesson.json").read_text())) == published


@pytest.mark.parametrize("variant", ["real", "shuffled"])
def test_every_cell_is_the_oracles(lesson, variant):
    prepared = load(Prepared, lesson / "steps/prepared.npz")
    matrix = oracle.distances(variant_of(prepared, variant, LessonOptions().seeding).rows)
    cells = pd.read_csv(lesson / "sweep.csv").query("variant == @variant")
    assert len(cells) == 18
    for cell in cells.itertuples():
        labels = np.load(lesson / f"cells/{variant}/eps_{cell.eps}/min_pts_{cell.min_pts}.npy")
        assert_array_equal(labels, oracle.labels(matrix, cell.eps, cell.min_pts))


def test_the_report_embeds_every_figure(lesson):
    names = {"answer", "clusters", "sweep", "k_distance", "noise_baseline", "rings", "tests"}
    names |= {"partitions", "dendrograms", "reachability", "density", "dense_units"}
    names |= {"kmeans_starts", "rings_partitions"}
    expected = {f"{name}.{suffix}" for name in names for suffix in ("png", "svg")}
    assert {path.name for path in (lesson / "figures").iterdir()} == expected
    page = (lesson / "report.html").read_text()
    assert page.count('src="data:image/png') == len(names)
    assert "703.25 for k-means" in page


def test_every_method_runs_on_the_subscribers_and_on_the_rings(lesson):
    for folder, rows in (lesson, 756), (lesson / "rings", 360):
        methods = pd.read_csv(folder / "methods.csv", index_col="method")
        assert methods["rows"].dropna().to_dict() == dict.fromkeys(
            set(NAMES) - {"rock", "graph"}, rows
        )
        assert pd.read_csv(folder / "agreement.csv", index_col="method").shape == (16, 16)
    assert methods["truth_ari"][["dbscan", "hdbscan", "chameleon"]].tolist() == [1, 1, 1]
    assert methods["truth_ari"]["kmeans"] < 0.1
    assert methods["longest_link"]["dbscan"] == pytest.approx(0.5041, abs=1e-4)
    assert methods["mean_distance_to_means"]["dbscan"] * 360 == pytest.approx(878.71, abs=0.01)


def test_snakemakes_own_report_has_captions_and_categories(lesson):
    snakemake(lesson.parents[1], {}, "--report", "snakemake.html")
    page = (lesson.parents[1] / "snakemake.html").read_text()
    for text in "reachability.png", "methods.csv", '"Sweep"', '"Methods"':
        assert text in page
    assert '"caption": ""' not in page


def test_snakemakes_linter_finds_nothing(tmp_path):
    assert "Congratulations" in snakemake(tmp_path, {}, "--lint").stderr


def test_the_training_share_is_labelled_at_the_focus(lesson):
    rows = pd.read_csv(lesson / "labels.csv")
    assert_array_equal(rows["cluster"], np.load(lesson / "cells/real/eps_1.2/min_pts_5.npy"))


def test_the_new_checks_stand_beside_the_published_numbers(lesson):
    found = summary(lesson)
    assert found["dependence"]["p_value"] == 0.01
    assert found["verdict"] == "no clusters"
    assert "rest on 'periods'" in found["warnings"][0]
    assert found["stability"]["holdout"]["new_rows"] == 252
    assert len(found["stability"]["clusters"]) == 6
    assert len(pd.read_csv(lesson / "dependence.csv")) == 18


def test_a_second_run_does_nothing(lesson):
    before = written_at(lesson)
    assert "Nothing to be done" in snakemake(lesson.parents[1], {}).stderr
    assert written_at(lesson) == before


def test_another_seed_size_and_grid_give_a_valid_study(tmp_path):
    options = "--seed 7 --candidates 203 --eps 1,25e-1 --min-pts 4 --focus 9,20 --replicates 0"
    densweep(tmp_path, "lesson", "-o", "out", *options.split(), "--methods", "none")
    numbers = json.loads((tmp_path / "out/lesson.json").read_text())
    rows, (training, validation, test) = numbers["table"]["rows"], numbers["table"]["split"]
    assert (training, validation, training + validation + test) == (rows * 3 // 5, rows // 5, rows)
    assert [(cell["eps"], cell["min_pts"]) for cell in numbers["sweep"]] == [(1.0, 4), (2.5, 4)]
    assert numbers["focus"] == {
        "eps": 9.0,
        "min_pts": 20,
        "clusters": 1,
        "noise": 0,
        "sizes": [training],
    }
    assert numbers["fifth_neighbor"]["noise"] is None
    assert "no noise to compare" in (tmp_path / "out/report.html").read_text()
