"""Cluster the rows by one method."""

from pathlib import Path

from densweep.pipeline.store import load, load_optional, save
from densweep.study.comparing.choice import Parameters
from densweep.study.comparing.results import run_in_study
from densweep.study.prepare import Prepared
from densweep.study.search import Cut


def main(
    method: str,
    prepared: Path,
    cut: Path | None,
    parameters: Parameters,
    k: int | None,
    seed: int,
    result: Path,
) -> None:
    used = load(Prepared, prepared)
    save(run_in_study(method, used, seed, k, parameters, load_optional(Cut, cut)), result)
