"""The workflow on a real one-node SLURM."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from running import ROOT, densweep, shops, snakemake

from densweep.study.layout import existing_results

# This SLURM keeps no accounts, and its jobs are short.
POLLING = ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "2"]


def on_slurm(folder, *command, env=None):
    """The finished process, and SLURM's record of each submission."""
    state = folder / "slurm"
    process = subprocess.run(
        [Path(__file__).with_name("with_slurm.sh"), state, *command],
        cwd=folder,
        env=env,
        capture_output=True,
        text=True,
        timeout=1200,
    )
    assert (state / "finished.txt").exists(), process.stdout + process.stderr
    lines = (state / "finished.txt").read_text().splitlines()
    return process, [dict(re.findall(r"(\w+)=([^ ,=]+)(?=[ ,])", line)) for line in lines]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in existing_results(folder)}


@pytest.fixture
def folder(tmp_path):
    shops().to_csv(tmp_path / "shops.csv", index=False)
    return tmp_path


def test_a_default_study_equals_a_local_one_in_twenty_submissions(folder):
    densweep(folder, "run", "shops.csv", "-o", "local")
    command = [Path(sys.executable).with_name("densweep"), "run", "shops.csv", "-o", "cluster"]
    process, jobs = on_slurm(folder, *command, "--", "--workflow-profile", "slurm", *POLLING)
    assert process.returncode == 0, process.stdout + process.stderr
    assert {job["JobState"] for job in jobs} == {"COMPLETED"}
    assert 5 <= len(jobs) <= 20
    assert max(int(job["cpu"]) for job in jobs) == 8
    assert len(contents(folder / "local")) > 60
    assert contents(folder / "cluster") == contents(folder / "local")


def test_the_lesson_and_many_tables_run_in_one_invocation(folder):
    """Each knows another part of its plan before the checkpoints, which end at different times."""
    shops(200, seed=1).to_csv(folder / "other.csv", index=False)
    tables = {
        "shops": {"path": "shops.csv", "focus": [0.3, 5], "min_pts": 5, "methods": "none"},
        "other": {"path": "other.csv", "eps": 0.01, "min_pts": 5, "methods": "none"},
    }
    tables["shops"] |= {"replicates": 0, "show": "kind"}
    tables["other"] |= {"replicates": 201}
    lesson = {"candidates": 300, "eps": 1.2, "min_pts": 5, "replicates": 19, "methods": "clique"}
    snakemake(folder, {"lesson": lesson, "tables": tables})
    local = shutil.move(folder / "results", folder / "local")
    shutil.rmtree(folder / ".snakemake")
    process, jobs = on_slurm(
        folder,
        *(sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", *POLLING),
        *("--workflow-profile", ROOT / "workflow/profiles/slurm", "--configfile", "study.json"),
    )
    assert process.returncode == 0, process.stderr
    assert {job["JobState"] for job in jobs} == {"COMPLETED"}
    for name in "lesson", *tables:
        assert contents(folder / "results" / name) == contents(local / name) != {}


def test_from_a_wheel_a_failed_job_is_retried_with_more_and_says_why(folder):
    uv, site = Path(sys.executable).with_name("uv"), folder / "site"
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
    install = [uv, "pip", "install", "--quiet", "--python", sys.executable, "--no-deps"]
    subprocess.run([*install, "--target", site, *folder.glob("*.whl")], check=True)
    process, jobs = on_slurm(
        folder,
        *(site / "bin/densweep", "run", "shops.csv", "-o", "out", "--truth", "knid", "--"),
        *("--workflow-profile", "workflow/profiles/slurm", "--retries", "1", *POLLING),
        env=os.environ | {"PYTHONPATH": str(site)},
    )
    assert str(site / "densweep/pipeline") in (folder / "out/steps/snakemake.log").read_text()
    assert process.returncode == 2
    assert "there is no column 'knid'; did you mean 'kind'?" in process.stderr
    first, second = ([int(job["TimeLimit"]), int(job["mem"].rstrip("M"))] for job in jobs)
    assert second == [2 * each for each in first]
