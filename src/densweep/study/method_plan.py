"""What every compared method is told: the number of clusters, and DBSCAN's setting."""

from typing import Any

from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Data

MOST_RECOMMENDED_K = 50  # more clusters than this are crumbs, and would be slow to look for


def plan_methods(data: Data, decision: dict[str, Any], k: int | None) -> dict[str, Any]:
    recommended, labelled = decision["recommended"], decision["labelled"]
    if k:
        source = "the configuration"
    elif recommended and recommended["clusters"] <= MOST_RECOMMENDED_K:
        k, source = recommended["clusters"], "the recommendation"
    else:
        k, source = cluster_count(data, None), "the silhouette"
    return {
        "k": k,
        "k_from": source,
        "parameters": {"dbscan": labelled or {}},
        "columns": list(data.columns),
    }
