"""Settle the number of clusters that the compared methods look for."""

from pathlib import Path

from densweep.methods.shared.method import Data
from densweep.study.json_files import read_json, write_json
from densweep.study.method_plan import plan_methods
from densweep.study.points import load_points


def main(points: Path, record: Path, k: int | None, recommended_k: int | None, plan: Path) -> None:
    data = Data(*load_points(points), read_json(record)["columns"]["used"])
    write_json(plan_methods(data, k, recommended_k), plan)
