"""Segments for a table without clusters: a few, balanced, and easy to predict."""

import numpy as np
from scipy.spatial.distance import cdist

from densweep.answer.result import Answer
from densweep.engine.coding import Coding
from densweep.engine.metrics import Metric
from densweep.methods import kmeans
from densweep.methods.mixtures.candidates import CLEAR_VALLEY, MixtureCandidates
from densweep.methods.mixtures.em import Components
from densweep.methods.shared.criteria import silhouette
from densweep.methods.shared.method import Data
from densweep.methods.voting.ballot import VOTING_ROWS, Ballot, Candidate, matching
from densweep.methods.voting.embedding import Embedding, embed
from densweep.methods.voting.labeller import mixture_labeller, place_all

COUNTS = (3, 4, 5)
_MOST_SEGMENTS = 8
_LEAST_SHARE = 0.2  # of an even share of the rows
_SCORED_ROWS = 1000


def convenient_answer(data: Data, k: int | None) -> Answer:
    """Overlapping classes leave no gap, so a mixture that finds balanced ones goes first."""
    embedding = embed(data, tame=True)
    if chosen := _overlapping(embedding, k):
        why = f"No gap parts the rows, but {chosen.k} overlapping groups describe them better than one"
    else:
        chosen = _even_cut(embedding, k)
        why = f"No gap parts the rows, so they are cut into {chosen.k} groups of similar rows"
    why = f"{why}; these are a convenience." if chosen.k > 1 else "The rows are left as one group."
    labeller, placed = place_all(chosen.labeller(), data)
    return Answer(chosen.method, chosen.parameters, why, *placed, labeller, is_convenience=True)


def _overlapping(embedding: Embedding, k: int | None) -> Candidate | None:
    mixtures = MixtureCandidates(embedding)
    if mixtures.best.count == 1 or k == 1:
        return None
    candidates = [each for each in mixtures.plausible() if each.settings["valley"] != CLEAR_VALLEY]
    winner = Ballot([each for each in candidates if each.k > 1]).winner()
    is_useful = winner and winner.k <= _MOST_SEGMENTS and _is_balanced(winner)
    return winner if is_useful and winner and matching([winner], k=k) else None


def _even_cut(embedding: Embedding, k: int | None) -> Candidate:
    """By k-means, with the best silhouette among the numbers of groups that come out balanced."""
    points = embedding.points[:VOTING_ROWS]
    distinct = len(np.unique(points, axis=0))
    counts = [k] if k else sorted({min(each, distinct) for each in COUNTS})
    cuts = [_by_means(embedding, points, count) for count in counts]
    matrix = cdist(points[:_SCORED_ROWS], points[:_SCORED_ROWS])
    return max(
        cuts,
        key=lambda cut: (_is_balanced(cut), silhouette(matrix, cut.groups[: len(matrix)]) or 0),
    )


def _by_means(embedding: Embedding, points: np.ndarray, k: int) -> Candidate:
    width = points.shape[1]
    found = kmeans.fit(Data(points, Coding(Metric()), range(width), threads=1), k)
    # Among equal, round components, the likeliest is the nearest.
    scatters = np.tile(np.eye(width) * (found.cost / points.size + 1e-7), (k, 1, 1))
    components = Components(np.full(k, 1 / k), found.centers, scatters)
    labeller = mixture_labeller(embedding, components, np.arange(k))
    return Candidate("kmeans", {}, found.labels, 1.0, lambda: labeller)


def _is_balanced(candidate: Candidate) -> bool:
    sizes = np.unique(candidate.groups, return_counts=True)[1]
    return bool(sizes.min() >= _LEAST_SHARE * sizes.mean())
