"""Write files in hidden folders and move them at the end, so that none is seen half-written."""

import errno
import os
import shutil
from pathlib import Path
from typing import Self

_LITTLE_ROOM = 1 << 16  # bytes


class Parts:
    """Leaving the `with` block puts every part in its place or, after an error, none."""

    def __init__(self) -> None:
        self._targets: dict[Path, Path] = {}

    def beside(self, target: Path) -> Path:
        """Where to write `target`, which may be a folder. Its name stays: it may pick a format."""
        part = target.with_name(f".{target.name}.part") / target.name
        shutil.rmtree(part.parent, ignore_errors=True)
        part.parent.mkdir(parents=True)
        self._targets[part] = target
        return part

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        written = [part for part in self._targets if part.exists()]
        try:
            if error is None:
                for part in written:
                    _check_arrays(part)
                for part in written:
                    part.replace(self._targets[part])
            elif isinstance(error, OSError) and any(is_full(part.parent) for part in written):
                raise _no_room() from error  # NumPy says only how much it could write
        finally:
            for part in self._targets:
                shutil.rmtree(part.parent, ignore_errors=True)


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _LITTLE_ROOM


def _no_room() -> OSError:
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _check_arrays(part: Path) -> None:
    """`np.save` does not notice when a disk or a quota has no room for its last block."""
    for path in part.glob("*.npy") if part.is_dir() else [part] * (part.suffix == ".npy"):
        import numpy as np

        try:
            np.load(path, mmap_mode="r")
        except ValueError as error:
            raise _no_room() from error
