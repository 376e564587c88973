"""Find every row's neighbours, once."""

from pathlib import Path

from densweep.pipeline.store import load, save
from densweep.study.prepare import Prepared
from densweep.study.results import Seeding
from densweep.study.search import build_index, variant_of


def main(prepared: Path, variant: str, seeding: Seeding, index: Path) -> None:
    save(build_index(variant_of(load(Prepared, prepared), variant, seeding)), index)
