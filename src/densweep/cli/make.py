"""What `make` runs: plain Snakemake, with a progress bar in place of its log, and then the result.

Its arguments are Snakemake's.
"""

import signal
import subprocess
import sys
from pathlib import Path

from densweep.cli.launch import JobError, follow
from densweep.errors import BAD_INPUT, FAILED, InputError
from densweep.pipeline.store import load
from densweep.report.terminal import terminal_lines
from densweep.study.results import Summary

_RESULTS = Path("results")


def main(*options: str) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # Snakemake gets it too, and must clean up first
    _RESULTS.mkdir(exist_ok=True)
    with subprocess.Popen(
        [sys.executable, "-m", "snakemake", *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        follow(process, _RESULTS / "snakemake.log")
    for path in sorted(_RESULTS.glob("*/summary.json")):
        report = f"Report: {path.with_name('report.html')}"
        print("", *terminal_lines(load(Summary, path)), report, sep="\n")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except InputError as error:
        sys.exit(f"{BAD_INPUT}{error}")
    except (JobError, OSError) as error:
        sys.exit(f"{FAILED}{error}")
