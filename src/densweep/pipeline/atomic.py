"""Write files in hidden folders and move them at the end, so that none is seen half-written."""

import errno
import os
import shutil
from pathlib import Path
from typing import Self

_LITTLE_ROOM = 1 << 16  # bytes


class AtomicFiles:
    """Leaving the `with` block puts every file in its place or, after an error, none.

    A file reaches the disk before it gets its name, so a power cut cannot leave it empty.
    """

    def __init__(self) -> None:
        self._targets: dict[Path, Path] = {}

    def beside(self, target: Path) -> Path:
        """Where to write `target`. Its name stays, since that may pick a format."""
        part = target.with_name(f".{target.name}.part") / target.name
        shutil.rmtree(part.parent, ignore_errors=True)
        part.parent.mkdir(parents=True)
        self._targets[part] = target
        return part

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        written = {part: target for part, target in self._targets.items() if part.exists()}
        try:
            if error is None:
                _put_in_place(written)
            elif isinstance(error, OSError) and any(is_full(part.parent) for part in written):
                raise _no_room() from error  # NumPy says only how much it could write
        finally:
            for part in self._targets:
                shutil.rmtree(part.parent, ignore_errors=True)


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _LITTLE_ROOM


def _put_in_place(targets: dict[Path, Path]) -> None:
    for part in targets:
        _check_array(part)
        _flush(part)
    for part, target in targets.items():
        part.replace(target)
    for folder in {target.parent for target in targets.values()}:
        _flush(folder)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # this file system cannot
            raise
    finally:
        os.close(descriptor)


def _no_room() -> OSError:
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _check_array(part: Path) -> None:
    """`np.save` does not notice when a disk or a quota has no room for its last block."""
    if part.suffix == ".npy":
        import numpy as np

        try:
            np.load(part, mmap_mode="r")
        except ValueError as error:
            raise _no_room() from error
