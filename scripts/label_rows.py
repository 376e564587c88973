"""Write every input row with its cluster, and the model that labels new rows."""

from pathlib import Path
from typing import Any

import numpy as np

from densweep.engine.hierarchy import load_core_distances
from densweep.engine.search import Search
from densweep.engine.source import search_source
from densweep.stats.steadiness import steadiness
from densweep.study.json_files import read_json
from densweep.study.model import Model
from densweep.study.points import load_points
from densweep.tables.preparation import Preparation
from densweep.tables.table import Table
from densweep.tables.write import labelled, with_columns, write_csv, write_parquet


def main(
    table: Path,
    used: Path,
    points: Path,
    record: Path,
    decision: Path,
    labels: Path,
    hierarchy: Path,
    reading: dict[str, Any],
    csv: Path,
    parquet: Path,
    model: Path,
) -> None:
    read, is_used, setting = Table.load(table), np.load(used), read_json(decision)["labelled"]
    rows, coding = load_points(points)
    steady = np.full(len(is_used), np.nan)
    if setting:
        found, is_core = np.load(labels), load_core_distances(hierarchy) <= setting["eps"]
        steady[is_used] = steadiness(Search(search_source(rows, coding)), **setting)
    else:
        found, is_core = np.zeros(len(rows), np.int32), None
    frame = with_columns(labelled(read.frame, is_used, found, is_core), steadiness=steady)
    write_csv(frame, csv)
    write_parquet(frame, parquet)
    preparation = Preparation.from_json(read_json(record)["preparation"])
    Model.of(preparation, reading, setting, rows, found, is_core, read.habits).save(model)
