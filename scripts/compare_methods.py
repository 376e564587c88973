"""Score each method's partition, and see how far the methods agree."""

from pathlib import Path

from densweep.pipeline.store import load, save
from densweep.study.comparing.results import Result
from densweep.study.comparing.scores import compare
from densweep.study.prepare import Prepared
from densweep.tables.write import write_csv


def main(
    results: list[Path],
    prepared: Path,
    k: int | None,
    seed: int,
    tables: list[Path],
    comparison: Path,
) -> None:
    found = [load(Result, path) for path in results]
    record, frames = compare(found, load(Prepared, prepared), k, seed)
    save(record, comparison)
    for frame, path in zip(frames, tables, strict=True):
        write_csv(frame, path)
