"""Settle what is recommended, and at which setting the rows are labelled."""

from pathlib import Path

from densweep.pipeline.store import load, load_optional, save
from densweep.study.decision import decide
from densweep.study.results import Setting, Shortlist, TestResult


def main(shortlist: Path, separation: Path | None, focus: Setting | None, decision: Path) -> None:
    save(decide(load(Shortlist, shortlist), load_optional(TestResult, separation), focus), decision)
