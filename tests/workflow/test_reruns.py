"""A change reruns what depends on it, and nothing else."""

import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from running import ROOT, shops, snakemake, written_at
from sklearn.metrics import adjusted_rand_score

from densweep.pipeline import hooks, indexes
from densweep.pipeline.plan import Plan

ENTRY = {"path": "shops.csv", "columns": ["spend", "visits"], "eps": [0.3], "min_pts": [4]}
ENTRY |= {"methods": ["pam"], "truth": "kind"}


def config(**changes):
    return {"lesson": {"enabled": False}, "tables": {"shops": ENTRY | {"replicates": 19} | changes}}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    shops().to_csv(folder / "shops.csv", index=False)
    snakemake(folder, config())
    return folder


@pytest.fixture
def study(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "moved study")


def planned(study, edited=None):
    """The rules that a copy of the project would run, after an edit to one of its files."""
    copy = study / "project"
    for name in "src", "scripts", "workflow":
        shutil.copytree(
            ROOT / name,
            copy / name,
            copy_function=shutil.copy,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
    shutil.copy(ROOT / "Snakefile", copy)
    if edited:
        (copy / edited).write_text((copy / edited).read_text() + "\n# edited\n")
    env = os.environ | {"PYTHONPATH": str(copy / "src")}
    plan = snakemake(study, config(), "--dry-run", root=copy, env=env)
    printed = plan.stdout + plan.stderr
    return sorted(re.findall(r"^ *(?:local)?(?:rule|checkpoint) (\w+):", printed, re.MULTILINE))


def test_a_moved_checkout_and_a_touched_input_rerun_nothing(study):
    (study / "shops.csv").touch()
    assert planned(study) == []


def test_editing_the_engine_reruns_the_cells(study):
    assert {"search", "hierarchy", "cell", "sweep_table"} <= set(
        planned(study, "src/densweep/engine/linking/forest.py")
    )


def test_editing_a_figure_reruns_only_it_and_the_report(study):
    assert planned(study, "src/densweep/report/figures/sweep.py") == [
        "all",
        "report",
        "sweep_figure",
    ]


def test_editing_the_template_reruns_only_the_report(study):
    assert planned(study, "src/densweep/report/page/render_templates/study.html") == [
        "all",
        "report",
    ]


def test_editing_a_method_reruns_no_cell_and_no_other_method(study):
    plan = planned(study, "src/densweep/methods/pam.py")
    assert plan.count("run_method") == 1
    assert "cell" not in plan


def test_each_method_is_scored_against_the_truth_and_timed_apart(finished):
    results = finished / "results/shops"
    methods = pd.read_csv(results / "methods.csv", index_col="method")
    labels = pd.read_csv(results / "method_labels.csv", index_col="row")
    assert list(methods.index) == list(labels.columns) == ["dbscan", "pam"]
    assert methods["truth_ari"].to_dict() == pytest.approx(
        {name: adjusted_rand_score(shops()["kind"], labels[name]) for name in labels}
    )
    assert labels["dbscan"].tolist() == pd.read_csv(results / "labels.csv")["cluster"].tolist()
    assert pd.read_csv(results / "steps/benchmarks/pam.tsv", sep="\t")["s"].item() > 0


def pieces(results):
    patterns = "cells/**/*", "steps/separation/*", "steps/methods/pam.npz"
    return {path: at for each in patterns for path, at in written_at(results, each).items()}


def test_a_wider_grid_more_replicates_and_another_method_redo_no_finished_piece(study):
    results = study / "results/shops"
    before = pieces(results)
    wider = config(eps=[0.3, 5], min_pts=[4, 40], replicates=39, methods={"pam": {}, "clique": {}})
    snakemake(study, wider)
    assert before.items() <= pieces(results).items()
    assert len(written_at(results, "steps/methods/*")) == 3
    assert len(written_at(results, "cells/**/*")) == 8
    assert len(written_at(results, "steps/separation/*")) == 2
    assert "Nothing to be done" in snakemake(study, wider).stderr


def test_one_core_gives_the_same_bytes_as_two(finished, tmp_path):
    shutil.copy(finished / "shops.csv", tmp_path)
    snakemake(tmp_path, config(), "-j", "1")
    results = [
        path for path in written_at(finished / "results") if path.suffix not in (".log", ".tsv")
    ]
    assert len(results) > 30
    for path in results:
        assert path.read_bytes() == (tmp_path / path.relative_to(finished)).read_bytes(), path


def test_a_cell_job_loads_only_numpy(finished, tmp_path):
    hierarchy = finished / "results/shops/steps/real/min_pts_4.npz"
    options = ["--hierarchy", hierarchy, "--eps", "1", "--labels", "cell.npy", "--log", "cell.log"]
    job = ["-m", "densweep.pipeline.jobs.runner", ROOT / "scripts/cell.py", "--outputs", "labels"]
    command = [sys.executable, "-X", "importtime", *job, *options]
    imports = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stderr
    assert "numpy" in imports
    assert not re.search("pandas|scipy|numba|matplotlib", imports)


def test_the_first_line_of_a_log_runs_its_job_alone(study):
    results = study / "results/shops"
    written = (results / "clusters.csv").read_bytes()
    (results / "clusters.csv").unlink()
    command = (results / "steps/logs/explain.log").read_text().splitlines()[0]
    subprocess.run(command, shell=True, cwd=study, check=True)
    assert (results / "clusters.csv").read_bytes() == written


def test_a_large_index_is_emptied_and_the_study_still_grows_as_before(study, monkeypatch):
    results, again = study / "results/shops", shutil.copytree(study, study.with_name("again"))
    monkeypatch.chdir(study)
    monkeypatch.setattr(indexes, "MOST_KEPT_BYTES", 0)
    hooks.after_success(Plan(config(), ""))
    assert indexes.load_index(results / "steps/real/index.npz") is None
    before = written_at(results, "cells/**/*")
    for folder in study, again:
        snakemake(folder, config(min_pts=[4, 9]))
    assert before.items() < written_at(results, "cells/**/*").items()
    for name in "summary.json", "sweep.csv", "labels.csv":
        assert (results / name).read_bytes() == (again / "results/shops" / name).read_bytes()
