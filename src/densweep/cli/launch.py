"""Run Snakemake on one study, showing progress in place of its log."""

import errno
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from tqdm import tqdm

from densweep.errors import BAD_INPUT, FAILED, InputError
from densweep.pipeline.jobs.failures import REFUSED
from densweep.pipeline.store import save
from densweep.sources import PACKAGE
from densweep.study.layout import STEPS

CONFIG = "config.json"
_PROGRESS = re.compile(r"(\d+) of (\d+) steps")
_BAR = "{desc} {percentage:3.0f}%|{bar}| {n} of {total} steps, {elapsed}"
# What Snakemake knows of a job that could not speak: its signal, or its state on a cluster.
_FATE = re.compile(
    r"died with <Signals\.(\w+)|^ +message: (?!None|Error in group)(.+)", re.MULTILINE
)


class JobError(RuntimeError):
    """The workflow stopped, and not because of the input."""


def snakefile() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it at its root."""
    packaged = PACKAGE / "pipeline" / "Snakefile"
    return packaged if packaged.exists() else PACKAGE.parents[1] / "Snakefile"


def launch(config: dict[str, Any], folder: Path, options: Sequence[str], lock: IO[str]) -> str:
    """Return what Snakemake printed."""
    save(config, folder / STEPS / CONFIG)
    with _started(folder, options, lock) as process:
        return follow(process, folder / STEPS / "snakemake.log")


def follow(process: subprocess.Popen, log_path: Path) -> str:
    """Show Snakemake's progress until it ends. Return what it printed, or raise its failure."""
    lines = []
    with (
        log_path.open("w", encoding="utf-8", buffering=1) as log,
        tqdm(total=1, desc="Working", leave=False, disable=None, bar_format=_BAR) as bar,
    ):
        for line in process.stdout or ():
            log.write(line)
            lines.append(line)
            if progress := _PROGRESS.match(line):
                bar.n, bar.total = map(int, progress.groups())
                bar.refresh()
        if process.wait() != 0:
            raise _failure(lines, process.returncode, log_path)
    return "".join(lines)


@contextmanager
def _started(folder: Path, options: Sequence[str], lock: IO[str]) -> Iterator[subprocess.Popen]:
    """As their standard input, the lock is held by Snakemake and by every job on this machine."""
    lifeline, our_end = os.pipe()
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "densweep.cli.runner", str(lifeline), folder, *options],
        stdin=lock,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=[lifeline],
        text=True,
        errors="replace",
    ) as process:
        try:
            yield process
        finally:
            os.close(lifeline)
            os.close(our_end)
            process.wait()


def _failure(lines: list[str], status: int, log_path: Path) -> Exception:
    def said(prefix: str) -> list[str]:
        return [line.removeprefix(prefix).strip() for line in lines if line.startswith(prefix)]

    if mistakes := said(BAD_INPUT):
        return InputError(mistakes[0])
    printed = "".join(lines)
    if REFUSED in printed:  # SLURM's message may speak of a quota, which is not the disk's
        return JobError(f"{said(FAILED)[0]}\nThe full log is {log_path}")
    for number in errno.ENOSPC, errno.EDQUOT:
        if os.strerror(number) in printed:
            return OSError(number, os.strerror(number))
    if status < 0:
        return JobError(f"Snakemake was killed by signal {-status}")
    cause = (said(FAILED) or ["\n" + "".join(lines[-12:]).rstrip()])[0]
    if fate := _FATE.search(printed):
        cause += f" ({fate[1] or fate[2]})"
    return JobError(f"{cause}\nThe full log is {log_path}")
