"""Why a job failed or was killed, from its log."""

from collections.abc import Iterable
from pathlib import Path

from densweep.errors import BAD_INPUT, FAILED
from densweep.pipeline.atomic import is_full
from densweep.pipeline.jobs.runner import FINISHED

_CRASH = "Fatal Python error: "  # how `faulthandler` starts


def causes(logs: Iterable[Path]) -> list[str]:
    """One line for each distinct failure. In a failed group, some jobs finish or never start."""
    said, silent = [], []
    for log in filter(Path.exists, logs):
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines() or [""]
        if lines[-1].startswith((BAD_INPUT, FAILED)):
            said.append(lines[-1])
        elif not lines[-1].startswith(FINISHED):
            silent.append(f"{FAILED}the job of {log.resolve()} {_fate(log, lines)}")
    return list(dict.fromkeys(said or silent))


def _fate(log: Path, lines: list[str]) -> str:
    for line in lines:
        if line.startswith(_CRASH):
            return f"crashed: {line.removeprefix(_CRASH)}"
    if not lines[0] or is_full(log.parent):
        return "could not write: the disk is full, or over its quota"
    return "was killed, most likely for lack of memory, or at a cluster's time limit"
