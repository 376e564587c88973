"""Search the settings finely, and derive the grid if none is given."""

from pathlib import Path

from densweep.pipeline.indexes import load_index
from densweep.pipeline.store import load, save
from densweep.study.decision import shortlist_settings
from densweep.study.prepare import Prepared
from densweep.study.search import real_variant


def main(
    prepared: Path, index: Path, eps: list[float] | None, min_pts: list[int] | None, shortlist: Path
) -> None:
    search = real_variant(load(Prepared, prepared)).search(load_index(index))
    save(shortlist_settings(search, eps, min_pts), shortlist)
