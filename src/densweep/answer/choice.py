"""Choose the answer."""

from dataclasses import replace
from typing import cast

import numpy as np

from densweep.answer.communities import GRAPH, graph_answer, supported_communities
from densweep.answer.convenience import convenient_answer
from densweep.answer.election import METHODS, Election
from densweep.answer.given import dbscan_answer, dbscan_candidate, fit_method
from densweep.answer.result import Answer, DbscanResult, Rival
from densweep.engine.blas import one_blas_thread
from densweep.engine.sampling import some_rows
from densweep.methods import graph
from densweep.methods.shared.checks import require_one_of
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Data
from densweep.methods.shared.registry import NAMES, method_named
from densweep.methods.shared.width import is_wide
from densweep.methods.voting.ballot import Ballot, Candidate, Parameters
from densweep.methods.voting.embedding import embed
from densweep.methods.voting.labeller import place_all
from densweep.stats.overlap import cluster_sizes

BEST = "best"
_FEWEST_SAMPLED = 20  # rows of a cluster, for the vote to see it


def choose_answer(
    data: Data,
    dbscan: DbscanResult | None,
    has_clusters: bool | None,
    k: int | None = None,
    use: str = BEST,
    parameters: Parameters | None = None,
) -> Answer:
    """The grouping that the table supports best, or the best that `k` and `use` allow.

    Args:
        data: The prepared rows.
        dbscan: The recommended setting, if there is one.
        has_clusters: The verdict, if there is one. Without clusters, the answer is a convenience.
        k: The number of groups. A method that takes no k finds its own.
        use: A method's name, or "best".
        parameters: For the method that `use` names, unless it is DBSCAN.
    """
    require_one_of(use, "use", [BEST, *NAMES])
    k = None if k is None else cluster_count(data, k)
    with one_blas_thread():
        if use == "dbscan":
            return dbscan_answer(data, dbscan or _fit_dbscan(data), _as_asked(use))
        if use == BEST and k != 1 and (linked := _by_graph(data, dbscan, has_clusters, k)):
            return linked
        if use == BEST and (has_clusters is False or k == 1):
            return convenient_answer(data, k)
        if use != BEST and (use not in METHODS or parameters):
            return _by_method(data, use, k, parameters or {})
        if voted := _by_vote(data, dbscan, has_clusters, k, None if use == BEST else use):
            return voted
        return convenient_answer(data, k) if use == BEST else _by_method(data, use, k, {})


def _by_graph(
    data: Data, dbscan: DbscanResult | None, has_clusters: bool | None, k: int | None
) -> Answer | None:
    if not is_wide(data.table, data.coding):
        return None
    if dbscan and _is_too_fine_to_sample(dbscan, some_rows(data.rows, graph.MOST_LANDMARKS)):
        return None
    return supported_communities(data, has_clusters, k)


def _by_vote(
    data: Data,
    dbscan: DbscanResult | None,
    has_clusters: bool | None,
    k: int | None,
    use: str | None,
) -> Answer | None:
    """None if no grouping stands, or if nothing speaks for groups at all."""
    embedding = embed(data)
    if dbscan and not (k or use) and _is_too_fine_to_sample(dbscan, embedding.rows):
        why = "DBSCAN sees clusters that are too small for the sample that other methods get."
        return dbscan_answer(data, dbscan, why)
    election = Election(embedding, dbscan and dbscan_candidate(embedding, dbscan))
    ballot = election.ballot(k, use)
    winner = election.winner(ballot, use)
    if not winner or not (has_clusters or dbscan or k or use or election.mixtures.favor_groups()):
        return None
    why = _as_asked(use) if use else _why(winner, election.sees_shapes)
    if dbscan and winner.method == "dbscan":
        answer = dbscan_answer(data, dbscan, why)
    else:
        labeller, placed = place_all(winner.labeller(), data)
        answer = Answer(winner.method, winner.parameters, why, *placed, labeller)
    return replace(
        answer,
        score=ballot.score(winner),
        runners_up=_runners_up(ballot, winner),
        alternative=None if k else election.alternative(winner),
    )


def _by_method(data: Data, name: str, k: int | None, parameters: Parameters) -> Answer:
    if k and "k" in method_named(name).parameters:
        parameters = {"k": k} | parameters
    if name == GRAPH:
        k = cast(int | None, parameters.get("k"))
        return graph_answer(graph.fit(data, k), _as_asked(name), k)
    found, exemplars = fit_method(data, name, **parameters)
    labeller, placed = place_all(exemplars, data)
    return Answer(name, found.parameters, _as_asked(name), *placed, labeller)


def _fit_dbscan(data: Data) -> DbscanResult:
    found = method_named("dbscan").fit(data)
    return DbscanResult(found.parameters["eps"], found.parameters["min_pts"], found.labels)


def _is_too_fine_to_sample(dbscan: DbscanResult, sample: np.ndarray) -> bool:
    """Whether most rows are in clusters of which the sample holds only a few rows."""
    sizes = cluster_sizes(dbscan.labels)
    sampled = cluster_sizes(dbscan.labels[sample], len(sizes))
    is_unseen = (sampled < _FEWEST_SAMPLED) & (sizes >= _FEWEST_SAMPLED)
    return bool(sizes[is_unseen].sum() > len(dbscan.labels) / 2)


def _runners_up(ballot: Ballot, winner: Candidate) -> tuple[Rival, ...]:
    best = (ballot.winner(method) for method in METHODS if method != winner.method)
    rivals = [Rival(each.method, each.k, ballot.score(each)) for each in best if each]
    return tuple(sorted(rivals, key=lambda rival: -rival.score))


def _as_asked(name: str) -> str:
    return f"You asked for this method, {method_named(name).title}."


def _why(winner: Candidate, sees_shapes: bool) -> str:
    if winner.method == "dbscan":
        return f"Gaps part these {winner.k} groups, and no other method does better than DBSCAN."
    if winner.method == "peaks" or sees_shapes:
        found = f"Valleys of density part these {winner.k} groups"
    else:
        found = f"These {winner.k} groups are bell-shaped and may touch"
    return f"{found}, and of all the groupings tried this one agrees best with the plausible ones."
