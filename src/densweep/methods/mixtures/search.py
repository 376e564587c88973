"""Fit mixtures of each shape, with ever more components, until more no longer pay."""

import copy
import threading
from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward

from densweep.engine.distances.axes import principal_axes
from densweep.methods.mixtures.em import SHAPES, Fit, Powers, fit_mixture
from densweep.methods.voting.embedding import Embedding

# A fit costs more in more coordinates, so there it gets fewer rows and components.
_WIDTHS, _MOST_ROWS, _MOST_COMPONENTS = (3, 10), (4000, 2000), (125, 42)
_ROWS_FOR_A_COMPONENT = 8
_FEW = 6
_SHARED = ("spherical", "tied", "proportional")  # the shapes that suit many small groups
_FAR_BEHIND = 0.25  # in BIC, for each value of the table; such a fit has next to no vote
_PATIENCE = 3  # counts in a row that may fail to improve the BIC
_TRIAL_ROUNDS, _ROUNDS = 4, 30

_CLIMBING = threading.Lock()
_last_climb: dict[bytes, "MixtureSearch"] = {}


class MixtureSearch:
    """`fits` holds the likeliest fit that was found for each shape and number of components."""

    def __init__(self, embedding: Embedding) -> None:
        embedding = embedding.first(int(np.interp(len(embedding.blur), _WIDTHS, _MOST_ROWS)))
        self.points, self.unrounded = embedding.points, embedding.unrounded
        self._blur = embedding.blur
        self._powers = Powers(self.points, self._blur)
        # A factor common to all columns, such as size, hides the groups until they are whitened.
        views = self.points, _whitened(self.points, self._blur)
        self._trees = [ward(view) for view in views if len(view) > 1]
        self.fits: dict[tuple[str, int], Fit] = {}

    def copy(self) -> "MixtureSearch":
        other = copy.copy(self)
        other.fits = dict(self.fits)
        return other

    def climb(self) -> None:
        rows, width = self.points.shape
        filled = min(max(rows // _ROWS_FOR_A_COMPONENT, 3), rows)
        most = min(np.interp(width, _WIDTHS, _MOST_COMPONENTS), filled)
        best, failures, count = dict.fromkeys(SHAPES, -np.inf), dict.fromkeys(SHAPES, 0), 1
        while count <= most:
            for shape in [each for each in SHAPES if failures[each] < _PATIENCE]:
                bic = self.fit(shape, count).bic
                is_hopeless = (
                    count >= _FEW and max(best.values()) - bic > _FAR_BEHIND * rows * width
                )
                failures[shape] = failures[shape] + 1 if is_hopeless or bic <= best[shape] else 0
                best[shape] = max(best[shape], bic)
            count += max(count // 4, 1)
        # Many groups side by side look like an even mass until nearly each has a component.
        if most > _FEW:
            count = self._clearest_cut(int(most))
            for shape in [each for each in _SHARED if (each, count) not in self.fits]:
                self.fit(shape, count)

    def fit(self, shape: str, count: int) -> Fit:
        starts = self._starts(shape, count)
        trials = (fit_mixture(self._powers, shape, start, _TRIAL_ROUNDS) for start in starts)
        start = max(trials, key=lambda trial: trial.log_likelihood).shares
        self.fits[shape, count] = fit_mixture(self._powers, shape, start, _ROUNDS)
        return self.fits[shape, count]

    def refit(self, shape: str, count: int, labels: np.ndarray) -> Fit:
        """Without a climb: a grouping found before competes with fresh starts."""
        known = self.refine(shape, labels)
        self.fits[shape, known.count] = known
        return self.fit(shape, count)

    def refine(self, shape: str, labels: np.ndarray) -> Fit:
        """A fit that starts with a component for each label."""
        start = _as_shares(labels[: len(self.points)])
        return fit_mixture(self._powers, shape, start, 2 * _TRIAL_ROUNDS)

    def _clearest_cut(self, most: int) -> int:
        """Where Ward's heights drop most, given that chance drops shrink as 1 / count."""
        counts, heights = np.arange(_FEW, most + 1), np.log(self._trees[0][::-1, 2] + 1e-9)
        return int(counts[((heights[counts - 2] - heights[counts - 1]) * counts).argmax()])

    def _starts(self, shape: str, count: int) -> Iterator[np.ndarray]:
        """The best fit of another shape, Ward's clusters, and a smaller fit once split."""
        if count == 1:
            yield np.ones((1, len(self.points)))
            return
        others = [fit for (_, asked), fit in self.fits.items() if asked == count]
        if others:
            yield max(others, key=lambda fit: fit.bic).shares
        for tree in self._trees[: 2 if shape == "tied" else 1]:
            yield _as_shares(fcluster(tree, count, "maxclust"))
        smaller = [fit for fit in self.fits.values() if fit.shape == shape and fit.count < count]
        if smaller:
            yield self._split(max(smaller, key=lambda fit: fit.count), count)

    def _split(self, fit: Fit, count: int) -> np.ndarray:
        """Halve the components that look most like two."""
        labels = fit.labels
        members = [np.flatnonzero(labels == each) for each in np.unique(labels)]
        halvings = [_halving(self.points[rows], self._blur) for rows in members]
        for at in np.argsort([-gain for gain, _ in halvings])[: count - len(members)]:
            labels[members[at][halvings[at][1]]] = fit.count + at
        return _as_shares(labels)


def climbed(embedding: Embedding) -> MixtureSearch:
    """A study's answer and its comparison ask for the same search, so the last one is kept."""
    parts = embedding.points, embedding.unrounded, embedding.blur
    content = b"".join(part.tobytes() for part in parts)
    with _CLIMBING:
        if content not in _last_climb:
            search = MixtureSearch(embedding)
            search.climb()
            _last_climb.clear()
            _last_climb[content] = search
        return _last_climb[content]


def _halving(points: np.ndarray, blur: np.ndarray) -> tuple[float, np.ndarray]:
    """Across the longest axis or the one of least kurtosis: the gain, and one half."""
    centered, white = points - points.mean(axis=0), _whitened(points, blur)
    longest = principal_axes(centered.T @ centered)[1][:, 0]
    flattest = principal_axes((white.T * (white**2).sum(axis=1)) @ white)[1][:, -1]
    lines = np.array([centered @ longest, white @ flattest])
    # The share of the variance that lies between the halves is 2 / pi for a Gaussian.
    between = np.abs(lines).mean(axis=1) ** 2 / ((lines**2).mean(axis=1) + 1e-300)
    return np.sqrt(len(points)) * (between.max() - 0.5), lines[between.argmax()] > 0


def _whitened(points: np.ndarray, blur: np.ndarray) -> np.ndarray:
    centered = points - points.mean(axis=0)
    variances, axes = principal_axes(centered.T @ centered / len(points) + blur)
    return centered @ axes / np.sqrt(variances)


def _as_shares(labels: np.ndarray) -> np.ndarray:
    return np.equal.outer(np.unique(labels), labels).astype(np.float32)
