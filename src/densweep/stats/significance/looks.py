"""The search for a valley, which the data and every table drawn from the null go through."""

from typing import NamedTuple, get_args

import numpy as np

from densweep.density.scales import Scale, find_scales
from densweep.density.views import Kind, View, leading_axes, views_of
from densweep.engine.metrics import euclidean
from densweep.stats.significance.nulls import Parts
from densweep.stats.significance.preparation import Prepared

# Every look has a place of its own among a table's scores: one for each kind of view of the
# measurements, the same again with the coarse columns, two for categories and one for all rows.
_KINDS = [kind for kind in get_args(Kind) if kind != "categories"]
_CATEGORIES = 2 * len(_KINDS)
WHOLE_TABLE = _CATEGORIES + 2
PLACES = WHOLE_TABLE + 1
CODED = slice(len(_KINDS), WHOLE_TABLE)

_RIM_ROWS = 2000
_PLANE_MIN_PTS = (6, 12, 24, 48, 256)
_SPREADS_IN_A_STEP = 3  # as in Gower's distance, a number's range is about one change of category
# One flag's step is no valley, so it is blurred. More rows resolve finer steps and need more blur.
_BLUR, _BLUR_ROWS = 0.22, 300


class Look(NamedTuple):
    place: int
    view: View
    scales: list[Scale]

    @property
    def score(self) -> float:
        """The clearest valley, like a z-score in units of the chance level."""
        return max(scale.strength for scale in self.scales) ** 0.5


def at_measurements(numbers: np.ndarray, data: Prepared) -> list[Look]:
    """Looks at the columns whose valleys need no null to judge them, so any number of rows do."""
    is_fine = ~data.is_coarse
    columns = data.columns[is_fine] if len(data.columns) else data.columns
    return _at_numbers(numbers[:, is_fine], columns, 0) if is_fine.any() else []


def at_codes(
    parts: Parts, data: Prepared, are_baskets: bool, rng: np.random.Generator
) -> list[Look]:
    """Looks that take in codes, piles and categories, which leave valleys even in one lump.

    Those deepen with the rows, so the data and the null must have equally many.
    """
    numbers, flags = parts
    looks = _at_numbers(numbers, data.columns, len(_KINDS)) if data.is_coarse.any() else []
    if flags.shape[1]:
        sizes = np.maximum(flags.sum(axis=1, keepdims=True), 1) if are_baskets else 1
        table = np.hstack(
            [numbers / (_SPREADS_IN_A_STEP * numbers.std(axis=0)), flags / np.sqrt(sizes)]
        )
        axes = leading_axes(table, 6, always=True)
        blur = _BLUR * (len(axes) / _BLUR_ROWS) ** 0.25 / np.sqrt(np.mean(sizes))
        axes += rng.normal(0, blur, axes.shape)
        looks += [
            _look(_CATEGORIES + at, View("categories"), points)
            for at, points in enumerate([axes, axes[:, :2]])
        ]
    return looks


def scores_of(looks: list[Look]) -> np.ndarray:
    scores = np.zeros(PLACES)
    for look in looks:
        scores[look.place] = look.score
    return scores


def _at_numbers(numbers: np.ndarray, columns: np.ndarray, first_place: int) -> list[Look]:
    return [
        _look(first_place + _KINDS.index(view.kind), view, points, numbers.shape[1] > 2)
        for view, points in views_of(numbers, columns).items()
    ]


def _look(place: int, view: View, points: np.ndarray, is_projected: bool = False) -> Look:
    if view.kind in ("distances", "scaled"):
        return Look(place, view, find_scales(euclidean(points)))
    # A projection piles up the rim of a hollow shape. Many rows show that ring, which chance cuts.
    breadth = 1.0 if is_projected and len(points) > _RIM_ROWS else None
    return Look(place, view, find_scales(euclidean(points), 1, _PLANE_MIN_PTS, breadth))
