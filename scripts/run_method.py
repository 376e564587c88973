"""Cluster the rows by one method."""

from pathlib import Path
from typing import Any

from densweep.methods.shared.method import Data
from densweep.study.json_files import read_json
from densweep.study.method_results import run_method
from densweep.study.points import load_points


def main(
    method: str, points: Path, plan: Path, parameters: dict[str, Any], seed: int, result: Path
) -> None:
    planned = read_json(plan)
    data = Data(*load_points(points), planned["columns"], seed)
    run_method(method, data, planned["k"], parameters).save(result)
