"""Build a study beside the results, and replace them only when it is complete.

Snakemake removes a file before it remakes it. So it works on hard links to the results, in
`steps/draft`, whose own `steps` is a link back to the real one. A run that fails leaves its draft
for the next to go on with.
"""

import errno
import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from densweep.pipeline.atomic import AtomicFiles
from densweep.pipeline.folder import (
    LEDGER,
    checksums,
    claimed,
    record,
    refuse_foreign_files,
    replace_json,
    stamps,
)
from densweep.pipeline.snakemake_internals import RECORDS
from densweep.pipeline.store import load
from densweep.study.layout import STEPS, existing_results

DRAFT = Path("draft")
_SEAL = "sealed"  # workflow/command.smk renews it when the draft is complete


def publish_files(writers: Mapping[str, Callable[[Path], object]], folder: Path) -> None:
    """Replace the folder's results with a study that no workflow has built."""
    with claimed(folder):
        Draft(folder).forget()
        with Draft(folder) as draft:
            try:
                for name, write in writers.items():
                    (draft.path / name).parent.mkdir(parents=True, exist_ok=True)
                    write(draft.path / name)
                draft.publish()
            finally:
                draft.forget()


class Draft:
    def __init__(self, folder: Path) -> None:
        self.path = folder / STEPS / DRAFT
        self._folder = folder
        self._steps = folder / STEPS
        # The inode of each result that was linked. Present for as long as the draft has files.
        self._borrowed = self.path / "borrowed.json"
        # Says that Snakemake's records are of the draft, and goes if they are deleted.
        self._recorded = self._steps / RECORDS / DRAFT

    def __enter__(self) -> Self:
        if not (self.path.exists() and self._recorded.exists()):
            self._start_afresh()
        elif self._borrowed.exists():
            self._resume()
        else:
            self._borrow()
        try:
            (self.path / STEPS).symlink_to("..")
        except OSError as error:  # without links, the intermediate files stay in the draft
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
        self._old_seal = self._seal()
        return self

    def __exit__(self, *_: object) -> None:
        if self.is_published():
            self._clear()
        if (self.path / STEPS).is_symlink():  # a loop would trouble whoever copies the folder
            (self.path / STEPS).unlink()

    def forget(self) -> None:
        """The next run is to start afresh."""
        self._recorded.unlink(missing_ok=True)

    def is_newly_complete(self) -> bool:
        return self._seal() not in (None, self._old_seal)

    def is_published(self) -> bool:
        return stamps(self.path) == stamps(self._folder)

    def publish(self) -> None:
        """Whatever needs room on the disk comes first. The rest is renaming and removing."""
        refuse_foreign_files(self._folder)
        old, new = stamps(self._folder), stamps(self.path)
        arriving = checksums(self.path)
        record(self._folder, checksums(self._folder), arriving)
        with _uninterrupted():
            with AtomicFiles() as files:
                for name in new:
                    if new[name] != old.get(name):
                        _link(self.path / name, files.beside(self._folder / name))
            for name in old.keys() - new.keys():
                _remove(self._folder, name)
            with suppress(OSError):  # the longer ledger holds too
                record(self._folder, arriving)

    def _start_afresh(self) -> None:
        """Snakemake would trust files of which it has no record. All descend from these."""
        self.forget()
        self._clear()
        for steps in self._steps, self.path / STEPS:
            for path in [*steps.glob("*.parquet"), *steps.glob("*.json")]:
                if path.name != LEDGER:
                    path.unlink()
        (self._steps / _SEAL).unlink(missing_ok=True)
        replace_json({}, self._borrowed)
        self._recorded.parent.mkdir(exist_ok=True)
        self._recorded.touch()

    def _borrow(self) -> None:
        self._clear()
        names = list(stamps(self._folder))
        for name in names:
            _link(self._folder / name, self.path / name)
        replace_json({name: _inode(self._folder / name) for name in names}, self._borrowed)

    def _resume(self) -> None:
        """A result that the user has moved away may have been edited, and its link with it."""
        for name, inode in load(dict, self._borrowed).items():
            if _inode(self.path / name) == inode != _inode(self._folder / name):
                _remove(self.path, name)
        (self._steps / _SEAL).unlink(missing_ok=True)

    def _clear(self) -> None:
        self._borrowed.unlink(missing_ok=True)
        for path in existing_results(self.path):
            _remove(self.path, path.relative_to(self.path))

    def _seal(self) -> int | None:
        seal = self._steps / _SEAL
        return seal.stat().st_mtime_ns if seal.exists() else None


def _inode(path: Path) -> int | None:
    return path.stat().st_ino if path.exists() else None


def _link(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target)
    except OSError:  # another file system, or one without hard links
        shutil.copy2(source, target)


def _remove(folder: Path, name: str | Path) -> None:
    """With the folders that this leaves empty."""
    (folder / name).unlink()
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Only the main thread is ever interrupted, and only it may set handlers."""
    is_main = threading.current_thread() is threading.main_thread()
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if is_main else ()
    handlers = {stop: signal.signal(stop, signal.SIG_IGN) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
