"""What the races share: their record, and ways to time Python and R."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from timing import seconds

LIBRARY_TARGET = 1 / 1.1  # a method that calls a library may take 10% longer than it


class Race(NamedTuple):
    case: str  # such as "PAM, 5,000 x 6, k = 20"
    peer: str
    ours: float  # seconds from points to labels
    theirs: float
    target: float  # the least wanted ratio of theirs to ours
    quality: str  # both objectives, or how far the answers agree
    is_as_good: bool


def described(name: str, table: Any) -> str:
    return f"{len(table):,} x {table.shape[1]} {name}"


def timed(work: Callable[[], Any], patience: float = 3.0) -> tuple[float, list[Any]]:
    """The best time of a few runs, and the answer of each."""
    answers: list[Any] = []
    return seconds(lambda: answers.append(work()), patience=patience), answers


def in_r(table: np.ndarray, setup: str, call: str, answer: str) -> tuple[float, np.ndarray]:
    """R's best time for `fit <- call` on the matrix `x`, and the numbers in `answer`."""
    with tempfile.TemporaryDirectory() as folder:
        np.asarray(table, np.float64).T.tofile(Path(folder, "x"))
        script = f"""
            x <- matrix(readBin("x", "double", {table.size}), {len(table)})
            {setup}
            times <- c()
            while (length(times) < 3 && sum(times) < 3) {{
                started <- Sys.time()
                fit <- {call}
                times <- c(times, as.numeric(Sys.time() - started, units = "secs"))
            }}
            writeBin(as.double(c(min(times), {answer})), "answer")
        """
        Path(folder, "race.R").write_text(script)
        subprocess.run(["Rscript", "race.R"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        numbers = np.fromfile(Path(folder, "answer"))
    return numbers[0], numbers[1:]
