"""The number of clusters that the compared methods look for."""

from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Data
from densweep.study.results import Decision, MethodPlan

MOST_RECOMMENDED_K = 50  # more clusters than this are crumbs, and would be slow to look for


def plan_methods(data: Data, k: int | None, decision: Decision) -> MethodPlan:
    recommended_k = decision["recommended"]["clusters"] if decision["recommended"] else None
    if k:
        source = "the configuration"
    elif recommended_k and recommended_k <= MOST_RECOMMENDED_K:
        k, source = recommended_k, "the recommendation"
    else:
        k, source = cluster_count(data, None), "the silhouette"
        source += f", as the recommendation has over {MOST_RECOMMENDED_K}" * bool(recommended_k)
    return {"k": k, "k_from": source}
