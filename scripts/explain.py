"""Say what each cluster is, and warn if the clusters only mirror a column's levels."""

from pathlib import Path

import numpy as np

from densweep.stats.describing.explain import MOST_EXPLAINED, explain_clusters
from densweep.study.json_files import read_json, write_json
from densweep.study.level_warnings import level_warnings
from densweep.study.points import load_points
from densweep.tables.describing import describing_columns
from densweep.tables.preparation import Preparation
from densweep.tables.table import Table
from densweep.tables.write import write_csv


def main(
    table: Path,
    used: Path,
    points: Path,
    record: Path,
    decision: Path,
    labels: Path,
    clusters: Path,
    explanation: Path,
) -> None:
    recorded, setting = read_json(record), read_json(decision)["labelled"]
    preparation, found = Preparation.from_json(recorded["preparation"]), np.load(labels)
    if not setting:
        found[:] = -1
    frame, clustered = describing_columns(
        Table.load(table), preparation, recorded["describing"], recorded["truth"], np.load(used)
    )
    described = explain_clusters(frame, clustered, found)
    write_csv(described, clusters)
    largest = described.nlargest(MOST_EXPLAINED, "size")
    content = {
        "counts": {"clusters": len(described), "noise": int((found < 0).sum())},
        "largest": largest.loc[:, :"rule_recall"].to_dict("records"),
        "typical": {
            name: largest[f"typical_{name}"].astype(object).fillna("").tolist()
            for name in ([] if preparation.kinds == ["basket"] else clustered)
        },
        "warnings": level_warnings(load_points(points)[0], preparation, setting["eps"], found)
        if setting
        else [],
    }
    write_json(content, explanation)
