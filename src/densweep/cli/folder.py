"""Take charge of an output folder: one run at a time, and never over a file that is not ours."""

import fcntl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO

from densweep.errors import InputError
from densweep.study.digests import file_digest
from densweep.study.json_files import read_json, write_json
from densweep.study.layout import STEPS, existing_results
from densweep.study.parts import Parts

_MARKER = ".densweep"  # locked by the command
_JOBS = ".jobs"  # locked by its jobs too, which may outlive it for a moment
LEDGER = "written.json"  # the checksum of each result; two, while it is being replaced
_NOT_OURS = "was not written by this command"


@contextmanager
def claimed(folder: Path) -> Iterator[IO[str]]:
    """Yield the lock that the jobs must hold, while no other run can use the folder."""
    steps = folder / STEPS
    if not (steps / _MARKER).exists():
        for path in [*existing_results(folder), *[steps] * _holds_anything(steps)]:
            raise _in_the_way(path, _NOT_OURS)
    steps.mkdir(parents=True, exist_ok=True)
    with (steps / _MARKER).open("a") as ours, (steps / _JOBS).open("a+") as jobs:
        if not _try_locking(ours):
            raise InputError(f"another densweep run is writing to {folder}")
        if not _try_locking(jobs):
            print("Waiting for the jobs of an interrupted run to end.", file=sys.stderr)
            fcntl.flock(jobs, fcntl.LOCK_EX)
        if not (steps / LEDGER).exists():
            record(folder, checksums(folder))
        refuse_foreign_files(folder)
        yield jobs


def refuse_foreign_files(folder: Path) -> None:
    written = read_json(folder / STEPS / LEDGER)
    for name, checksum in checksums(folder).items():
        if name not in written:
            raise _in_the_way(folder / name, _NOT_OURS)
        if checksum not in written[name].split():
            raise _in_the_way(folder / name, "has been changed since densweep wrote it")


def record(folder: Path, *versions: dict[str, str]) -> None:
    """From now on, a result is ours if it has its checksum in any of these."""
    names = sorted(set().union(*versions))
    written = {name: " ".join(each[name] for each in versions if name in each) for name in names}
    replace_json(written, folder / STEPS / LEDGER)


def replace_json(content: object, path: Path) -> None:
    with Parts() as parts:
        write_json(content, parts.beside(path))


def checksums(folder: Path) -> dict[str, str]:
    return {name: _checksum(folder / name, stamp) for name, stamp in stamps(folder).items()}


def stamps(folder: Path) -> dict[str, tuple[int, int]]:
    """The size and date of each result."""
    found = {str(path.relative_to(folder)): path.stat() for path in existing_results(folder)}
    return {name: (stat.st_size, stat.st_mtime_ns) for name, stat in found.items()}


@cache
def _checksum(path: Path, stamp: tuple[int, int]) -> str:
    return file_digest(path)


def _try_locking(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _holds_anything(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.exists()


def _in_the_way(path: Path, why: str) -> InputError:
    return InputError(f"{path} {why}, and could be overwritten. Move it, or choose another folder.")
