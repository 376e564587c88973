"""One vote among DBSCAN, the density's peaks and the mixtures. docs/answer.md gives the reasons."""

from dataclasses import replace

import numpy as np

from densweep.answer.result import LEAST_SUPPORT, Rival
from densweep.methods.density.peak_candidates import PeakCandidates
from densweep.methods.mixtures.candidates import CLEAR_VALLEY, MixtureCandidates
from densweep.methods.voting.ballot import Ballot, Candidate, matching, with_total
from densweep.methods.voting.embedding import Embedding
from densweep.stats.overlap import adjusted_rand

METHODS = ("dbscan", "peaks", "ellipsoids")
# The votes of the groupings that follow gaps, which add up to 1,
DBSCAN_VOTES, PEAK_VOTES, CLEAR_VALLEY_VOTES = 0.25, 0.25, 0.5
# and those of the groupings that may overlap, where the groups are bells and where they are shapes.
BELL_VOTES, SHAPE_VOTES = 4.0, 0.15
MOST_DIMENSIONS = 2.5  # in more, the rows are too sparse to outline a shape
MOST_TILED = 0.25
_AS_GOOD = 0.01
_SAME = 0.85  # groupings with a higher adjusted Rand index are no alternatives to each other


class Election:
    def __init__(self, embedding: Embedding, dbscan: Candidate | None) -> None:
        self._dbscan = [dbscan] if dbscan else []
        self._peaks = PeakCandidates(embedding)
        self.mixtures = MixtureCandidates(embedding)
        by_gaps, by_bells = self._panels(None)
        self._overlap_votes = self._votes_for_overlap(by_gaps)
        self.sees_shapes = self._overlap_votes == SHAPE_VOTES
        self.open_ballot = self._ballot(by_gaps, by_bells)

    def ballot(self, k: int | None, method: str | None) -> Ballot:
        """A k that would not have won anyway is voted on among the groupings that have it."""
        winner = self.winner(self.open_ballot, method)
        if k is None or (winner and winner.k == k):
            return self.open_ballot
        return Ballot(matching(self._ballot(*self._panels(k)).candidates, k=k))

    @staticmethod
    def winner(ballot: Ballot, method: str | None) -> Candidate | None:
        """DBSCAN wins where it is as good, since it is the easiest to explain and to apply."""
        best, dbscan = ballot.winner(method), ballot.winner("dbscan")
        if method or not best or not dbscan or dbscan.k != best.k:
            return best
        return dbscan if ballot.score(dbscan) >= ballot.score(best) - _AS_GOOD else best

    def alternative(self, winner: Candidate) -> Rival | None:
        """The other number of groups with the most votes, if it has enough."""
        ballot = self.open_ballot
        others = [each for each in ballot.candidates if each.k != winner.k]
        others = [each for each in others if _agreement(each.groups, winner.groups) < _SAME]
        votes = np.bincount([each.k for each in others], [each.weight for each in others], 1)
        if votes.max() <= LEAST_SUPPORT * sum(each.weight for each in ballot.candidates):
            return None
        k = int(votes.argmax())
        # Asked for by its method and k, it must come out the same.
        other = self.winner(self.ballot(k, None), None)
        other = other and self.winner(self.ballot(k, other.method), other.method)
        return Rival(other.method, other.k, ballot.score(other)) if other else None

    def _panels(self, k: int | None) -> tuple[list[Candidate], list[Candidate]]:
        """Those that follow gaps, and those that may overlap. A vote for one group is lost."""
        mixtures = self.mixtures.plausible(k)
        by_gaps = [
            *with_total(self._dbscan, DBSCAN_VOTES),
            *(replace(each, weight=each.weight * PEAK_VOTES) for each in self._peaks.plausible(k)),
            *with_total(matching(mixtures, valley=CLEAR_VALLEY), CLEAR_VALLEY_VOTES),
        ]
        by_bells = [each for each in mixtures if each.settings["valley"] != CLEAR_VALLEY]
        return [each for each in by_gaps if each.k > 1], [each for each in by_bells if each.k > 1]

    def _ballot(self, by_gaps: list[Candidate], by_bells: list[Candidate]) -> Ballot:
        return Ballot(by_gaps + with_total(by_bells, self._overlap_votes))

    def _votes_for_overlap(self, by_gaps: list[Candidate]) -> float:
        """Few, if the components are mere tiles and the gaps agree on how to put them together."""
        ballot = Ballot(by_gaps)
        if not (winner := ballot.winner()):
            return BELL_VOTES
        tiled = self.mixtures.tiled_share(winner.groups)
        if self._peaks.dimension > MOST_DIMENSIONS:
            return BELL_VOTES * (1 - tiled / 2)
        conviction = ballot.score(winner) * sum(each.weight for each in by_gaps)
        return SHAPE_VOTES if tiled * conviction > MOST_TILED else BELL_VOTES


def _agreement(one: np.ndarray, other: np.ndarray) -> float:
    rows = min(len(one), len(other))
    return adjusted_rand(one[:rows], other[:rows])
