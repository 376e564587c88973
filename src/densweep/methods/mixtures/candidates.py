"""The groupings that mixtures suggest: each fit, with its components merged more or less."""

from functools import partial

import numpy as np

from densweep.methods.mixtures.em import SHAPES, UNCORRELATED, Fit
from densweep.methods.mixtures.search import climbed
from densweep.methods.mixtures.valleys import contacts, merged
from densweep.methods.voting.ballot import Candidate
from densweep.methods.voting.embedding import Embedding
from densweep.methods.voting.labeller import mixture_labeller

VALLEYS = (1, 2, 3)  # least depths, in standard errors; at 0 nothing merges
CLEAR_VALLEY = 3
_CHANCE_VALLEY = 2.5  # a fit puts the edges of its tiles in chance gaps, which reach about this
# No model is quite true, so a lead in BIC counts for each value of the table, and does not grow
# with its rows (Miller and Dunson, 2019). This lead makes a fit e times as plausible.
TOLERANCE = 0.06
_LEAST_WEIGHT = 0.02  # of a fit whose components are worth merging
_MOST_MERGED = 24
_PURE = 0.75  # of a component's rows lie in one group, unless it lies across a gap


class MixtureCandidates:
    def __init__(self, embedding: Embedding) -> None:
        self._embedding = embedding
        self._search = climbed(embedding)
        fits = list(self._search.fits.values())
        self._best = max(fits, key=lambda fit: fit.bic)
        self._bar = max((fit.bic for fit in fits if fit.count > 1), default=self._best.bic)
        self._weights = {fit: self._plausibility(fit) * self._razor(fit) for fit in fits}
        self._merged = [
            candidate
            for fit in sorted(fits, key=lambda fit: -self._weights[fit])[:_MOST_MERGED]
            if self._weights[fit] >= _LEAST_WEIGHT
            for candidate in self._groupings(fit, VALLEYS, self._weights[fit])
        ]

    def plausible(self, k: int | None = None) -> list[Candidate]:
        """Also those with k components, however weak. Being asked for, they escape the razor."""
        search = self._search.copy()  # so that one k leaves no trace in the fits for another
        if k is not None and k <= len(search.points):
            for shape in [each for each in SHAPES if (each, k) not in search.fits]:
                search.fit(shape, k)
        unmerged = []
        for (_, count), fit in search.fits.items():
            weight = self._plausibility(fit) if count == k else self._weights[fit]
            unmerged += self._groupings(fit, (0,), weight)
        return unmerged + self._merged

    def favor_groups(self) -> bool:
        """Whether several components beat one, among the shapes that allow for correlation."""
        fits = (fit for fit in self._search.fits.values() if fit.shape not in UNCORRELATED)
        return max(fits, key=lambda fit: fit.bic).count > 1

    def tiled_share(self, groups: np.ndarray) -> float:
        """Of the best fit's rows, those in components that are no groups of their own.

        Such a component runs into another with no valley, or lies across the given groups.
        """
        labels = self._best.labels
        shared = np.zeros((self._best.count, groups.max() + 1))
        np.add.at(shared, (labels, groups[: len(labels)]), 1)
        is_tile = shared.max(axis=1) < _PURE * shared.sum(axis=1)
        for contact in contacts(self._best, self._search.unrounded):
            is_tile[[contact.first, contact.second]] |= contact.depth() < _CHANCE_VALLEY
        return float(self._best.components.weights @ is_tile)

    def _razor(self, fit: Fit) -> float:
        """Occam's, against a fit that a smaller one beats. In many coordinates BIC is too harsh."""
        alike = (each for each in self._search.fits.values() if each.shape == fit.shape)
        best = max((each.bic for each in alike if 1 < each.count <= fit.count), default=fit.bic)
        return float(np.exp(max((fit.bic - best) / (2 * self._search.points.shape[1] ** 2), -200)))

    def _plausibility(self, fit: Fit) -> float:
        lead = (fit.bic - self._bar) / self._search.points.size
        return float(np.exp(np.clip(lead / TOLERANCE, -200, 200)))

    def _groupings(self, fit: Fit, valleys: tuple[int, ...], weight: float) -> list[Candidate]:
        touching = contacts(fit, self._search.unrounded) if any(valleys) else []
        return [
            Candidate(
                "ellipsoids",
                {"shape": fit.shape, "components": fit.count, "valley": valley},
                groups[fit.labels],
                weight,
                partial(mixture_labeller, self._embedding, fit.components, groups),
            )
            for valley in valleys
            for groups in [merged(fit, touching, valley)]
        ]
