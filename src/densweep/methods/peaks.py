"""Density peaks: each cluster is a peak that a clear valley parts from the others, at any level."""

from densweep.engine.blas import one_blas_thread
from densweep.engine.settings import require_whole
from densweep.methods.density.peak_candidates import MIN_PTS, PeakCandidates
from densweep.methods.shared.budget import study_rows
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Data, Method, Needs
from densweep.methods.voting.as_method import Elected, elected
from densweep.methods.voting.embedding import MOST_ROWS, embed


def fit(data: Data, k: int | None = None, min_pts: int | None = None) -> Elected:
    """What is not given is chosen by a vote."""
    k = None if k is None else cluster_count(data, k)
    if min_pts is not None:
        require_whole(min_pts, "min_pts", 2)
    with one_blas_thread():
        peaks = PeakCandidates(embed(data), MIN_PTS if min_pts is None else (int(min_pts),))
        return elected(data, peaks.plausible(k), k=k)


METHOD = Method(
    title="density peaks",
    family="density",
    citation="Hartigan (1975); Chazal, Guibas, Oudot and Skraba (2013)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=lambda data: study_rows(data, MOST_ROWS),
)
