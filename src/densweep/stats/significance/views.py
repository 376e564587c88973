"""Ways to look at a table. Clusters that many columns blur can be plain in two."""

import numpy as np

from densweep.engine.distances.axes import principal_axes
from densweep.stats.significance.nulls import Parts
from densweep.stats.significance.valleys import View

_WHOLE_AXES = 12  # beyond this, neighbours say little about density and are slow to find
_PROJECTED_ROWS = 1000  # more would cost time and show little more
_FEW_ROWS = 300
_SPREADS_IN_A_STEP = 3  # as in Gower's distance, a number's range is about one change of category
# One flag's step is no valley, so it is blurred. More rows resolve finer steps and need more blur.
_BLUR, _BLUR_ROWS = 0.22, 300


def views(parts: Parts, are_baskets: bool, rng: np.random.Generator) -> list[View]:
    """Data and null draws choose their views by the same rules."""
    numbers, flags = parts
    found = []
    if numbers.shape[1]:
        found.append(View(leading_axes(numbers, _WHOLE_AXES), is_projection=False))
    if numbers.shape[1] > 2:
        scaled = (numbers - numbers.mean(axis=0)) / numbers.std(axis=0)
        found += [
            View(flat[:_PROJECTED_ROWS])
            for flat in (leading_axes(scaled, 2), _most_split_pair(scaled))
        ]
    # A broad, shallow valley shows best where few rows make each neighbourhood wide.
    if len(numbers) >= 2 * _FEW_ROWS:
        found += [view._replace(values=view.values[:_FEW_ROWS]) for view in found[::2]]
    if flags.shape[1]:
        sizes = np.maximum(flags.sum(axis=1, keepdims=True), 1) if are_baskets else 1
        table = np.hstack(
            [numbers / (_SPREADS_IN_A_STEP * numbers.std(axis=0)), flags / np.sqrt(sizes)]
        )
        axes = leading_axes(table, 6, always=True)
        blur = _BLUR * (len(axes) / _BLUR_ROWS) ** 0.25 / np.sqrt(np.mean(sizes))
        axes += rng.normal(0, blur, axes.shape)
        found += [View(axes), View(axes[:, :2])]
    return found


def leading_axes(table: np.ndarray, most: int, always: bool = False) -> np.ndarray:
    """The rows on their first principal axes. A narrow table is left as it is, unless `always`."""
    if table.shape[1] <= most and not always:
        return table
    centred = table - table.mean(axis=0)
    if table.shape[1] > len(table):
        variances, rows = principal_axes(centred @ centred.T)
        return (rows * np.sqrt(variances))[:, :most].copy()
    return centred @ principal_axes(centred.T @ centred)[1][:, :most]


def _most_split_pair(scaled: np.ndarray) -> np.ndarray:
    """The two columns in which one cut explains the largest share of the variance."""
    rows = len(scaled)
    below = np.arange(1, rows)[:, None]
    explained = np.cumsum(np.sort(scaled, axis=0), axis=0)[:-1] ** 2 / (below * (rows - below))
    edge = rows // 20  # cutting off a few outliers is no split
    return scaled[:, np.argsort(explained[edge : rows - 1 - edge].max(axis=0))[-2:]]
