"""The file that holds a variant's coded rows, with the metric that they are coded for."""

import json
from pathlib import Path

import numpy as np

from densweep.engine.coding import Coding


def save_points(table: np.ndarray, coding: Coding, path: Path) -> None:
    np.savez(path, table=table, coding=json.dumps(coding.to_json()))


def load_points(path: Path) -> tuple[np.ndarray, Coding]:
    with np.load(path) as saved:
        return saved["table"], Coding.from_json(json.loads(saved["coding"].item()))
