"""Whole runs from empty results, beside a workflow of 50 jobs that only import NumPy."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import psutil
from timing import duration, judged, table
from workloads import blobs, subscribers

from densweep.cli.launch import snakefile

SNAKEMAKE = [sys.executable, "-m", "snakemake", "-j", "2"]
RUN = [Path(sys.executable).with_name("densweep"), "run", "-o", "out"]
QUICK = ["--methods", "none", "--replicates", "0"]
YARDSTICK = f"""
rule all:
    input: expand("{{job}}.done", job=range(50))
rule job:
    output: touch("{{job}}.done")
    shell: "'{sys.executable}' -c 'import numpy'"
"""


def run(command, repeats):
    """The best wall time, and the most memory that all of the run's processes held at once."""
    results = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
            started, peak = time.perf_counter(), 0
            process = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
            while True:
                try:
                    status = process.wait(0.1)
                    break
                except psutil.TimeoutExpired:
                    peak = max(
                        peak, sum(map(_resident, [process, *process.children(recursive=True)]))
                    )
            if status:
                log.seek(0)
                raise subprocess.SubprocessError(log.read().decode()[-2000:])
            results.append((time.perf_counter() - started, peak / 2**30))
    return min(results)


def _resident(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def saved(points, path):
    frame = pd.DataFrame(points).add_prefix("x")
    frame.to_parquet(path) if path.suffix == ".parquet" else frame.round(5).to_csv(
        path, index=False
    )
    return path


def workflow():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "Snakefile").write_text(YARDSTICK)
        small = saved(blobs(1000, 6), folder / "small.csv")
        large = saved(blobs(1_000_000, 6), folder / "large.csv")
        stepped = saved(subscribers(1_000_000), folder / "stepped.csv")
        huge = saved(blobs(10_000_000, 2), folder / "huge.parquet")
        lesson = [*SNAKEMAKE, "-s", snakefile(), "--config", "tables={}"]
        cases = {  # command, repeats, target
            "`snakemake -j 2 lesson`": ([*SNAKEMAKE, "lesson", *lesson[len(SNAKEMAKE) :]], 3, 3),
            "`snakemake -j 2`": (lesson, 2, 12),
            "1,000 x 6 CSV, no tests": ([*RUN, small, *QUICK], 3, 4),
            "1,000 x 6 CSV": ([*RUN, small], 2, None),
            "1,000,000 x 6 CSV of blobs, no tests": ([*RUN, large, *QUICK], 1, 30),
            "1,000,000 x 6 CSV like the lesson's, no tests": ([*RUN, stepped, *QUICK], 1, 30),
            "1,000,000 x 6 CSV of blobs": ([*RUN, large], 1, None),
            "10,000,000 x 2 Parquet": ([*RUN, huge], 1, None),
        }
        yardstick, _ = run([*SNAKEMAKE, "-s", folder / "Snakefile"], 3)
        rows = [["the 50 jobs", duration(yardstick), "1x", "", ""]]
        for case, (command, repeats, target) in cases.items():
            elapsed, peak = run(command, repeats)
            ratio = judged(
                f"{elapsed / yardstick:.1f}x", not target or elapsed <= target * yardstick
            )
            rows.append(
                [case, duration(elapsed), ratio, f"{target}x" if target else "", f"{peak:.1f} GiB"]
            )
            print(*rows[-1], file=sys.stderr)
    return table(["Run", "Time", "Against the 50 jobs", "Target", "Peak memory"], rows)


SECTIONS = {"workflow": workflow}
