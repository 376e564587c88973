"""Take charge of an output folder without ever overwriting a file that densweep did not write."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from densweep.errors import InputError
from densweep.study.digests import file_digest
from densweep.study.job import read_json, write_json
from densweep.study.layout import STEPS, existing_results

_MARKER = ".densweep"
_LEDGER = "written.json"  # the checksum of each result; absent while a run is under way


@contextmanager
def claimed(folder: Path) -> Iterator[Path]:
    """Yield the folder for intermediate files, while no other run can use it."""
    steps = folder / STEPS
    ledger = steps / _LEDGER
    if not (steps / _MARKER).exists():
        for path in [*existing_results(folder), *[steps] * _holds_anything(steps)]:
            raise _in_the_way(path, "was not written by this command")
    steps.mkdir(parents=True, exist_ok=True)
    with (steps / _MARKER).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another densweep run is writing to {folder}") from None
        if ledger.exists():
            written = read_json(ledger)
            for name, checksum in _checksums(folder).items():
                if name not in written:
                    raise _in_the_way(folder / name, "was not written by this command")
                if written[name] != checksum:
                    raise _in_the_way(folder / name, "has been changed since densweep wrote it")
            ledger.unlink()
        try:
            yield steps
        finally:
            write_json(_checksums(folder), draft := ledger.with_suffix(".part"))
            draft.replace(ledger)


def _holds_anything(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.exists()


def _checksums(folder: Path) -> dict[str, str]:
    return {str(path.relative_to(folder)): file_digest(path) for path in existing_results(folder)}


def _in_the_way(path: Path, why: str) -> InputError:
    return InputError(f"{path} {why}, and could be overwritten. Move it, or choose another folder.")
