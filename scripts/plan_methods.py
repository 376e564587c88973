"""Settle the number of clusters that the compared methods look for."""

from pathlib import Path

from densweep.pipeline.store import load, save
from densweep.study.comparing.plan import plan_methods
from densweep.study.comparing.results import method_data
from densweep.study.prepare import Prepared
from densweep.study.results import Decision


def main(prepared: Path, decision: Path, k: int | None, plan: Path) -> None:
    save(plan_methods(method_data(load(Prepared, prepared), 0), k, load(Decision, decision)), plan)
