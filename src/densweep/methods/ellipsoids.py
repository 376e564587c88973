"""Ellipsoids: a mixture, whose components are merged where no valley of density parts them."""

from densweep.engine.blas import one_blas_thread
from densweep.engine.settings import require_whole
from densweep.methods.mixtures.candidates import CLEAR_VALLEY, MixtureCandidates
from densweep.methods.mixtures.em import SHAPES
from densweep.methods.shared.budget import study_rows
from densweep.methods.shared.checks import require_one_of
from densweep.methods.shared.cluster_count import cluster_count
from densweep.methods.shared.method import Data, Method, Needs
from densweep.methods.voting.as_method import Elected, elected
from densweep.methods.voting.embedding import MOST_ROWS, embed


def fit(
    data: Data,
    k: int | None = None,
    shape: str | None = None,
    components: int | None = None,
    valley: int | None = None,
) -> Elected:
    """What is not given is chosen by a vote."""
    k = None if k is None else cluster_count(data, k)
    if shape is not None:
        require_one_of(shape, "shape", list(SHAPES))
    if components is not None:
        require_whole(components, "components", 1)
    if valley is not None:
        require_whole(valley, "valley", 0)
    with one_blas_thread():
        candidates = MixtureCandidates(embed(data)).plausible(k or components)
        if k is None and valley is None:
            candidates = [each for each in candidates if each.settings["valley"] != CLEAR_VALLEY]
        return elected(data, candidates, k=k, shape=shape, components=components, valley=valley)


METHOD = Method(
    title="merged ellipsoids",
    family="partitioning",
    citation="Peel and McLachlan (2000); Hennig (2010)",
    fit=fit,
    needs=Needs.DISTANCES,
    most_rows=lambda data: study_rows(data, MOST_ROWS),
)
