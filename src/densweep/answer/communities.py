"""The answer for a wide table: the communities of its neighbour graph."""

from dataclasses import replace

from densweep.answer.result import LEAST_SUPPORT, Answer, Rival
from densweep.methods import graph
from densweep.methods.shared.method import Data
from densweep.methods.voting.ballot import Parameters
from densweep.methods.voting.labeller import Placement, largest_first

GRAPH = "graph"
LEAST_SEPARATION, LEAST_PERSISTENCE = 0.6, 0.7
CLEAR_PERSISTENCE = 0.8  # arbitrary cuts of one mass reach the lower bars, but seldom this one


def supported_communities(data: Data, has_clusters: bool | None, k: int | None) -> Answer | None:
    """None if the graph does not support its own level. `k` has no say in that."""
    if k and k > graph.MOST_K:
        return None
    found = graph.fit(data)
    is_convenience = has_clusters is False
    if found.clusters == 1 or not _is_supported(found, data.metric, is_convenience):
        return None
    if k and k != found.clusters:
        found = graph.fit(data, k)
    groups = f"{found.clusters} groups of close neighbours"
    if is_convenience:
        why = f"No clear gap parts the rows, so these {groups} are a convenience."
    else:
        why = f"The table is wide, and its rows fall into these {groups}."
    return replace(graph_answer(found, why, k), is_convenience=is_convenience)


def graph_answer(found: graph.Communities, why: str, k: int | None) -> Answer:
    """If `k` was asked for, no other number is an alternative."""
    placed = Placement(found.labels, found.labels, found.certainty)
    labeller, placed = largest_first(found.labeller, placed)
    parameters: Parameters = {
        "k": found.clusters,
        "resolution": round(found.resolution, 4),
        "recall": round(found.recall, 2),
    }
    rivals = {
        Rival(GRAPH, each.k, each.score): each.votes
        for each in sorted(found.other_levels, key=lambda each: -each.score)
        if not k and each.k <= graph.MOST_K
    }
    supported = (rival for rival, votes in rivals.items() if votes > LEAST_SUPPORT)
    return Answer(
        GRAPH,
        parameters,
        why,
        *placed,
        labeller,
        score=found.score,
        runners_up=tuple(rivals),
        alternative=next(supported, None),
    )


def _is_supported(found: graph.Communities, metric: str, is_convenience: bool) -> bool:
    if is_convenience:
        return found.persistence >= CLEAR_PERSISTENCE
    return (
        metric == "cosine"  # the few axes that the vote sees hold little of an embedding
        or found.separation >= LEAST_SEPARATION
        or found.persistence >= LEAST_PERSISTENCE
    )
