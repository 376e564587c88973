"""The stages that only the lesson has: its published numbers, and its rings as a table."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from densweep.lesson.rings import Rings
from densweep.lesson.subscribers import MEASURES, split
from densweep.stats.overlap import cluster_sizes
from densweep.stats.significance.baseline import Baseline
from densweep.study.prepare import Prepared, prepare
from densweep.study.results import SweepRow
from densweep.study.search import Cut
from densweep.tables.table import Table


def prepare_rings(rings: Rings) -> Prepared:
    frame = pd.DataFrame(rings["points"], columns=["x", "y"]).assign(ring=rings["ring"])
    return prepare(Table.of(frame), columns=["x", "y"], truth="ring", scale="none")


def published_numbers(
    columns: dict[str, list[Any]],
    seed: int,
    focus: Cut,
    baseline: Baseline,
    sweep: list[SweepRow],
    rings: Rings,
) -> dict[str, object]:
    """lesson.json. `columns` are those of all subscribers."""
    return {
        "table": _table_numbers(columns, seed),
        "focus": _focus_numbers(focus.labels, **focus.setting),
        "fifth_neighbor": baseline["means"],
        **sweep_numbers(sweep),
        "rings": rings["scores"],
    }


def _table_numbers(columns: dict[str, list[Any]], seed: int) -> dict[str, object]:
    rows = len(columns["id"])
    return {
        "rows": rows,
        "split": [len(share) for share in split(rows, seed)],
        "column_sums": {name: math.fsum(columns[name]) for name in MEASURES},
    }


def _focus_numbers(labels: np.ndarray, eps: float, min_pts: int) -> dict[str, object]:
    sizes = sorted(cluster_sizes(labels).tolist(), reverse=True)
    noise = len(labels) - sum(sizes)
    return {"eps": eps, "min_pts": min_pts, "clusters": len(sizes), "noise": noise, "sizes": sizes}


def sweep_numbers(sweep: Sequence[Mapping[str, Any]]) -> dict[str, object]:
    real, shuffled = ([row for row in sweep if row["variant"] == v] for v in ("real", "shuffled"))
    cells = [
        {key: row[key] for key in ("eps", "min_pts", "clusters", "noise")}
        | {"shuffled_clusters": twin["clusters"], "shuffled_noise": twin["noise"]}
        for row, twin in zip(real, shuffled, strict=True)
    ]
    clusters, noise = ([cell[key] for cell in cells] for key in ("clusters", "noise"))
    summary = {
        "settings": len(cells),
        "clusters_range": [min(clusters), max(clusters)],
        "noise_range": [min(noise), max(noise)],
        "less_noise_than_shuffled": sum(cell["noise"] < cell["shuffled_noise"] for cell in cells),
        "cluster_count_differs": sum(
            cell["clusters"] != cell["shuffled_clusters"] for cell in cells
        ),
    }
    return {"sweep": cells, "sweep_summary": summary}
