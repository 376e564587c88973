"""What each job asked a cluster for, against what it used."""

import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import judged, table
from workloads import blobs, subscribers

from workflow import RUN, saved

_PLANNED = re.compile(
    r"(?:rule|checkpoint) (\w+):\n(?: .*\n)*?    log: draft/steps/(.*)\n"
    r"(?: .*\n)*?    resources: (.*)"
)
_USED = re.compile(r"Finished in ([\d.]+) s, with a peak of (\d+) MB")


def categories(rows, columns):
    return pd.DataFrame(np.digitize(blobs(rows, columns), [-5, 0, 5])).map("abcd".__getitem__)


TABLES = {  # its file, and its rows
    "1,000 x 6 CSV": ("table.csv", lambda: blobs(1000, 6)),
    "1,000,000 x 6 CSV": ("table.csv", lambda: subscribers(1_000_000)),
    "10,000,000 x 2 Parquet": ("table.parquet", lambda: blobs(10_000_000, 2)),
    "20,000 x 300 Parquet": ("table.parquet", lambda: blobs(20_000, 300)),
    "50,000 x 20 CSV of categories": ("table.csv", lambda: categories(50_000, 20)),
}


def jobs(steps):
    """Each job of a finished `densweep run`, with its shares of what it asked for."""
    found = []
    for rule, log, resources in _PLANNED.findall((steps / "snakemake.log").read_text()):
        if rule == "bundle_nulls":  # it runs no script
            continue
        asked = dict(re.findall(r"(\w+)=(\d+)", resources))
        seconds, peak = map(float, _USED.search((steps / log).read_text()).groups())
        shares = peak / int(asked["mem_mb"]), seconds / 60 / int(asked["runtime"])
        found.append((rule, peak, seconds, *shares))
    return pd.DataFrame(found, columns=["rule", "peak", "seconds", "memory", "time"])


def needs():
    rows = []
    for case, (name, make) in TABLES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = saved(make(), Path(folder, name))
            subprocess.run([*RUN, path], cwd=folder, check=True, capture_output=True)
            used = jobs(Path(folder, "out", "steps"))
        rows.append([case, len(used), f"{used['peak'].max():,.0f} MB"])
        for kind in "memory", "time":
            job = used.loc[used[kind].idxmax()]
            rows[-1].append(judged(f"{job[kind]:.0%}, `{job['rule']}`", job[kind] < 1))
    header = ["Default study of", "Jobs", "Highest peak", "Fullest memory", "Fullest time"]
    return table(header, rows)


SECTIONS = {"needs": needs}
