"""How well an answer survives on fewer rows, and on rows that it was not fitted to."""

from dataclasses import dataclass

import numpy as np

from densweep.answer.communities import GRAPH
from densweep.answer.convenience import even_cut
from densweep.answer.given import fit_method
from densweep.answer.result import Answer
from densweep.engine.blas import one_blas_thread
from densweep.engine.sampling import generator, some_rows
from densweep.errors import InputError
from densweep.methods import graph
from densweep.methods.density.peak_candidates import PeakCandidates
from densweep.methods.mixtures.search import MixtureSearch
from densweep.methods.mixtures.valleys import merged_into
from densweep.methods.shared.method import Data
from densweep.methods.voting.embedding import embed
from densweep.methods.voting.labeller import Labeller, mixture_labeller, place
from densweep.stats.overlap import adjusted_rand, best_overlaps, cluster_sizes

KEPT_SHARE = 0.75
SUBSAMPLES = 5
_USUAL_ROWS, _ROWS_FOR_A_GROUP, _MOST_ROWS = 1500, 50, 5000


@dataclass(frozen=True, eq=False)
class Checks:
    """Both are about the segments, and hold their number fixed."""

    stability: np.ndarray  # by cluster: its mean best Jaccard overlap with a subsample's cluster
    agreement: float  # of one half's own groups with those that the other half predicts for it


def check_answer(data: Data, answer: Answer) -> Checks:
    """Refit the answer's method to parts of a bounded sample. DBSCAN has its own checks."""
    groups = int(answer.segments.max()) + 1
    # Narrow gaps need more rows to show than bells do.
    wanted = _MOST_ROWS if answer.method == "peaks" else _ROWS_FOR_A_GROUP * groups
    rows = some_rows(data.rows, int(np.clip(wanted, _USUAL_ROWS, _MOST_ROWS)))
    sample, segments = data.take(rows), answer.segments[rows]
    rng = generator(data.seed, "answer checks")

    def labels_from(fitted: np.ndarray, asked: np.ndarray) -> np.ndarray:
        try:
            labeller = _refit(sample.take(fitted), segments[fitted], answer)
        except InputError:  # too few rows are left for so many groups, so none survives
            return np.zeros(len(asked), np.int32)
        table = sample.table[np.ix_(asked, fitted) if data.metric == "precomputed" else asked]
        return place(labeller, table, data.coding, data.threads).segments

    totals, trials = np.zeros((2, groups))
    with one_blas_thread():
        for _ in range(SUBSAMPLES):
            kept = some_rows(len(rows), round(KEPT_SHARE * len(rows)), rng)
            totals += best_overlaps(segments[kept], labels_from(kept, kept), groups)
            trials += cluster_sizes(segments[kept], groups) > 0
        old, new = np.array_split(rng.permutation(len(rows)), 2)
        agreement = adjusted_rand(labels_from(old, new), labels_from(new, new)) if len(new) else 1.0
    return Checks(totals / np.maximum(trials, 1), agreement)


def _refit(part: Data, segments: np.ndarray, answer: Answer) -> Labeller:
    parameters, k = answer.parameters, len(np.unique(segments))
    if answer.method == "ellipsoids":
        embedding = embed(part, tame=answer.is_convenience)
        search = MixtureSearch(embedding)
        components = min(int(parameters["components"]), len(search.points))
        fit = search.refit(str(parameters["shape"]), components, segments[embedding.rows])
        groups = merged_into(fit, search.unrounded, k)
        return mixture_labeller(embedding, fit.components, groups)
    if answer.method == "peaks":
        return PeakCandidates(embed(part), (int(parameters["min_pts"]),)).cut(k).labeller()
    if answer.method == GRAPH:
        return graph.refit(part, k, float(parameters["resolution"]))
    if answer.is_convenience:
        return even_cut(embed(part, tame=True), k).labeller()
    return fit_method(part, answer.method, **parameters)[1]
