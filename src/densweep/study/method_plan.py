"""What every compared method is told: the number of clusters, and the columns' names."""

from typing import Any

from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Data

MOST_RECOMMENDED_K = 50  # more clusters than this are crumbs, and would be slow to look for


def plan_methods(data: Data, k: int | None, recommended_k: int | None) -> dict[str, Any]:
    if k:
        source = "the configuration"
    elif recommended_k and recommended_k <= MOST_RECOMMENDED_K:
        k, source = recommended_k, "the recommendation"
    else:
        k, source = cluster_count(data, None), "the silhouette"
        source += f", as the recommendation has over {MOST_RECOMMENDED_K}" * bool(recommended_k)
    return {"k": k, "k_from": source, "columns": list(data.columns)}
