"""Score each method's partition, and see how far the methods agree."""

from pathlib import Path

import numpy as np
import pandas as pd

from densweep.methods.shared.method import Data
from densweep.study import comparison
from densweep.study.json_files import read_json, write_json
from densweep.study.method_results import Result, in_reading_order
from densweep.study.points import load_points
from densweep.tables.write import write_csv


def main(
    results: list[Path],
    points: Path,
    used: Path,
    truth: Path,
    plan: Path,
    seed: int,
    methods: Path,
    agreement: Path,
    labels: Path,
    record: Path,
) -> None:
    planned, known = read_json(plan), np.load(truth)
    everyone = in_reading_order(list(map(Result.load, results)))
    ran = [result for result in everyone if not result.skipped]
    data = Data(*load_points(points), planned["columns"], seed)
    described, pairs = (
        comparison.describe_methods(everyone, data, known),
        comparison.agreements(ran),
    )
    write_csv(comparison.methods_table(described, has_truth=known.size > 0), methods)
    write_csv(pd.DataFrame(pairs).reset_index(names="method"), agreement)
    write_csv(comparison.labels_table(ran, np.load(used)), labels)
    content = {"k": planned["k"], "k_from": planned["k_from"]}
    write_json(content | {"methods": described, "agreement": pairs}, record)
