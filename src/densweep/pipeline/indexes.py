"""A variant's stored index. It only saves time, so a large one is not kept once a study is done."""

import os
from pathlib import Path

from densweep.engine.linking.index import Index
from densweep.pipeline.atomic import AtomicFiles
from densweep.pipeline.store import load, save

MOST_KEPT_BYTES = 100_000_000


def load_index(path: Path) -> Index | None:
    """None if it was not kept. A job then searches for itself, with the same result."""
    return load(Index, path)


def empty_if_large(path: Path) -> None:
    """The file stays, with its date, or Snakemake would redo every cell."""
    if path.exists() and (before := path.stat()).st_size > MOST_KEPT_BYTES:
        with AtomicFiles() as files:
            save(None, emptied := files.beside(path))
            os.utime(emptied, ns=(before.st_atime_ns, before.st_mtime_ns))
