"""Why a job failed, from its log, or from the cluster if that would not take it."""

from collections.abc import Iterable
from pathlib import Path

from densweep.errors import BAD_INPUT, FAILED
from densweep.pipeline.atomic import is_full
from densweep.pipeline.jobs.runner import FINISHED

REFUSED = f"{FAILED}the cluster refused a job: "
_CRASH = "Fatal Python error: "  # how `faulthandler` starts
_COMMAND = "sbatch call:"  # the SLURM plugin appends it to SLURM's own message


def causes(logs: Iterable[Path], refusals: Iterable[str]) -> list[str]:
    """One line for each distinct failure. In a failed group, some jobs finish or never start."""
    said = [REFUSED + " ".join(refusal.partition(_COMMAND)[0].split()) for refusal in refusals]
    died, unstarted = [], []
    for log in filter(Path.exists, logs):
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
        fate = f"{FAILED}the job of {log.resolve()} {_fate(log, lines)}"
        if not lines:
            unstarted.append(fate)
        elif lines[-1].startswith((BAD_INPUT, FAILED)):
            said.append(lines[-1])
        elif not lines[-1].startswith(FINISHED):
            died.append(fate)
    return list(dict.fromkeys(said or died or unstarted))


def _fate(log: Path, lines: list[str]) -> str:
    for line in lines:
        if line.startswith(_CRASH):
            return f"crashed: {line.removeprefix(_CRASH)}"
    if is_full(log.parent):
        return "could not write: the disk is full"
    if not lines:
        return "never started, or could not write its log"
    return "was killed, most likely for lack of memory, or at a cluster's time limit"
