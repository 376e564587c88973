"""Run Snakemake on one study, showing progress in place of its log."""

import argparse
import re
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from densweep.engine.workers import available_threads
from densweep.errors import BAD_INPUT, FAILED, InputError
from densweep.sources import PACKAGE
from densweep.study.job import write_json

_PROGRESS = re.compile(r"(\d+) of (\d+) steps")
_CORE_OPTIONS = re.compile(r"-j|-c|--jobs|--cores|--profile|--workflow-profile|--executor|-e$")


class JobError(RuntimeError):
    """The workflow stopped, and not because of the input."""


def snakefile() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it at its root."""
    packaged = PACKAGE / "pipeline" / "Snakefile"
    return packaged if packaged.exists() else PACKAGE.parents[1] / "Snakefile"


def _with_profile_found(options: Sequence[str]) -> list[str]:
    """Snakemake would not look in workflow/profiles, and ignores a profile that it cannot find."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--workflow-profile", default="none")
    known, others = parser.parse_known_args(options)
    if (name := known.workflow_profile) == "none":
        return list(options)
    root = snakefile().parent
    for base in Path(), Path("profiles"), root, root / "workflow" / "profiles":
        if any((path := base / name).glob("*.yaml")) or path.is_file():
            return ["--workflow-profile", str(path.absolute()), *others]
    raise InputError(f"there is no workflow profile {name}")


def launch(config: dict[str, Any], steps: Path, options: Sequence[str]) -> None:
    """`steps` is the working directory. The caller holds its lock, so Snakemake needs none."""
    write_json(config, steps / "config.json")
    has_cores = any(_CORE_OPTIONS.match(option) for option in options)
    command = [
        *(sys.executable, "-P", "-m", "snakemake", "--snakefile", str(snakefile())),
        *(
            "--directory",
            str(steps.absolute()),
            "--configfile",
            str(steps.absolute() / "config.json"),
        ),
        *([] if has_cores else ["--cores", str(available_threads())]),
        *("--nolock", "--rerun-incomplete", "--scheduler", "greedy", *_with_profile_found(options)),
    ]
    log_path = steps / "snakemake.log"
    causes: list[str] = []
    last_lines: deque[str] = deque(maxlen=12)
    layout = "{desc} {percentage:3.0f}%|{bar}| {n} of {total} steps, {elapsed}"
    with (
        log_path.open("w", encoding="utf-8") as log,
        tqdm(total=1, desc="Working", leave=False, disable=None, bar_format=layout) as bar,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as process,
    ):
        assert process.stdout is not None
        try:
            for line in process.stdout:
                log.write(line)
                last_lines.append(line)
                if line.startswith((BAD_INPUT, FAILED)):
                    causes.append(line.strip())
                elif progress := _PROGRESS.match(line):
                    bar.n, bar.total = map(int, progress.groups())
                    bar.refresh()
        except KeyboardInterrupt:
            process.send_signal(signal.SIGINT)
            log.write(process.communicate()[0])  # it removes half-written files before it exits
            raise
    if process.returncode == 0:
        return
    if causes and causes[0].startswith(BAD_INPUT):
        raise InputError(causes[0].removeprefix(BAD_INPUT))
    cause = causes[0].removeprefix(FAILED) if causes else "\n" + "".join(last_lines)
    raise JobError(f"{cause}\nThe full log is {log_path}")
