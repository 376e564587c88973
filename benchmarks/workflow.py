"""Whole runs from empty results, beside a workflow of 50 jobs that only import NumPy."""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
from places import USERS, trips
from timing import duration, judged, seconds, table
from workloads import blobs

import densweep
from densweep.cli.launch import snakefile

SNAKEMAKE = [sys.executable, "-m", "snakemake", "-j", "2"]
RUN = [Path(sys.executable).with_name("densweep"), "run", "-o", "out"]
ANALYZE = [sys.executable, "-c", "import sys, densweep; densweep.analyze(sys.argv[1])"]
VISITS = ["--by=user", "--time=time", "--window=10min", "--eps=100m", "--min-pts=5"]
YARDSTICK = f"""
rule all:
    input: expand("{{job}}.done", job=range(50))
rule job:
    output: touch("{{job}}.done")
    shell: "'{sys.executable}' -c 'import numpy'"
"""


def run(command, repeats):
    """The best wall time, and that run's peak memory and disk."""
    results = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
            started = time.perf_counter()
            process = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
            watcher = ThreadPoolExecutor(1).submit(_peak_memory, process)
            status = process.wait()
            elapsed, peak = time.perf_counter() - started, watcher.result()
            if status:
                log.seek(0)
                raise subprocess.SubprocessError(log.read().decode()[-2000:])
            files = {path.stat().st_ino: path.stat().st_size for path in Path(folder).rglob("*")}
            results.append((elapsed, peak / 2**30, sum(files.values()) / 1e6))
    return min(results)


def _peak_memory(process):
    peak = 0
    with suppress(psutil.NoSuchProcess):
        while True:
            peak = max(peak, sum(map(_resident, [process, *process.children(recursive=True)])))
            time.sleep(0.25)
    return peak


def _resident(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def saved(points, path):
    frame = pd.DataFrame(points).add_prefix("x")
    frame.to_parquet(path) if path.suffix == ".parquet" else frame.round(4).to_csv(
        path, index=False
    )
    return path


def workflow():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "Snakefile").write_text(YARDSTICK)
        small = saved(blobs(1000, 6), folder / "small.csv")
        large = saved(blobs(1_000_000, 6), folder / "large.csv")
        trips(USERS).drop(columns="visit").to_csv(fixes := folder / "fixes.csv", index=False)
        lesson = [*SNAKEMAKE, "-s", snakefile(), "--config", "tables={}"]
        cases = {  # command, repeats, target
            "`snakemake -j 2 lesson`": ([*SNAKEMAKE, "lesson", *lesson[len(SNAKEMAKE) :]], 3, 3),
            "`snakemake -j 2`": (lesson, 2, 12),
            "`densweep run`, 1,000 x 6 CSV": ([*RUN, small], 3, 2),
            "`densweep run`, 1,000,000 x 6 CSV": ([*RUN, large], 1, 6),
            "`densweep run`, visits in a million GPS fixes": ([*RUN, fixes, *VISITS], 1, 6),
            "`analyze` with its imports, 1,000 x 6": ([*ANALYZE, small], 3, None),
            "`analyze` with its imports, 1,000,000 x 6": ([*ANALYZE, large], 1, 3),
        }
        floor = run([*SNAKEMAKE, "-s", folder / "Snakefile"], 3)[0]

        def row(case, elapsed, target):
            ratio = judged(f"{elapsed / floor:.1f}x", not target or elapsed <= target * floor)
            return [case, duration(elapsed), ratio, f"{target}x" if target else ""]

        rows = [[*row("the 50 jobs", floor, None), "", ""]]
        for case, (command, repeats, target) in cases.items():
            elapsed, peak, disk = run(command, repeats)
            rows.append([*row(case, elapsed, target), f"{peak:.1f} GiB", f"{disk:,.0f} MB"])
            print(*rows[-1], file=sys.stderr)
        again = seconds(lambda: densweep.analyze(small), patience=30)
        rows.append([*row("`analyze` in a warm process, 1,000 x 6", again, 0.6), "", ""])
    return table(["Run", "Time", "Against the 50 jobs", "Target", "Peak memory", "Disk"], rows)


SECTIONS = {"workflow": workflow}
