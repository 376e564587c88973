"""Build the hierarchy of one MinPts."""

from pathlib import Path

from densweep.pipeline.indexes import load_index
from densweep.pipeline.store import load
from densweep.study.prepare import Prepared
from densweep.study.results import Seeding
from densweep.study.search import variant_of


def main(
    prepared: Path, index: Path, variant: str, seeding: Seeding, min_pts: int, hierarchy: Path
) -> None:
    search = variant_of(load(Prepared, prepared), variant, seeding).search(load_index(index))
    search.hierarchies([min_pts])[min_pts].save(hierarchy)
