"""Lay out the lesson's rings as the methods expect a study's rows."""

from pathlib import Path

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.metrics import Metric
from densweep.study.json_files import read_json, write_json
from densweep.study.points import save_points


def main(rings: Path, points: Path, used: Path, truth: Path, plan: Path) -> None:
    experiment = read_json(rings)
    table, ring = np.array(experiment["points"]), np.array(experiment["ring"])
    save_points(table, Coding(Metric()), points)
    np.save(used, np.ones(len(table), np.bool_))
    np.save(truth, ring)
    write_json({"k": len(set(ring)), "k_from": "the number of rings", "columns": ["x", "y"]}, plan)
