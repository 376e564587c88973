"""Each stage of a study through Python, the command and Snakemake."""

import json
import subprocess
import tempfile
from pathlib import Path

import pandas as pd
from timing import duration, seconds, table
from workloads import MIN_PTS, blobs, eps_grid

import densweep
from densweep.cli.launch import snakefile
from workflow import RUN, SNAKEMAKE, run, saved

SIZES = (2000, 4), (200_000, 4)
METHODS = ["kmeans", "clara", "birch", "hdbscan"]  # those that can afford nearly every row


def stages(points):
    """For each: the calls in Python, and the configuration that adds it to a bare study."""
    eps = eps_grid(points)
    bare = {"scale": "none", "methods": "none", "replicates": 0}
    given = bare | {"eps": eps, "min_pts": list(MIN_PTS), "focus": [eps[3], 5]}
    return {
        "18 given cells": (lambda: densweep.sweep(points, eps, MIN_PTS).table(), given),
        "recommendation": (lambda: densweep.recommend(points), bare),
        "both tests": (
            lambda: (densweep.separation_test(points), densweep.dependence_test(points)),
            given | {"replicates": 99},
        ),
        "four methods": (
            lambda: [densweep.cluster(points, name, **_k(name)) for name in METHODS],
            given | {"methods": METHODS, "k": 20},
        ),
    }


def _k(name):
    return {} if name == "hdbscan" else {"k": 20}


def _options(entry):
    for key, value in entry.items():
        text = ",".join(map(str, value)) if isinstance(value, list) else value
        yield f"--{key.replace('_', '-')}={text}"


def _by_snakemake(path, entry):
    config = {"lesson": {"enabled": False}, "tables": {"table": {"path": str(path)} | entry}}
    (file := path.with_name("config.json")).write_text(json.dumps(config))
    return run([*SNAKEMAKE, "-s", snakefile(), "--configfile", file], 1)[0]


def _predicting(path, points):
    """The table's own rows, as new ones."""
    eps = eps_grid(points)[3]
    entry = stages(points)["18 given cells"][1]
    subprocess.run([*RUN, path, *_options(entry)], cwd=path.parent, check=True, capture_output=True)
    model = densweep.DBSCAN(eps).fit(points)
    command = [RUN[0], "predict", path.with_name("out"), path, "-o", "new.csv"]
    return seconds(lambda: model.predict(points)), run(command, 1)[0]


def interfaces():
    rows = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            path = saved(blobs(*size, seed=11), Path(folder, "table.csv"))
            points, case = pd.read_csv(path).to_numpy(), "{:,} x {}".format(*size)
            for stage, (calls, entry) in stages(points).items():
                calls()
                by_command = run([*RUN, path, *_options(entry)], 1)[0]
                times = seconds(calls), by_command, _by_snakemake(path, entry)
                rows.append([case, stage, *map(duration, times)])
            rows.append([case, "predict", *map(duration, _predicting(path, points)), ""])
    return table(["Table", "Stage", "Python", "`densweep`", "`snakemake`"], rows)


SECTIONS = {"interfaces": interfaces}
