"""A bounded sample of a table under any metric, as points with a few coordinates."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from densweep.engine.coding import Coding
from densweep.engine.distances.axes import principal_axes
from densweep.engine.metrics import MINKOWSKI_FAMILY
from densweep.engine.pairs import space_of
from densweep.engine.sampling import SEED, some_rows
from densweep.methods.shared.checks import require_moderate, require_perceptible
from densweep.methods.shared.engine_calls import distances_to
from densweep.methods.shared.method import Data
from densweep.methods.voting.projection import FARTHEST, MOST_AXES, Projection, Taming

MOST_ROWS = 10_000
_MOST_VALUES = 2_000_000
_FEWEST_ROWS = 1000  # of a long table, however wide
_LANDMARKS = 400
_FEW_PILES = 24
_BLUR = 0.1  # of the squared distance between neighbours
_HAVE_COLUMNS = (*MINKOWSKI_FAMILY, "cosine", "geographic", "haversine")
_DISCRETE = ("matching", "jaccard")


@dataclass(frozen=True, eq=False)
class Embedding:
    """Its rows are shuffled, so the first ones are a smaller sample."""

    data: Data
    rows: np.ndarray  # where the points are in `data`
    first_copy: np.ndarray  # for each point, the first that equals it
    points: np.ndarray
    unrounded: np.ndarray  # the points, each moved at random within its step of rounding
    blur: np.ndarray  # the covariance of what rounding and sparseness leave unknown of a point
    projection: Projection | None  # None if the metric has no columns to project
    taming: Taming | None

    def first(self, count: int) -> "Embedding":
        names = "rows", "first_copy", "points", "unrounded"
        return replace(self, **{name: getattr(self, name)[:count] for name in names})


def embed(data: Data, tame: bool = False) -> Embedding:
    """Rounding and repeated rows both make peaks of density that are not clusters.

    So rounded values are spread over their step, and repeats that rounding does not explain go.
    """
    rng = np.random.default_rng(SEED)
    rows = _shuffled_sample(data, rng)
    has_columns = data.metric in _HAVE_COLUMNS
    if has_columns:
        table = columns_of(data.table[rows], data.coding)
    else:
        table = (_mixed_columns if data.metric == "gower" else _scaling)(data.take(rows))
    require_moderate(np.abs(table).max(), "values")
    require_perceptible(table)
    taming = Taming.fit(table) if tame and data.metric in MINKOWSKI_FAMILY else None
    table = taming.apply(table) if taming else table
    projection = Projection.fit(table)
    points = projection.apply(table)
    _, distinct, kind = np.unique(table, axis=0, return_index=True, return_inverse=True)
    spacing = _spacing(points[distinct])
    if data.metric in _DISCRETE:
        steps = np.eye(points.shape[1]) * spacing
    else:
        steps = np.array([_step(column) for column in table.T])[:, None] * projection.axes
    steps, first_copy = np.clip(steps, -FARTHEST, FARTHEST), distinct[kind]
    if len(distinct) > _FEW_PILES and spacing > 1.5 * np.linalg.norm(steps):
        kept = np.sort(distinct)
        rows, points, first_copy = rows[kept], points[kept], np.arange(len(kept))
    width = points.shape[1]
    return Embedding(
        data,
        rows,
        first_copy,
        points,
        unrounded=points + rng.uniform(-0.5, 0.5, (len(points), len(steps))) @ steps,
        blur=steps.T @ steps / 12 + np.eye(width) * (_BLUR * spacing**2 / width + 1e-7),
        projection=projection if has_columns else None,
        taming=taming,
    )


def columns_of(table: np.ndarray, coding: Coding) -> np.ndarray:
    """As they are, or as unit vectors for directions and for places on the globe."""
    return coding.points(table).coordinates


def _shuffled_sample(data: Data, rng: np.random.Generator) -> np.ndarray:
    """Sorted before the shuffle, so that the order of the table's rows does not matter."""
    rows = some_rows(data.rows, int(np.clip(_MOST_VALUES // data.width, _FEWEST_ROWS, MOST_ROWS)))
    if data.metric != "precomputed":
        rows = rows[np.lexsort(data.table[rows].T)]
    return rng.permutation(rows)


def _spacing(distinct: np.ndarray) -> float:
    """The usual distance from a point to its nearest."""
    asked = distinct[some_rows(len(distinct), _LANDMARKS)]
    return float(np.median(KDTree(distinct).query(asked, [min(2, len(distinct))])[0]))


def _step(column: np.ndarray) -> float:
    """The usual gap between a column's values. That of a rare flag would drown the others."""
    gaps = np.diff(np.unique(column))
    return min(np.quantile(gaps, 0.5, method="lower"), 2 * column.std()) if len(gaps) else 0.0


def _mixed_columns(data: Data) -> np.ndarray:
    """Numbers over their range, and a flag for each common category. A gap takes the mean."""
    columns = []
    for at, column in enumerate(data.table.T):
        is_known = ~np.isnan(column)
        if at in data.coding.levels:
            levels, counts = np.unique(column[is_known], return_counts=True)
            common = levels[np.argsort(-counts, kind="stable")[:MOST_AXES]]
            part = np.equal.outer(column, common) / 2
        else:
            part = column[:, None] / data.coding.spans[at]
        part[~is_known] = part[is_known].mean(axis=0) if is_known.any() else 0.0
        columns.append(part)
    return np.hstack(columns)


def _scaling(data: Data) -> np.ndarray:
    """Points whose straight distances imitate the metric's: classical scaling, by landmarks."""
    landmarks = np.arange(min(data.rows, _LANDMARKS))
    distances = distances_to(space_of(data.source), landmarks)
    distances /= distances.max() or 1.0
    # A share of mismatches is a squared straight distance already.
    squares = distances if data.metric in _DISCRETE else distances**2
    products = (squares[:, landmarks].mean(axis=1, keepdims=True) - squares) / 2
    products -= products.mean(axis=0)
    variances, axes = principal_axes(products[:, landmarks])
    kept = np.flatnonzero(variances[:MOST_AXES] > 1e-6 * variances[0])
    if not len(kept):
        return np.zeros((data.rows, 1))
    return (products.T @ axes[:, kept] / np.sqrt(variances[kept])).round(9)  # so copies are equal
