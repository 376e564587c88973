"""The groupings that mixtures suggest: each fit, with its components merged more or less."""

from functools import partial

import numpy as np

from densweep.methods.mixtures.em import SHAPES, UNCORRELATED, Fit
from densweep.methods.mixtures.search import MixtureSearch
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
_GAIN_BY_CHANCE = 1.5  # in log likelihood, for each further parameter
_PURE = 0.75  # of a component's rows lie in one group, unless it lies across a gap


class MixtureCandidates:
    def __init__(self, embedding: Embedding) -> None:
        self._embedding = embedding
        self._search = MixtureSearch(embedding)
        self._search.climb()
        fits = list(self._search.fits.values())
        self._best = max(fits, key=lambda fit: fit.bic)
        self._bar = max((fit.bic for fit in fits if fit.count > 1), default=self._best.bic)
        self._merged: list[Candidate] = []
        for fit in sorted(fits, key=lambda fit: -fit.bic)[:_MOST_MERGED]:
            if self._weight(fit) >= _LEAST_WEIGHT:
                self._merged += self._groupings(fit, VALLEYS)

    def plausible(self, k: int | None = None) -> list[Candidate]:
        """Also those with k components, however weak."""
        search = self._search.copy()  # so that one k leaves no trace in the fits for another
        if k is not None and k <= len(search.points):
            for shape in [each for each in SHAPES if (each, k) not in search.fits]:
                search.fit(shape, k)
        fits = [fit for fit in search.fits.values() if fit.count == k or self._earns_its_count(fit)]
        return [each for fit in fits for each in self._groupings(fit, (0,))] + self._merged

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

    def _earns_its_count(self, fit: Fit) -> bool:
        """Occam's razor: if a smaller fit does as well, this one votes only once it is merged."""
        return all(
            fit.log_likelihood - other.log_likelihood
            > _GAIN_BY_CHANCE * (fit.free_parameters - other.free_parameters)
            for other in self._search.fits.values()
            if other.shape == fit.shape and 1 < other.count < fit.count
        )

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
