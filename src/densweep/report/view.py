"""Two axes on which to draw a table's rows, whatever its width and metric."""

from typing import NamedTuple

import numpy as np

from densweep.engine.coding import Coding
from densweep.engine.distances.axes import principal_axes
from densweep.engine.metrics import WHITENED
from densweep.engine.sampling import SEED, some_rows
from densweep.methods.communities.landmarks import Landmarks
from densweep.methods.shared.method import Data
from densweep.methods.shared.width import is_wide
from densweep.report.neighbor_map import MOST_ROWS, neighbor_map
from densweep.tables.preparation import SavedPreparation

_FEWEST_ROWS, _MOST_ROWS, _MOST_VALUES = 1000, 20_000, 4_000_000
_MOST_COLUMNS, _MOST_LEVELS = 1000, 50
_FEWEST_MAPPED = 100  # among fewer rows, nearly all are neighbours
_ROUNDING = 1e-14  # an axis with less of the variance would only magnify rounding errors


class View(NamedTuple):
    rows: np.ndarray  # the rows shown: all, or a seeded sample
    points: list[np.ndarray]  # for each variant
    x_label: str
    y_label: str  # empty if there is one column, and the rows are only spread out
    aspect: float | str = "auto"  # on a map, the length of a degree north over that of one east
    is_map: bool = False  # across the date line, its longitudes run on beyond 180
    caveat: str = ""  # what a reader might wrongly take from it


def view_of(
    tables: list[np.ndarray],
    coding: Coding,
    preparation: SavedPreparation,
    among: np.ndarray | None = None,
    landmarks: np.ndarray | None = None,
) -> View:
    """The axes come from the first table, so that the others can be compared with it.

    A neighbour map has no axes to share, so there each table gets its own.
    The rows are drawn from `among`. `landmarks` are coded like rows, and become the last points.
    """
    metric = coding.metric.name
    among = np.arange(len(tables[0])) if among is None else among
    if is_wide(tables[0], coding) and len(among) >= _FEWEST_MAPPED:
        return _by_neighbors(among[some_rows(len(among), MOST_ROWS)], tables, coding, landmarks)
    rows = among[some_rows(len(among), _most_rows(tables[0], coding))]
    if metric == "precomputed":
        return _by_scaling(rows, tables[0][np.ix_(rows, rows)])
    samples = [table[rows] for table in tables] + ([] if landmarks is None else [landmarks])
    if metric in ("geographic", "haversine"):
        return _map(rows, samples if metric == "geographic" else list(map(np.degrees, samples)))
    names = column_labels(preparation)
    if len(names) > 2 or set(preparation["kinds"]) != {"number"} or metric == "gower":
        return _principal_components(rows, [_as_amounts(sample, coding) for sample in samples])
    samples = [unscaled(sample, preparation) for sample in samples]
    if len(names) == 2:
        return View(rows, samples, names[0], names[1])
    rng = np.random.default_rng(SEED)
    spread_out = [np.column_stack([each, rng.random(len(each))]) for each in samples]
    return View(rows, spread_out, names[0], "")


def column_labels(preparation: SavedPreparation) -> list[str]:
    """What the columns hold once `unscaled`."""
    names = preparation["columns"]
    return [f"log(1 + {name})" for name in names] if preparation["transform"] == "log1p" else names


def unscaled(values: np.ndarray, preparation: SavedPreparation) -> np.ndarray:
    is_scaled = preparation["center"]
    return values * preparation["spread"] + preparation["center"] if is_scaled else values


def _most_rows(table: np.ndarray, coding: Coding) -> int:
    """Fewer where rows are wide, as baskets and categories are once spelled out."""
    if coding.metric.name == "precomputed":
        return _FEWEST_ROWS
    width = table.shape[1] + sum(min(len(each), _MOST_LEVELS) for each in coding.levels.values())
    return int(np.clip(_MOST_VALUES // width, _FEWEST_ROWS, _MOST_ROWS))


def _map(rows: np.ndarray, degrees: list[np.ndarray]) -> View:
    latitude, longitude = degrees[0].T
    # Cut the globe on whichever side leaves the places closer together.
    west = min(-180, 0, key=lambda west: np.ptp((longitude - west) % 360))
    points = [np.column_stack([(each[:, 1] - west) % 360 + west, each[:, 0]]) for each in degrees]
    stretch = 1 / max(np.cos(np.radians(np.median(latitude))), 0.1)
    return View(rows, points, "longitude (degrees)", "latitude (degrees)", stretch, is_map=True)


def _by_neighbors(
    rows: np.ndarray, tables: list[np.ndarray], coding: Coding, landmarks: np.ndarray | None
) -> View:
    """On the first table's map, shuffled rows would seem to have its clusters."""
    points = [neighbor_map(Data(table[rows], coding, (), threads=1)).points for table in tables]
    caveat = "Each row is drawn near its neighbours. Long distances and areas mean little."
    if len(tables) > 1:
        caveat += " Each panel is a map of its own."
    if landmarks is not None:  # each is drawn on its nearest row
        drawn = Landmarks(tables[0][rows])
        nearest = drawn.distances(landmarks, coding).argmin(axis=1) if len(landmarks) else []
        points.append(points[0][nearest])
    return View(
        rows, points, "neighbour map 1 (no unit)", "neighbour map 2 (no unit)", caveat=caveat
    )


def _as_amounts(sample: np.ndarray, coding: Coding) -> np.ndarray:
    """Columns whose straight-line distances resemble the metric's."""
    if coding.metric.name in WHITENED:
        return coding.points(sample).values
    if coding.metric.name == "correlation":
        sample = sample - sample.mean(axis=1, keepdims=True)
    if coding.metric.name in ("cosine", "correlation"):
        return sample / np.maximum(np.linalg.norm(sample, axis=1, keepdims=True), 1e-300)
    if coding.metric.name not in ("matching", "gower"):
        return sample
    return np.hstack(
        [
            column[:, None] == np.arange(min(len(coding.levels[at]), _MOST_LEVELS))
            if at in coding.levels
            else column[:, None] / coding.spans[at]
            for at, column in enumerate(sample.T)
        ]
    )


def _principal_components(rows: np.ndarray, samples: list[np.ndarray]) -> View:
    widest = np.argsort(-np.nan_to_num(samples[0]).var(axis=0), kind="stable")[:_MOST_COLUMNS]
    samples = [sample[:, widest].astype(np.float64) for sample in samples]
    center = np.nansum(samples[0], axis=0) / np.maximum(np.isfinite(samples[0]).sum(axis=0), 1)
    centered = [np.nan_to_num(sample - center) for sample in samples]
    shares, axes = _leading(centered[0].T @ centered[0])
    labels = [
        f"principal component {at} ({share:.0%} of the variance)"
        for at, share in enumerate(shares, 1)
    ]
    return View(rows, [sample @ axes for sample in centered], labels[0], labels[1])


def _by_scaling(rows: np.ndarray, distances: np.ndarray) -> View:
    """Classical multidimensional scaling."""
    products = -(distances**2) / 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    shares, axes = _leading(products)
    points = axes * np.sqrt(shares * np.trace(products))
    return View(rows, [points], "principal coordinate 1", "principal coordinate 2")


def _leading(symmetric: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two widest axes' shares of the variance, and those axes."""
    size = len(symmetric)
    variances, axes = principal_axes(np.pad(symmetric, (0, int(size == 1))))
    shares = variances[:2] / (np.trace(symmetric) or 1)
    return shares, axes[:size, :2] * (shares > _ROUNDING)
