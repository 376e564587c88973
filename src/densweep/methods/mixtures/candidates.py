"""The groupings that mixtures suggest: each fit, with its components merged more or less."""

from functools import partial

import numpy as np

from densweep.methods.mixtures.em import SHAPES, UNCORRELATED, Fit
from densweep.methods.mixtures.search import MixtureSearch
from densweep.methods.mixtures.valleys import contacts, merged
from densweep.methods.voting.ballot import Candidate
from densweep.methods.voting.embedding import Embedding
from densweep.methods.voting.labeller import mixture_labeller

VALLEYS = (0, 1, 2, 3)  # least depths, in standard errors; at 0 nothing merges
CLEAR_VALLEY = 3
_CHANCE_VALLEY = 2.5  # a fit puts the edges of its tiles in chance gaps, which reach about this
# No model is quite true, so a lead in BIC counts for each value of the table, and does not grow
# with its rows (Miller and Dunson, 2019). This lead makes a fit e times as plausible.
TOLERANCE = 0.06
_LEAST_WEIGHT = 0.02  # of a fit whose components are worth merging
_MOST_MERGED = 24


class MixtureCandidates:
    def __init__(self, embedding: Embedding) -> None:
        self._embedding = embedding
        self._search = MixtureSearch(embedding)
        self._search.climb()
        fits = list(self._search.fits.values())
        self._best = max(fits, key=lambda fit: fit.bic)
        self._bar = max((fit.bic for fit in fits if fit.count > 1), default=self._best.bic)
        self._found: list[Candidate] = []
        for rank, fit in enumerate(sorted(fits, key=lambda fit: -fit.bic)):
            is_plausible = rank < _MOST_MERGED and self._weight(fit) >= _LEAST_WEIGHT
            self._found += self._groupings(fit, VALLEYS if is_plausible else (0,))

    def plausible(self, k: int | None = None) -> list[Candidate]:
        """Also those with k components, however weak."""
        if k is None or k > len(self._search.points):
            return self._found
        search = self._search.copy()  # so that one k leaves no trace in the fits for another
        missing = [shape for shape in SHAPES if (shape, k) not in search.fits]
        fits = [search.fit(shape, k) for shape in missing]
        return self._found + [each for fit in fits for each in self._groupings(fit, (0,))]

    def favor_groups(self) -> bool:
        """Whether several components beat one, among the shapes that allow for correlation."""
        fits = (fit for fit in self._search.fits.values() if fit.shape not in UNCORRELATED)
        return max(fits, key=lambda fit: fit.bic).count > 1

    def tiled_share(self) -> float:
        """Of the best fit's rows: those whose component runs into another with no valley."""
        is_tile = np.zeros(self._best.count, np.bool_)
        for contact in contacts(self._best, self._search.unrounded):
            is_tile[[contact.first, contact.second]] |= contact.depth() < _CHANCE_VALLEY
        return float(self._best.components.weights @ is_tile)

    def _weight(self, fit: Fit) -> float:
        lead = (fit.bic - self._bar) / self._search.points.size
        return float(np.exp(np.clip(lead / TOLERANCE, -200, 200)))

    def _groupings(self, fit: Fit, valleys: tuple[int, ...]) -> list[Candidate]:
        touching = contacts(fit, self._search.unrounded) if any(valleys) else []
        return [
            Candidate(
                "ellipsoids",
                {"shape": fit.shape, "components": fit.count, "valley": valley},
                groups[fit.labels],
                self._weight(fit),
                partial(mixture_labeller, self._embedding, fit.components, groups),
            )
            for valley in valleys
            for groups in [merged(fit, touching, valley)]
        ]
