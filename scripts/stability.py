"""See how the clusters hold on fewer rows, and on new ones."""

from pathlib import Path
from typing import Any

import numpy as np

from densweep.engine.source import search_source
from densweep.stats.stability import cluster_stability, holdout, split_holdout
from densweep.study.json_files import read_json, write_json
from densweep.study.points import load_points


def main(
    points: Path,
    labels: Path,
    record: Path,
    validation: list[Path],
    cell: dict[str, Any],
    seed: int,
    stability: Path,
) -> None:
    """Without validation rows, half of the table stands in for them."""
    table, coding = load_points(points)
    source, found = search_source(table, coding), np.load(labels)
    held = None
    if validation:
        from densweep.tables.preparation import Preparation
        from densweep.tables.table import Table

        preparation = Preparation.from_json(read_json(record)["preparation"])
        new, _ = preparation.apply(Table.load(validation[0]))
        held = holdout(
            coding.stacked(new, table), **cell, is_new=np.arange(len(new) + len(table)) < len(new)
        )
    elif len(table) > 1:
        held = split_holdout(source, **cell, labels=found, seed=seed)
    content = {
        "clusters": cluster_stability(source, **cell, labels=found, seed=seed).tolist(),
        "holdout": held and {key: np.asarray(value).tolist() for key, value in vars(held).items()},
    }
    write_json(content, stability)
