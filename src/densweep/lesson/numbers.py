"""Gather the lesson's published numbers from the results of its stages."""

import math
from typing import Any

import numpy as np

from densweep.lesson.subscribers import MEASURES, split
from densweep.stats.overlap import cluster_sizes


def table_numbers(columns: dict[str, list[Any]], seed: int) -> dict[str, Any]:
    rows = len(columns["id"])
    return {
        "rows": rows,
        "split": [len(share) for share in split(rows, seed)],
        "column_sums": {name: math.fsum(columns[name]) for name in MEASURES},
    }


def focus_numbers(labels: np.ndarray, eps: float, min_pts: int) -> dict[str, Any]:
    sizes = sorted(cluster_sizes(labels).tolist(), reverse=True)
    noise = len(labels) - sum(sizes)
    return {"eps": eps, "min_pts": min_pts, "clusters": len(sizes), "noise": noise, "sizes": sizes}


def sweep_numbers(sweep: list[dict[str, Any]]) -> dict[str, Any]:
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
