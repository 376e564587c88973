"""From a coded table in any metric to Euclidean columns whose density means the same."""

from typing import NamedTuple

import numpy as np

from densweep.density import ties
from densweep.density.views import leading_axes
from densweep.engine.coding import Coding
from densweep.engine.metrics import SPHERICAL
from densweep.stats.significance.nulls import Parts

_MOST_NUMBERS, _MOST_FLAGS, _MOST_LEVELS = 100, 200, 20  # fitting the null is cubic in columns


class Prepared(NamedTuple):
    parts: Parts
    recorded: np.ndarray  # the numbers before their ties were spread
    choices: list[slice]  # the flags of each category
    columns: np.ndarray  # each number's place in the table; empty if they are not its own
    is_coarse: np.ndarray  # for each number, whether it is a code or has a pile


def prepare(table: np.ndarray, coding: Coding, rng: np.random.Generator) -> Prepared:
    """The rows come in random order. Constant columns are left out, so none may remain."""
    name = coding.metric.name
    table = rng.permutation(table).astype(np.float64)
    if name != "jaccard":
        table = ties.snapped(table)
        for at, column in enumerate(table.T):
            if at not in coding.levels:
                column[:] = ties.on_usual_grid(column)
    kept, has_hot_spots = ties.without_copies(table)
    table, columns = table[kept], np.arange(table.shape[1])
    if name == "jaccard":
        no_numbers = table[:, :0]
        parts = Parts(no_numbers, _common_items(table))
        return Prepared(parts, no_numbers, [], columns[:0], np.zeros(0, np.bool_))
    are_directions = name in ("cosine", "correlation", *SPHERICAL)
    if are_directions:
        table = coding.points(table if has_hot_spots else _unrounded(table, name, rng)).coordinates
        table = ties.snapped(_equal_area_map(table) if name in SPHERICAL else table)
        kept, has_hot_spots = ties.without_copies(table)  # different rows can point the same way
        table, columns = table[kept], np.arange(table.shape[1])
    table = _fill_missing(table / coding.spans if name == "gower" else table, rng)
    is_category = np.isin(columns, list(coding.levels))
    flags, choices = _level_flags(table[:, is_category])
    columns = columns[~is_category & (np.ptp(table, axis=0) > 0)]
    if len(columns) <= _MOST_NUMBERS and not has_hot_spots:
        columns = columns[~ties.is_derived(_centred(table[:, columns]))]
    recorded = _centred(table[:, columns])
    numbers, is_coarse = recorded.copy(), np.zeros(len(columns), np.bool_)
    for at, column in enumerate(() if has_hot_spots else recorded.T):
        numbers[:, at], is_coarse[at] = ties.spread_ties(column, rng), ties.is_coarse(column)
    if len(columns) > _MOST_NUMBERS:
        recorded = numbers = leading_axes(numbers, min(_MOST_NUMBERS, len(numbers) // 2))
        columns, is_coarse = columns[:0], np.full(numbers.shape[1], is_coarse.any())
    columns = columns[:0] if are_directions else columns
    return Prepared(Parts(numbers, flags), recorded, choices, columns, is_coarse)


def _centred(numbers: np.ndarray) -> np.ndarray:
    """All columns in one unit near 1, so that squares neither overflow nor lose digits."""
    numbers = numbers - np.median(numbers, axis=0)
    return numbers / np.abs(numbers).max(initial=np.finfo(float).tiny)


def _fill_missing(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Values drawn from the same column add no peak, as a mean would. They only blur."""
    table = table.copy()
    for column in table.T:
        is_missing = np.isnan(column)
        known = column[~is_missing]
        if 2 * len(known) >= len(column):
            column[is_missing] = rng.choice(known, is_missing.sum())
        else:
            column[:] = 0.0  # it would be more blur than data
    return table


def _common_items(present: np.ndarray) -> np.ndarray:
    variances = present.mean(axis=0) * (1 - present.mean(axis=0))
    common = np.argsort(-variances, kind="stable")[:_MOST_FLAGS]
    return present[:, common[variances[common] > 0]] > 0


def _level_flags(categories: np.ndarray) -> tuple[np.ndarray, list[slice]]:
    """A flag for each level. A category's rarest levels share one."""
    blocks, choices, used = [np.empty((len(categories), 0), np.bool_)], [], 0
    most = int(np.clip(_MOST_FLAGS // max(categories.shape[1], 1), 2, _MOST_LEVELS))
    for column in categories.T:
        _, level, counts = np.unique(column, return_inverse=True, return_counts=True)
        width = min(len(counts), most)
        if width > 1:
            place = np.argsort(np.argsort(-counts, kind="stable"))
            blocks.append(np.minimum(place, width - 1)[level, None] == np.arange(width))
            choices.append(slice(used, used := used + width))
    return np.hstack(blocks), choices


def _unrounded(table: np.ndarray, metric: str, rng: np.random.Generator) -> np.ndarray:
    moved = np.column_stack([ties.unround(column, rng) for column in table.T])
    if metric not in SPHERICAL:
        return moved
    pole = 90.0 if metric == "geographic" else np.pi / 2
    return np.column_stack([moved[:, 0].clip(-pole, pole), moved[:, 1] % (4 * pole)])


def _equal_area_map(directions: np.ndarray) -> np.ndarray:
    """Lambert's projection about the rows' centre: it keeps density and has no date line."""
    frame = np.linalg.svd(directions.mean(axis=0, keepdims=True))[2]
    height = directions @ frame[0]
    height *= np.copysign(1, height.sum())
    return directions @ frame[1:].T * np.sqrt(2 / np.maximum(1 + height, 1e-12))[:, None]
