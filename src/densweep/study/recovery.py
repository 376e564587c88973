"""After a job has failed or been killed: why it did, and what has to be made again."""

from base64 import urlsafe_b64decode
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from densweep.errors import BAD_INPUT, FAILED
from densweep.study.job import FINISHED
from densweep.study.parts import is_full

_CRASH = "Fatal Python error: "  # how `faulthandler` starts


def causes(logs: Iterable[str]) -> list[str]:
    """One line for each distinct failure. In a failed group, some jobs finish or never start."""
    said, silent = [], []
    for log in filter(Path.exists, map(Path, logs)):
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


def unfinished_files(records: Path, studies: Collection[str]) -> set[str]:
    """The outputs of jobs that began and did not succeed, from the `.snakemake` folder.

    Snakemake overlooks two kinds, and would keep what an earlier run built on them: files marked
    as incomplete that only a checkpoint brings into its plan, and intermediate files that it
    removed when their job failed.
    """
    missing = [name for name in _record_names(records / "metadata") if not Path(name).exists()]
    names = [*_record_names(records / "incomplete"), *missing]
    return {name for name in names if any(f"/{study}/" in f"/{name}" for study in studies)}


def _record_names(folder: Path) -> Iterator[str]:
    """A record is named after its file, in Base64. A long name is split into folders after @."""
    for path in folder.rglob("[!@.]*"):
        pieces = path.relative_to(folder).parts
        yield urlsafe_b64decode("".join(piece.removeprefix("@") for piece in pieces)).decode()
