"""A vote among one method's candidates, as a result of `densweep.cluster`."""

from dataclasses import dataclass

import numpy as np

from densweep.errors import InputError
from densweep.methods.shared.method import Clustering, Data
from densweep.methods.voting.ballot import Ballot, Candidate, matching
from densweep.methods.voting.labeller import place_all


@dataclass(frozen=True, eq=False, repr=False)
class Elected(Clustering):
    segments: np.ndarray  # like `labels`, but a noise row has its nearest cluster
    certainty: np.ndarray  # by row, from 0 to 1
    support: float  # its mean adjusted Rand index with the groupings that voted


def elected(data: Data, candidates: list[Candidate], **wanted: object) -> Elected:
    ballot = Ballot(matching(candidates, **wanted))
    if not (winner := ballot.winner()):
        asked = ", ".join(
            f"{name} = {value}" for name, value in wanted.items() if value is not None
        )
        raise InputError(f"the table holds no grouping with {asked}")
    labels, segments, certainty = place_all(winner.labeller(), data)[1]
    return Elected(labels, dict(winner.parameters), segments, certainty, ballot.score(winner))
