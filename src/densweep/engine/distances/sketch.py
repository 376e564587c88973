"""A float32 sketch of a wide table, from which most pairs are ruled out after a few columns.

Boxes prune little in hundreds of columns. So rows are rotated onto their principal axes: the tree
is built on the first few, and `screen` adds up the rest only until a pair is known to be too far.
The sketch only filters. Every pair that passes is decided by its exact distance.
"""

import numpy as np

from densweep.engine.distances import formulas
from densweep.engine.distances.axes import principal_axes
from densweep.engine.metrics import Points
from densweep.engine.workers import Workers

_LEAST_COLUMNS = 24
_LEAST_WORK = 2e8  # rows x rows x columns; below it, sketching takes longer than it saves
_TREE_COLUMNS = 16  # enough for the tree to pack its leaves, which the neighbour search relies on
_MOST_ROTATED = 1024
_SAMPLE = 2048


def with_sketch(points: Points, workers: Workers) -> Points:
    """The points with a sketch, if one would help."""
    table, measure = points.coordinates, points.measure
    rows, width = table.shape
    if measure.norm != formulas.SQUARES or width < _LEAST_COLUMNS or rows**2 * width < _LEAST_WORK:
        return points
    sample = table[:: 1 + rows // _SAMPLE]
    center = np.median(sample[::8], axis=0)
    with np.errstate(over="ignore"):
        reach = 4 * float(np.quantile(_lengths(sample - center), 0.99, method="lower"))
    if not 1e-100 < reach < 1e100:
        return points

    from threadpoolctl import threadpool_limits

    sketch, leading = np.empty((rows, width), np.float32), np.empty((rows, _TREE_COLUMNS))

    def rotate(start: int) -> None:
        inside = _into_ball(table[start : start + 512], center, reach)
        rotated = inside @ axes if axes.ndim == 2 else inside[:, axes]
        sketch[start : start + 512] = rotated
        leading[start : start + 512] = rotated[:, :_TREE_COLUMNS]

    with threadpool_limits(1, "blas"):
        axes = _rotation(_into_ball(sample, center, reach))
        workers.map("Sketching", rotate, range(0, rows, 512))

    # Rounding moves each row of the unit ball by under e = 2^-23, and for any t in (0, 1),
    # (a - 2e)^2 >= a^2 (1 - t) - 4e^2 / t. Summing in float32 adds a relative error.
    t = 1e-4
    factor, slack = reach**2 * (1 - t) * (1 - 2.0**-23) ** (width + 4), reach**2 * 2.0**-44 / t
    if measure.formula == formulas.MINKOWSKI:
        factor, slack = factor**0.5, slack**0.5
    measure = measure._replace(
        coordinates=_TREE_COLUMNS,
        sketched=width,
        factor=measure.factor * factor,
        slack=measure.slack + measure.factor * slack,
    )
    return points._replace(measure=measure, coordinates=leading, sketch=sketch)


def _lengths(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))


def _into_ball(rows: np.ndarray, center: np.ndarray, reach: float) -> np.ndarray:
    """Scale to the unit ball and pull outliers onto it, which moves no two rows apart."""
    centered = np.clip(rows - center, -reach, reach)
    centered /= np.maximum(_lengths(centered), reach)[:, None]
    return centered


def _rotation(sample: np.ndarray) -> np.ndarray:
    """A rotation, widest axis first; or, where that is too costly, an order of the columns."""
    if sample.shape[1] > _MOST_ROTATED:
        return np.argsort(-sample.var(axis=0), kind="stable")
    return principal_axes(sample.T @ sample)[1]
