"""Take charge of an output folder: one run at a time, and never over a file that is not ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from densweep.errors import InputError
from densweep.pipeline.atomic import AtomicFiles
from densweep.pipeline.digests import file_digest
from densweep.pipeline.lock import MARKER, locked
from densweep.pipeline.store import load, save
from densweep.study.layout import STEPS, existing_results

LEDGER = "written.json"  # the checksum of each result; two, while it is being replaced
_NOT_OURS = "was not written by this command or by Study.save"


@contextmanager
def claimed(folder: Path) -> Iterator[IO[str]]:
    """Yield the lock that the jobs must hold, while no other run can use the folder."""
    steps = folder / STEPS
    if not (steps / MARKER).exists():
        for path in existing_results(folder):
            raise _in_the_way(path, _NOT_OURS)
        if _holds_anything(steps):
            raise _in_the_way(steps, _NOT_OURS)
    steps.mkdir(parents=True, exist_ok=True)
    with locked(steps) as lock:
        if not (steps / LEDGER).exists():
            record(folder, checksums(folder))
        refuse_foreign_files(folder)
        yield lock


def refuse_foreign_files(folder: Path) -> None:
    written = load(dict, folder / STEPS / LEDGER)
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
    with AtomicFiles() as files:
        save(content, files.beside(path))


def checksums(folder: Path) -> dict[str, str]:
    return {name: file_digest(folder / name) for name in stamps(folder)}


def stamps(folder: Path) -> dict[str, tuple[int, int]]:
    """The size and date of each result."""
    found = {str(path.relative_to(folder)): path.stat() for path in existing_results(folder)}
    return {name: (stat.st_size, stat.st_mtime_ns) for name, stat in found.items()}


def _holds_anything(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.exists()


def _in_the_way(path: Path, why: str) -> InputError:
    return InputError(f"{path} {why}, and could be overwritten. Move it, or choose another folder.")
