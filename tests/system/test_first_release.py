"""What the first release wrote, and what its manual shows, keeps working."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from faults import FILE, OUT, results
from running import ROOT, densweep, shops, snakemake

from densweep import load

RELEASE = "a0d3c98"
RUN = ["run", FILE, "-o", OUT, "--min-pts", "5", "--replicates", "19", "--methods", "kmeans"]
ENTRY = {"path": FILE, "folder": "plain", "min_pts": 5, "replicates": 19, "methods": "kmeans"}
CONFIG = {"lesson": {"enabled": False}, "tables": {"shops": ENTRY}}
PREDICT = ["predict", OUT, "new.csv", "-o"]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """Its files, from the history. A shallow clone does not have them."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def written(release, tmp_path_factory):
    """One study by its command, and the same by its Snakefile."""
    folder = tmp_path_factory.mktemp("written")
    shops().to_csv(folder / FILE, index=False)
    new = shops(100, seed=1)
    new.loc[:9, "spend"] += 200
    new.to_csv(folder / "new.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(release / "src"))
        densweep(folder, *RUN)
        densweep(folder, *PREDICT, "then.csv")
        snakemake(folder, CONFIG, root=release)
    assert former_steps(folder / OUT) == former_steps(folder / "plain") != []
    return folder


@pytest.fixture
def old(written, tmp_path):
    return shutil.copytree(written, tmp_path / "copy", symlinks=True)


@pytest.fixture(scope="module")
def afresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("afresh")
    shops().to_csv(folder / FILE, index=False)
    densweep(folder, *RUN)
    return results(folder / OUT)


def former_steps(study):
    found = [*study.glob("steps/*/points.npz"), *study.glob("steps/*/distances")]
    return sorted(path.relative_to(study) for path in found)


def examples(release, page, language=r"\w+"):
    return re.findall(rf"```({language})\n(.*?)```", (release / page).read_text(), re.DOTALL)


def test_its_model_gives_the_same_labels(old):
    densweep(old, *PREDICT, "now.csv")
    then, now = (pd.read_csv(old / name) for name in ("then.csv", "now.csv"))
    assert set(then["cluster"]) == {-1, 0, 1, 2}
    assert now[["cluster", "role"]].equals(then[["cluster", "role"]])


@pytest.mark.parametrize("folder", [OUT, "plain"])
def test_its_folder_loads(old, folder):
    study = load(old / folder)
    assert "3 clusters" in repr(study)
    assert list(study.labels["cluster"]) == list(
        pd.read_csv(old / folder / "labels.csv")["cluster"]
    )
    predicted = study.predict(old / "new.csv")["cluster"]
    assert list(predicted) == list(pd.read_csv(old / "then.csv")["cluster"])


def test_the_command_reruns_its_folder(old, afresh):
    densweep(old, *RUN)
    assert results(old / OUT) == afresh
    assert former_steps(old / OUT) == []


def test_snakemake_reruns_its_folder(old, afresh):
    snakemake(old, CONFIG)
    assert results(old / "plain") == afresh
    assert former_steps(old / "plain") == []
    assert "Nothing to be done" in snakemake(old, CONFIG).stderr


def test_the_python_of_its_manual_runs(release):
    """Some pages go on from the table of an earlier one."""
    namespace = {}
    pages = "python", "choosing", "statistics", "methods", "architecture"
    for page in "README.md", *(f"docs/{name}.md" for name in pages):
        ((_, block),) = examples(release, page, "python")
        exec(block, namespace)


def test_its_tutorial_runs(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {}
    for language, block in examples(release, "docs/tutorial.md", "python|sh"):
        if language == "python":
            exec(block, namespace)
        else:
            subprocess.run(["sh", "-ec", block], check=True)
    assert list(pd.read_csv("labelled.csv")["cluster"] >= 0) == [True, False]


def test_the_other_commands_and_the_config_of_its_manual_are_planned(release, tmp_path):
    table = shops().rename(columns={"shop id": "customer id", "kind": "species"}).assign(name="a")
    (tmp_path / "data").mkdir()
    for name in "flowers.csv", "customers.csv", "data/customers.csv":
        table.to_csv(tmp_path / name, index=False)
    for page in "docs/methods.md", "docs/report.md":
        ((_, block),) = examples(release, page, "sh")
        for _, *arguments in map(shlex.split, block.splitlines()):
            assert "rule report:" in densweep(tmp_path, *arguments, "--", "-n").stdout
    ((_, config),) = examples(release, "config/README.md", "yaml")
    (tmp_path / "my.yaml").write_text(config)
    command = [sys.executable, "-m", "snakemake", "-n", "-s", ROOT / "Snakefile"]
    plan = subprocess.check_output([*command, "--configfile", "my.yaml"], cwd=tmp_path, text=True)
    assert "results/customers/report.html" in plan


def test_its_module_example_runs(release, tmp_path):
    ((_, module),) = examples(release, "docs/install.md", "python")
    (tmp_path / "Snakefile").write_text(module)
    shops().to_csv(tmp_path / "shops.csv", index=False)
    subprocess.run([sys.executable, "-m", "snakemake", "-j", "2"], cwd=tmp_path, check=True)
    assert int((tmp_path / "lines.txt").read_text()) == 301
