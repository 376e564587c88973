"""The report's size, its time to change cell, and its share of a run. Needs Chromium."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import duration, judged, table
from workloads import blobs

from workflow import QUICK, RUN, saved

MOST_BYTES, MOST_SECONDS, MOST_SHARE = 10e6, 0.1, 1 / 3
GRID = [
    *("--eps", ",".join(f"{eps:.3g}" for eps in np.geomspace(0.01, 0.3, 20))),
    *("--min-pts", ",".join(map(str, range(3, 13)))),
]
CASES = {  # rows, columns, options
    "1,000,000 x 6": (1_000_000, 6, ["--methods", "none", "--replicates", "19"]),
    "3,000 x 400": (3000, 400, QUICK),
    "5,000 x 2, 200 settings": (5000, 2, [*QUICK, *GRID]),
}
# From the click until the frame that shows it has been drawn, in ms, for 40 cells at most.
CHANGE_CELLS = """async () => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const cells = [...document.querySelectorAll("[data-variant=real] .heat button")];
  document.querySelector(".variants").scrollIntoView();
  const times = [];
  for (const cell of cells.filter((_, at) => at % Math.ceil(cells.length / 40) === 0)) {
    await new Promise((done) => setTimeout(done, 200));
    const started = performance.now();
    cell.click();
    await frame();
    times.push(performance.now() - started);
  }
  return times;
}"""


def study(folder, rows, columns, options=()):
    """Run it, and give the wall time and the CPU time."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (path := folder / "table.parquet").exists():
        saved(blobs(rows, columns), path)
    started, before = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([*RUN, path.name, *options], cwd=folder, check=True, capture_output=True)
    return np.array([time.perf_counter() - started, sum(os.times()[2:4]) - before])


def explore(report):
    """The rows drawn, and the seconds that each change of cell takes."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tab.goto(report.absolute().as_uri())
        tab.wait_for_selector(".plot canvas")
        tab.evaluate("sweepExplorer.ready")
        times = [each / 1000 for each in tab.evaluate(CHANGE_CELLS)]
        return tab.evaluate("sweepExplorer.data.rows"), times


def page():
    rows = []
    with tempfile.TemporaryDirectory() as name:
        for case, (length, width, options) in CASES.items():
            folder = Path(name, f"{length}x{width}")
            study(folder, length, width, options)
            size = (report := folder / "out" / "report.html").stat().st_size
            drawn, times = explore(report)
            usual, worst = statistics.median(times), max(times)
            changes = [judged(duration(each), each < MOST_SECONDS) for each in (usual, worst)]
            rows.append([case, f"{drawn:,}", judged(f"{size / 1e6:.1f} MB", size < MOST_BYTES)])
            rows[-1] += changes
    return table(["Table", "Rows drawn", "report.html", "Median change of cell", "Slowest"], rows)


def page_share():
    """The figures and the page are built again alone. A run with nothing to do is taken off."""
    with tempfile.TemporaryDirectory() as name:
        folder, size = Path(name), (1000, 6)
        whole, idle = study(folder, *size), study(folder, *size)
        shutil.rmtree(folder / "out" / "figures")
        for path in "report.html", "steps/explorer.json":
            (folder / "out" / path).unlink()
        drawing = study(folder, *size) - idle
    rows = [
        [kind, duration(run), duration(part), judged(f"{part / run:.0%}", part / run <= MOST_SHARE)]
        for kind, run, part in zip(("Wall", "CPU"), whole, drawing, strict=True)
    ]
    return table(["Time", "Default run on 1,000 x 6", "Figures and report", "Share"], rows)


SECTIONS = {"page": page, "page_share": page_share}
