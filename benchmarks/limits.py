"""Peak memory, growth and compile time, each measured in a fresh process."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from timing import duration, judged, seconds, table
from workloads import MIN_PTS, blobs, eps_grid, subscribers

import densweep


def sweep(points, eps, min_pts):
    grid = densweep.sweep(points, eps, min_pts)
    for cell in product(eps, min_pts):
        grid.labels(*cell)


def peak_gib():
    """Linux's count for this program alone; `getrusage` would inherit the parent's peak."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 2**20


def in_fresh_process(*arguments, env=None):
    command = [sys.executable, __file__, *map(str, arguments)]
    return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)


def measure(points, eps, min_pts):
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "points.npy", points)
        return in_fresh_process("sweep", path, json.dumps([eps, min_pts]))


def memory():
    six, deep = subscribers(1_000_000), blobs(200_000, 3)
    one, ten = blobs(1_000_000, 2), blobs(10_000_000, 2)
    cases = {
        "1,000,000 x 6": (six, eps_grid(six), MIN_PTS, 1),
        "1,000,000 x 6, eps up to the whole table": (six, [0.05, 0.2, 1, 3, 10, 100], MIN_PTS, 1),
        "200,000 x 3, MinPts 1,000": (deep, [0.3, 0.5, 0.8, 1.2, 2, 100], [1000], 2),
        "1,000,000 x 2": (one, eps_grid(one), MIN_PTS, 1),
        "10,000,000 x 2": (ten, eps_grid(ten), MIN_PTS, 6),
    }
    rows, times = [], []
    for name, (*case, limit) in cases.items():
        elapsed, peak = measure(*case)
        rows.append(
            [name, duration(elapsed), judged(f"{peak:.2f} GiB", peak < limit), f"{limit} GiB"]
        )
        times.append(elapsed)
    growth = judged(f"{times[-1] / times[-2]:.1f}x", times[-1] <= 14 * times[-2])
    return (
        table(["Table", "Time", "Peak memory", "Target"], rows)
        + f"\n\nTen million rows take {growth} the time of one million."
    )


def compiling():
    with tempfile.TemporaryDirectory() as cache:
        first, later = (
            in_fresh_process("start", env=os.environ | {"NUMBA_CACHE_DIR": cache}) for _ in range(2)
        )
    rows = [
        ["the first after installing", judged(duration(first), first <= 15)],
        ["any later one", duration(later)],
    ]
    return table(["Process", "Its first call to `sweep`"], rows)


SECTIONS = {"memory": memory, "compiling": compiling}

if __name__ == "__main__":
    match sys.argv[1:]:
        case ["start"]:
            started = time.perf_counter()
            sweep(blobs(1000, 2), [0.5], [3, 5])
            print(time.perf_counter() - started)
        case ["sweep", path, grid]:
            sweep(blobs(1000, 2), [0.5], [3, 5])
            elapsed = seconds(partial(sweep, np.load(path), *json.loads(grid)), patience=10)
            print(json.dumps([elapsed, peak_gib()]))
        case names:
            for name in names or SECTIONS:
                print(SECTIONS[name](), end="\n\n", flush=True)
