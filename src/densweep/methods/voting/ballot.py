"""Choose among groupings by a vote: the one that agrees best with all that are plausible.

This is the Bayes decision under the adjusted Rand index (Fritsch and Ickstadt, 2009). Groupings
that err do so in different ways, so the winner is seldom an accident of one fit.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from densweep.methods.shared.method import by_first_row
from densweep.methods.voting.labeller import Labeller
from densweep.stats.overlap import adjusted_rand

Parameters = dict[str, int | float | str]

VOTING_ROWS = 2000
_MOST_VOTERS = 40
_CRUMB_ROWS, _CRUMB_COST = 5, 0.01


@dataclass(frozen=True, eq=False)
class Candidate:
    method: str
    settings: Parameters  # what `densweep.cluster` needs to find it again, beside k
    groups: np.ndarray  # of an embedding's first rows, with no noise
    weight: float  # how plausible it is
    labeller: Callable[[], Labeller]  # builds one

    @cached_property
    def k(self) -> int:
        return int(np.count_nonzero(np.bincount(self.groups)))

    @property
    def parameters(self) -> Parameters:
        return {"k": self.k} | self.settings


def with_total(candidates: Iterable[Candidate], total: float) -> list[Candidate]:
    """Their weights, scaled to add up to `total`."""
    candidates = list(candidates)
    factor = total / (sum(each.weight for each in candidates) or 1.0)
    return [replace(each, weight=each.weight * factor) for each in candidates]


def matching(candidates: Iterable[Candidate], **wanted: object) -> list[Candidate]:
    """Those with the wanted parameters. None matches any value."""
    given = {name: value for name, value in wanted.items() if value is not None}
    return [each for each in candidates if given.items() <= each.parameters.items()]


def _as_key(groups: np.ndarray) -> bytes:
    return by_first_row(groups[:VOTING_ROWS]).tobytes()


class Ballot:
    """Candidates with equal groups vote together, and the weightiest groupings do the voting."""

    def __init__(self, candidates: list[Candidate]) -> None:
        self.candidates = sorted(candidates, key=lambda each: -each.weight)
        self._keys = {each: _as_key(each.groups) for each in candidates}
        weights = dict.fromkeys(map(self._keys.__getitem__, self.candidates), 1e-300)
        for each in self.candidates:
            weights[self._keys[each]] += each.weight
        self._ranked = sorted(weights, key=lambda key: -weights[key])
        self._voters = {key: weights[key] for key in self._ranked[:_MOST_VOTERS]}
        self._scores: dict[bytes, float] = {}

    def score(self, candidate: Candidate) -> float:
        """Its mean adjusted Rand index with the voters."""
        if (key := _as_key(candidate.groups)) not in self._scores:
            groups = np.frombuffer(key, np.int32)
            indices = [
                adjusted_rand(groups, np.frombuffer(each, np.int32)) for each in self._voters
            ]
            self._scores[key] = float(np.average(indices, weights=list(self._voters.values())))
        return self._scores[key]

    def winner(self, method: str | None = None) -> Candidate | None:
        """Of one method's candidates, or of all."""
        standing = [each for each in self.candidates if method in (None, each.method)]
        keys = {self._keys[each] for each in standing}
        likeliest = set([key for key in self._ranked if key in keys][:_MOST_VOTERS])
        nominees = (each for each in standing if self._keys[each] in likeliest)
        return max(nominees, key=self._merit, default=None)

    def _merit(self, candidate: Candidate) -> float:
        """The index hardly sees a group of a few stray rows, but a reader does."""
        sizes = np.unique(candidate.groups, return_counts=True)[1]
        has_crumb = sizes.min() <= min(_CRUMB_ROWS, sizes.sum() / 50)
        return self.score(candidate) - (_CRUMB_COST if has_crumb else 0.0)
