"""A change reruns what depends on it, and nothing else."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from running import ROOT, shops, snakemake, written_at

ENTRY = {"path": "shops.csv", "columns": ["spend", "visits"], "eps": [0.3], "min_pts": [4]}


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
    return set(re.findall(r"^(?:rule|checkpoint) (\w+):", plan.stdout + plan.stderr, re.MULTILINE))


def test_a_moved_checkout_and_a_touched_input_rerun_nothing(study):
    (study / "shops.csv").touch()
    assert planned(study) == set()


def test_editing_the_engine_reruns_the_cells(study):
    assert {"distances", "hierarchy", "cell", "sweep_table"} <= planned(
        study, "src/densweep/engine/forest.py"
    )


def test_editing_a_figure_reruns_only_it_and_the_report(study):
    assert planned(study, "src/densweep/report/sweep_figure.py") == {
        "sweep_figure",
        "report",
        "all",
    }


def test_editing_the_template_reruns_only_the_report(study):
    assert planned(study, "src/densweep/report/page_templates/study.html") == {"report", "all"}


def test_a_wider_grid_and_more_replicates_redo_no_finished_piece(study):
    results = study / "results/shops"
    before = written_at(results, "cells/**/*") | written_at(results, "steps/separation/*")
    wider = config(eps=[0.3, 5], min_pts=[4, 40], replicates=39)
    snakemake(study, wider)
    after = written_at(results, "cells/**/*") | written_at(results, "steps/separation/*")
    assert before.items() <= after.items()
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
    command = [sys.executable, "-X", "importtime", ROOT / "scripts/cell.py", *options]
    imports = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stderr
    assert "numpy" in imports
    assert not re.search("pandas|scipy|numba|matplotlib", imports)
