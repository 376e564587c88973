"""The ways to install and to call the workflow that docs/install.md lists."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import oracle
import pandas as pd
import pytest
from faults import CONFIG, FILE, OUT, RUN, results, with_fault
from running import ROOT, shops
from workflow.test_lesson import rounded

UV = Path(sys.executable).with_name("uv")
SNAKEMAKE = [sys.executable, "-m", "snakemake", "-j", "2"]
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
(MODULE,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.DOTALL)


def call(folder, *command, env=CLEAN, status=0):
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The project as it stands, committed in a repository of its own, with its distributions."""
    clone = tmp_path_factory.mktemp("install") / "a clone"
    local = shutil.ignore_patterns(".git", ".venv", ".snakemake", "__pycache__", "dist", "results")
    shutil.copytree(ROOT, clone, ignore=local)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Add everything"]:
        call(clone, *git, *step)
    (clone / "scripts/__pycache__").mkdir()
    (clone / "scripts/__pycache__/cell.pyc").touch()  # as in a clone that has been used
    call(clone, UV, "build", "--wheel", "--sdist")
    return clone


@pytest.fixture(scope="module")
def installed(clone):
    """The command, from the wheel, in an environment that holds nothing else."""
    environment = clone.with_name("an environment")
    call(clone, UV, "venv", "--python", sys.executable, environment)
    (wheel,) = clone.glob("dist/*.whl")
    options = ["--python", environment, "--compile-bytecode", "--constraint", "requirements.lock"]
    call(clone, UV, "pip", "install", *options, f"densweep[slurm] @ {wheel.as_uri()}")
    return environment / "bin/densweep"


def test_the_wheel_studies_a_table(installed, fresh):
    assert "with 3 clusters" in call(fresh, installed, *RUN)
    assert "an environment" in (fresh / OUT / "steps/logs/report.log").read_text()
    assert "300 rows" in call(fresh, installed, "predict", OUT, FILE, "-o", "new.csv")


def test_the_wheel_reproduces_the_lesson(installed, tmp_path):
    call(tmp_path, installed, "lesson", "-o", OUT, "--replicates", "0", "--methods", "kmeans")
    published = json.loads((oracle.CASES / "lesson.json").read_text())
    assert rounded(json.loads((tmp_path / OUT / "lesson.json").read_text())) == published
    assert (tmp_path / OUT / "rings/methods.csv").exists()


@pytest.mark.parametrize("name", ["slurm", "workflow/profiles/slurm"])
def test_the_wheel_carries_the_cluster_profile(installed, fresh, name):
    plan = call(fresh, installed, *RUN, "--", "-n", "--workflow-profile", name)
    assert "densweep/pipeline/workflow/profiles/slurm for setting" in plan


def test_the_source_distribution_and_git_install_the_files_of_the_wheel(clone, tmp_path):
    found = []
    for source in *clone.glob("dist/densweep*"), f"git+{clone.as_uri()}":
        site = tmp_path / str(len(found))
        options = ["--python", sys.executable, "--no-deps", "--target", site]
        call(tmp_path, UV, "pip", "install", *options, source)
        assert (site / "bin/densweep").exists()
        found.append(results(site / "densweep"))
    assert Path("pipeline/Snakefile") in found[0]
    assert found == [found[0]] * 3


def test_snakemake_works_in_another_directory(clone, fresh):
    (clone.parent / "my.yaml").write_text(json.dumps(CONFIG))
    options = ["--snakefile", "a clone/Snakefile", "--directory", fresh, "--configfile", "my.yaml"]
    env = CLEAN | {"PYTHONPATH": str(clone / "src")}
    call(clone.parent, *SNAKEMAKE, *options, "--until", "sweep_table", env=env)
    assert pd.read_csv(fresh / OUT / "sweep.csv")["clusters"].eq(3).any()


def test_the_module_example_runs(tmp_path):
    shops().to_csv(tmp_path / "shops.csv", index=False)
    (tmp_path / "Snakefile").write_text(MODULE)
    failed = call(tmp_path, *SNAKEMAKE, env=with_fault("read_table", "import"), status=1)
    assert "ImportError: libfoo.so" in failed
    outdated = tmp_path / "clustering/results/shops/methods.csv"
    outdated.touch()
    call(tmp_path, *SNAKEMAKE, env=None)
    assert int((tmp_path / "lines.txt").read_text()) == 301
    assert (tmp_path / "clustering/results/shops/report.html").exists()
    assert not outdated.exists()
    assert not (tmp_path / "results").exists()
    assert "Nothing to be done" in call(tmp_path, *SNAKEMAKE, env=None)


@pytest.mark.parametrize("prefix", ["", "clustering/"])
def test_a_module_plans_every_stage_with_or_without_a_prefix(tmp_path, prefix):
    (tmp_path / "Snakefile").write_text(
        f"module m:\n    snakefile: {str(ROOT / 'Snakefile')!r}\n    prefix: {prefix!r}\n"
        "use rule * from m\n"
    )
    plan = call(tmp_path, *SNAKEMAKE, "--dry-run", env=None)
    assert f"output: {prefix}results/lesson/rings/methods.csv" in plan


@pytest.mark.parametrize("output", ['"made.csv"', 'temp("made.csv")'])
def test_a_table_may_be_the_output_of_the_users_own_rule(tmp_path, output):
    shops().to_csv(tmp_path / "raw.csv", index=False)
    own_rule = (
        f'rule:\n  input: "raw.csv"\n  output: {output}\n  shell: "cp {{input}} {{output}}"\n'
    )
    (tmp_path / "Snakefile").write_text(MODULE.replace("shops.csv", "made.csv") + own_rule)
    call(tmp_path, *SNAKEMAKE, env=None)
    assert int((tmp_path / "lines.txt").read_text()) == 301
    assert "Nothing to be done" in call(tmp_path, *SNAKEMAKE, env=None)
    shops(200).to_csv(tmp_path / "raw.csv", index=False)
    call(tmp_path, *SNAKEMAKE, env=None)
    assert int((tmp_path / "lines.txt").read_text()) == 201
