"""Cluster the rows by one method."""

from pathlib import Path

from densweep.pipeline.store import load, load_optional, save
from densweep.study.comparing.choice import Parameters
from densweep.study.comparing.results import run_in_study
from densweep.study.prepare import Prepared
from densweep.study.results import MethodPlan
from densweep.study.search import Cut


def main(
    method: str,
    prepared: Path,
    plan: Path,
    cut: Path | None,
    parameters: Parameters,
    seed: int,
    result: Path,
) -> None:
    used, k = load(Prepared, prepared), load(MethodPlan, plan)["k"]
    save(run_in_study(method, used, seed, k, parameters, load_optional(Cut, cut)), result)
