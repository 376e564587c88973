"""One run at a time in a folder."""

import errno
import fcntl
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from densweep.errors import InputError

MARKER = ".densweep"  # locked by the command
_JOBS = ".jobs"  # locked by its jobs too, which may outlive it for a moment
_OWNER = ".owner"  # in place of both, where the file system has no locks
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.EINVAL)


@contextmanager
def locked(steps: Path) -> Iterator[IO[str]]:
    """Yield the file that the jobs must keep open, while no other run can use the folder."""
    with (steps / MARKER).open("a") as ours, (steps / _JOBS).open("a+") as jobs:
        try:
            is_free = _try_locking(ours)
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        else:
            if not is_free:
                raise InputError(f"another densweep run is writing to {steps.parent}")
            if not _try_locking(jobs):
                print("Waiting for the jobs of an interrupted run to end.", file=sys.stderr)
                fcntl.flock(jobs, fcntl.LOCK_EX)
            yield jobs
            return
        with _owned(steps / _OWNER):
            yield jobs


def _try_locking(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def _owned(path: Path) -> Iterator[None]:
    """A file names the running process. Only on its own machine can that be seen to have died."""
    import psutil

    if path.exists():
        host, _, process = path.read_text().partition(" ")
        if host == socket.gethostname() and not psutil.pid_exists(int(process)):
            path.unlink()
    try:
        with path.open("x") as file:
            file.write(f"{socket.gethostname()} {os.getpid()}")
    except FileExistsError:
        raise InputError(
            f"another densweep run is writing to {path.parents[1]}. If none is, remove {path}."
        ) from None
    try:
        yield
    finally:
        path.unlink(missing_ok=True)
