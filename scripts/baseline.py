"""Compare the noise rows with rows marked at random."""

from pathlib import Path

from densweep.engine.linking.index import Index
from densweep.pipeline.store import load, save
from densweep.study.checks import noise_baseline
from densweep.study.results import Seeding
from densweep.study.search import Cut


def main(index: Path, cut: Path, seeding: Seeding, baseline: Path) -> None:
    save(noise_baseline(load(Index, index), load(Cut, cut), seeding), baseline)
