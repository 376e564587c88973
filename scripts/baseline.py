"""Compare the noise rows with rows marked at random."""

from pathlib import Path

from densweep.pipeline.indexes import load_index
from densweep.pipeline.store import load, save
from densweep.study.checks import noise_baseline
from densweep.study.prepare import Prepared
from densweep.study.results import Seeding
from densweep.study.search import Cut, real_variant


def main(prepared: Path, index: Path, cut: Path, seeding: Seeding, baseline: Path) -> None:
    search = real_variant(load(Prepared, prepared)).search(load_index(index))
    save(noise_baseline(search, load(Cut, cut), seeding), baseline)
