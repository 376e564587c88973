"""Choose the answer, and place every row in it."""

from pathlib import Path

from densweep.pipeline.indexes import load_index
from densweep.pipeline.store import load, save
from densweep.study.grouping import group_rows
from densweep.study.prepare import Prepared
from densweep.study.results import Decision, Wishes
from densweep.study.search import Cut, real_variant


def main(
    prepared: Path,
    index: Path,
    cut: Path,
    decision: Path,
    wishes: Wishes,
    seed: int,
    grouping: Path,
) -> None:
    used = load(Prepared, prepared)
    search = real_variant(used).search(load_index(index))
    save(group_rows(used, search, load(Cut, cut), load(Decision, decision), wishes, seed), grouping)
