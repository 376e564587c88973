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

DENSWEEP = [Path(sys.executable).with_name("densweep"), "run", "shops.csv", "-o", "out", "--"]
DENSWEEP += ["--workflow-profile", "slurm", *POLLING]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", *POLLING]
SNAKEMAKE += ["--workflow-profile", ROOT / "workflow/profiles/slurm"]
either_driver = pytest.mark.parametrize(
    "command", [DENSWEEP, SNAKEMAKE], ids=["densweep", "snakemake"]
)


def on_slurm(folder, *command, env=None, seconds=1200):
    """The finished process, and SLURM's record of each submission."""
    state = folder / "slurm"
    process = subprocess.run(
        [Path(__file__).with_name("with_slurm.sh"), state, *command],
        cwd=folder,
        env=env,
        capture_output=True,
        text=True,
        timeout=seconds,
    )
    assert (state / "finished.txt").exists(), process.stdout + process.stderr
    lines = (state / "finished.txt").read_text().splitlines()
    return process, [dict(re.findall(r"(\w+)=([^ ,=]+)(?=[ ,])", line)) for line in lines]


def with_mocks(folder, **scripts):
    """An environment in which these shell scripts stand in for SLURM's commands."""
    (folder / "bin").mkdir()
    for name, script in scripts.items():
        (folder / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / "bin" / name).chmod(0o755)
    return os.environ | {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}"}


def refusal(folder, command, *resources, **mocks):
    """The line with which a run ends whose first submission is refused."""
    command, env = [*command, "--default-resources", *resources], with_mocks(folder, **mocks)
    process, jobs = on_slurm(folder, *command, env=env, seconds=90)
    assert (process.returncode, jobs) == (1, [])
    (line,) = {line for line in process.stderr.splitlines() if line.startswith("densweep failed")}
    assert line.startswith("densweep failed: the cluster refused a job: ")
    return line


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in existing_results(folder)}


@pytest.fixture
def folder(tmp_path):
    shops().to_csv(tmp_path / "shops.csv", index=False)
    return tmp_path


def test_a_default_study_equals_a_local_one_in_twenty_submissions(folder):
    densweep(folder, "run", "shops.csv", "-o", "local")
    numbers = ["--default-resources", "slurm_account=012345", "slurm_partition=2024"]
    env = with_mocks(folder, sacctmgr="echo 012345; echo 12345; echo 24690")
    process, jobs = on_slurm(folder, *DENSWEEP, *numbers, env=env)
    assert process.returncode == 0, process.stdout + process.stderr
    assert {job["JobState"] for job in jobs} == {"COMPLETED"}
    assert {(job["Account"], job["Partition"]) for job in jobs} == {("012345", "2024")}
    assert 5 <= len(jobs) <= 20
    assert max(int(job["cpu"]) for job in jobs) == 8
    assert len(contents(folder / "local")) > 60
    assert contents(folder / "out") == contents(folder / "local")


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
    process, jobs = on_slurm(folder, *SNAKEMAKE, "--configfile", "study.json")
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


@either_driver
def test_a_wrong_account_is_named(folder, command):
    line = refusal(folder, command, "slurm_account=phisics", sacctmgr="echo physics")
    assert line.endswith("account phisics appears to be invalid. Available accounts: physics")


def test_a_wrong_partition_gets_slurms_own_message(folder):
    assert "invalid partition specified: 7" in refusal(folder, DENSWEEP, "slurm_partition=7")


@either_driver
def test_a_quota_of_slurms_is_not_taken_for_a_full_disk(folder, command):
    """The mock also shows what it was asked for."""
    sbatch = 'echo "sbatch: error: Disk quota exceeded" >&2; echo " $*" | grep -o " -A.* -t" >&2'
    numbers = "slurm_account=012345", "slurm_partition=2024-1"
    line = refusal(folder, command, *numbers, sacctmgr="echo 012345", sbatch=f"{sbatch}; exit 1")
    assert "sbatch: error: Disk quota exceeded -A 012345 -p 2024-1 -t" in line
