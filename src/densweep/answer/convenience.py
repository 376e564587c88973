"""Segments for a table without clusters: a few, balanced, and easy to predict."""

import numpy as np
from scipy.spatial.distance import cdist

from densweep.answer.result import Answer
from densweep.engine.coding import Coding
from densweep.engine.metrics import Metric
from densweep.methods import kmeans
from densweep.methods.mixtures.candidates import MixtureCandidates
from densweep.methods.mixtures.em import Components
from densweep.methods.shared.criteria import silhouette
from densweep.methods.shared.method import Data
from densweep.methods.voting.ballot import VOTING_ROWS, Ballot, Candidate, matching
from densweep.methods.voting.embedding import Embedding, embed
from densweep.methods.voting.labeller import mixture_labeller, place_all

COUNTS = (3, 4, 5)
_LEAST_SHARE = 0.2  # of an even share of the rows
_SCORED_ROWS = 1000


def convenient_answer(data: Data, k: int | None) -> Answer:
    """Overlapping classes leave no gap, so a mixture that finds balanced ones goes first."""
    embedding = embed(data, tame=True)
    if chosen := _overlapping(embedding, k):
        how = f"but {chosen.k} overlapping groups describe them better than one"
    else:
        chosen = even_cut(embedding, k)
        how = f"so they are cut into {chosen.k} groups of similar rows"
    why = f"No clear gap parts the rows, {how}; these are a convenience."
    why = why if chosen.k > 1 else "The rows are left as one group."
    labeller, placed = place_all(chosen.labeller(), data)
    return Answer(chosen.method, chosen.parameters, why, *placed, labeller, is_convenience=True)


def _overlapping(embedding: Embedding, k: int | None) -> Candidate | None:
    """By a vote among the few, balanced groupings, if several groups fit better than one."""
    mixtures = MixtureCandidates(embedding)
    if not mixtures.favor_groups():
        return None
    candidates = matching(mixtures.plausible(k), k=k)
    few = (each for each in candidates if 1 < each.k <= (k or max(COUNTS)))
    return Ballot([each for each in few if _is_balanced(each)]).winner()


def even_cut(embedding: Embedding, k: int | None) -> Candidate:
    """By k-means, with the best silhouette among the numbers of groups that come out balanced."""
    points = embedding.points[:VOTING_ROWS]
    distinct = len(np.unique(points, axis=0))
    counts = [k] if k else sorted({min(each, distinct) for each in COUNTS})
    cuts = [_by_means(embedding, points, count) for count in counts]
    matrix = cdist(points[:_SCORED_ROWS], points[:_SCORED_ROWS])
    widths = {cut: silhouette(matrix, cut.groups[:_SCORED_ROWS]) or 0.0 for cut in cuts}
    return max(cuts, key=lambda cut: (_is_balanced(cut), widths[cut]))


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
