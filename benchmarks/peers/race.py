"""What the races share: their record, and a way to time R."""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Race(NamedTuple):
    case: str  # such as "PAM, 5,000 x 6, k = 20"
    peer: str
    ours: float  # seconds from points to labels
    theirs: float
    target: float  # the least wanted ratio of theirs to ours
    quality: str  # both objectives, or how far the answers agree
    is_as_good: bool


def in_r(table: np.ndarray, setup: str, timed: str, answer: str) -> tuple[float, np.ndarray]:
    """R's best time for `fit <- timed` on the matrix `x`, and the numbers in `answer`."""
    with tempfile.TemporaryDirectory() as folder:
        np.asarray(table, np.float64).T.tofile(Path(folder, "x"))
        script = f"""
            x <- matrix(readBin("x", "double", {table.size}), {len(table)})
            {setup}
            times <- c()
            while (length(times) < 3 && sum(times) < 3) {{
                started <- Sys.time()
                fit <- {timed}
                times <- c(times, as.numeric(Sys.time() - started, units = "secs"))
            }}
            writeBin(as.double(c(min(times), {answer})), "answer")
        """
        Path(folder, "race.R").write_text(script)
        subprocess.run(["Rscript", "race.R"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        numbers = np.fromfile(Path(folder, "answer"))
    return numbers[0], numbers[1:]
