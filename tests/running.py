"""Run the workflow and the command line as users do, in processes of their own."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[1]


def snakemake(folder, config, *options, root=ROOT, env=None, check=True):
    (folder / "study.json").write_text(json.dumps(config))
    command = [sys.executable, "-m", "snakemake", "-s", root / "Snakefile", "-j", "2"]
    return _run([*command, *options, "--configfile", "study.json"], folder, env, check)


def densweep(folder, *arguments, check=True):
    return _run([Path(sys.executable).with_name("densweep"), *arguments], folder, None, check)


def _run(command, folder, env, check):
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def written_at(folder, pattern="**/*"):
    return {path: path.stat().st_mtime_ns for path in folder.glob(pattern) if path.is_file()}


def shops(rows=300, seed=0):
    """Three groups in two measurements, beside the columns that real tables carry."""
    rng = np.random.default_rng(seed)
    kind = rng.integers(0, 3, rows)
    measured = np.array([[20, 3], [60, 9], [90, 2]])[kind] + rng.normal(0, [3, 0.4], (rows, 2))
    return pd.DataFrame(
        {
            "shop id": [f"{number:05d}" for number in rng.permutation(rows)],
            "spend": measured[:, 0].round(2),
            "visits": measured[:, 1].round(2),
            "year": rng.integers(2021, 2024, rows),
            "kind": np.array(["kiosk", "market", "mall"])[kind],
        }
    )
