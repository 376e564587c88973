"""Settle each row's cluster, and how steady it is."""

from pathlib import Path

from densweep.engine.linking.index import Index
from densweep.pipeline.store import load, save
from densweep.study.labels import group_rows
from densweep.study.prepare import Prepared
from densweep.study.results import Decision
from densweep.study.search import Cut, real_variant


def main(prepared: Path, index: Path, cut: Path, decision: Path, grouping: Path) -> None:
    search = real_variant(load(Prepared, prepared)).search(load(Index, index))
    save(group_rows(search, load(Cut, cut), load(Decision, decision)), grouping)
