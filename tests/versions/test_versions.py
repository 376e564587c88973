"""A default study at both ends of the versions that pyproject.toml allows."""

import json
import os
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from running import ROOT, shops, summary

from densweep.methods.shared.registry import FILES as METHODS

UV = Path(sys.executable).with_name("uv")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
OLDEST_PYTHON = PROJECT["requires-python"].removeprefix(">=")
NEWEST_PYTHON = os.environ.get("NEWEST_PYTHON", sys.executable)
IN_PYTHON = """
import densweep
study = densweep.analyze("shops.xlsx")
study.save("python")
study.predict("shops.csv").to_csv("python.csv")
estimator = densweep.DBSCAN(eps=1.5, min_samples=3).fit([[0], [1], [9]], sample_weight=[2, 1, 1])
assert estimator.predict([[0.5], [9]]).tolist() == [0, -1]
"""


def call(folder, *command):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def install(folder, python, resolution):
    call(folder, UV, "venv", "--python", python, ".venv")
    options = ["--python", ".venv", "--resolution", resolution, "--upgrade"]
    call(folder, UV, "pip", "install", *options, "-r", ROOT / "pyproject.toml", "--editable", ROOT)
    listed = json.loads(call(folder, UV, "pip", "list", "--python", ".venv", "--format", "json"))
    return {each["name"]: Version(each["version"]) for each in listed}


def floors():
    for needed in map(Requirement, PROJECT["dependencies"]):
        (floor,) = (each.version for each in needed.specifier if each.operator == ">=")
        if not needed.marker or needed.marker.evaluate():
            yield needed.name, Version(floor)


@pytest.mark.parametrize("resolution", ["lowest-direct", "highest"])
def test_a_default_study(tmp_path, monkeypatch, resolution):
    is_lowest = resolution == "lowest-direct"
    installed = install(tmp_path, OLDEST_PYTHON if is_lowest else NEWEST_PYTHON, resolution)
    if is_lowest:
        assert {name: installed[name] for name, _ in floors()} == dict(floors())
    if installed["numba"] != Version(version("numba")):  # or the checkout's kernels serve
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / ".venv/bin"), prepend=os.pathsep)
    table = shops()
    table.to_csv(tmp_path / "shops.csv", index=False)
    table.to_excel(tmp_path / "shops.xlsx", index=False)

    call(tmp_path, "python", "-c", IN_PYTHON)
    call(tmp_path, "densweep", "run", "shops.csv", "-o", "command")
    call(tmp_path, "densweep", "predict", "command", "shops.csv", "-o", "command.csv")

    clusters = pd.read_csv(tmp_path / "command/labels.csv")["cluster"]
    assert pd.crosstab(clusters, table["kind"]).max().sum() > 0.95 * len(table)
    for driver in "python", "command":
        assert summary(tmp_path / driver)["labelled"]["clusters"] == 3
        assert (tmp_path / driver / "report.html").exists()
        # A method that stumbles is skipped, and does not fail the study.
        methods = pd.read_csv(tmp_path / driver / "methods.csv").dropna(subset="clusters")
        assert set(methods["method"]) == set(METHODS) - {"rock", "graph"}  # for other tables
        for labels in f"{driver}/labels.csv", f"{driver}.csv":
            assert pd.read_csv(tmp_path / labels)["cluster"].equals(clusters)
