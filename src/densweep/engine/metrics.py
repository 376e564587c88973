"""The metrics by name, and how each turns a numeric table into points that kernels can search."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from densweep.engine.distances import formulas
from densweep.engine.distances.formulas import Measure, Units
from densweep.errors import InputError

WIDE = 50  # from so many columns on, no single one means much
EARTH_RADIUS_KM = 6371.0088
MINKOWSKI_FAMILY = ("euclidean", "manhattan", "chebyshev", "minkowski")
WHITENED = ("seuclidean", "mahalanobis")
SPHERICAL = ("geographic", "haversine")
NAMES = (
    *MINKOWSKI_FAMILY,
    *("sqeuclidean", *WHITENED, "cosine", "correlation", *SPHERICAL),
    *("jaccard", "matching", "gower", "precomputed"),
)
PARAMETERS = {"seuclidean": ("V",), "mahalanobis": ("VI", "V")}
_ALIASES = {
    "l2": "euclidean",
    "l1": "manhattan",
    "cityblock": "manhattan",
    "hamming": "matching",
}
_NAMED_POWERS = {1.0: "manhattan", 2.0: "euclidean", math.inf: "chebyshev"}
_SKETCH_COLUMNS = 8


class Metric(NamedTuple):
    name: str = "euclidean"
    p: float = 2.0

    @staticmethod
    def named(name: object, p: object = None) -> "Metric":
        """Accepts scikit-learn's names too. Only `minkowski` reads `p`."""
        name = _ALIASES.get(name, name) if isinstance(name, str) else name
        if not isinstance(name, str) or name not in NAMES:
            raise InputError(f"unknown metric {name!r}; choose one of {', '.join(NAMES)}")
        if name != "minkowski":
            return Metric(name)
        p = 2.0 if p is None else p
        if not isinstance(p, Real) or not float(p) >= 1:
            raise InputError(f"the minkowski metric needs p of at least 1, not {p!r}")
        return Metric(_NAMED_POWERS.get(float(p), name), float(p))


def checked_parameters(metric: str, given: object, also: tuple[str, ...] = ()) -> Mapping[str, Any]:
    """A caller's `metric_params`, which may hold the metric's own `PARAMETERS` and `also` these."""
    given = {} if given is None else given
    if not isinstance(given, Mapping):
        raise InputError(f"metric_params must be a dictionary, not {given!r}")
    for name in given:
        if name not in (*PARAMETERS.get(metric, ()), *also):
            raise InputError(f"the {metric} metric takes no parameter {name!r}")
    return given


class Points(NamedTuple):
    measure: Measure
    units: Units
    values: np.ndarray
    coordinates: np.ndarray
    sketch: np.ndarray = np.empty((1, 0), np.float32)
    stamps: np.ndarray | None = None  # each row's group and time, as `Measure` describes them
    weights: np.ndarray | None = None  # how many rows each row counts as

    def take(self, rows: slice | np.ndarray) -> "Points":
        values = self.values[rows]
        coordinates = values if self.coordinates is self.values else self.coordinates[rows]
        sketch = self.sketch[rows] if self.sketch.size else self.sketch
        stamps = None if self.stamps is None else self.stamps[rows]
        weights = None if self.weights is None else self.weights[rows]
        return Points(self.measure, self.units, values, coordinates, sketch, stamps, weights)

    def stamped(self, table: np.ndarray) -> np.ndarray:
        """The values or the coordinates as kernels read them, with any stamps after them."""
        return table if self.stamps is None else np.hstack([table, self.stamps])


def euclidean(table: np.ndarray) -> Points:
    return as_points(np.ascontiguousarray(table), Metric(), np.ones(0))


def as_points(table: np.ndarray, metric: Metric, spans: np.ndarray) -> Points:
    """`table` and `spans` come from a `Coding`, which does any whitening."""
    width = table.shape[1]
    match metric.name:
        case "euclidean" | "seuclidean" | "mahalanobis":
            return _plain(table, formulas.SQUARES, Units(formulas.SQUARE_ROOT))
        case "sqeuclidean":
            return _plain(table, formulas.SQUARES, Units())
        case "manhattan":
            return _plain(table, formulas.ABSOLUTE, Units())
        case "chebyshev":
            return _plain(table, formulas.LARGEST, Units())
        case "matching":
            return _plain(table, formulas.CAPPED, Units(formulas.SHARE, float(width)))
        case "geographic" | "haversine":
            check_on_sphere(table, metric.name)
            return _on_sphere(table, in_degrees=metric.name == "geographic")
        case "minkowski":
            return _minkowski(table, metric.p)
        case "cosine":
            return _cosine(table)
        case "correlation":
            return _cosine(_centered_rows(table))
        case "jaccard":
            return _jaccard(table)
        case "gower":
            return _gower(table, spans)
    raise ValueError(f"{metric.name} distances do not come from points")


def _plain(table: np.ndarray, norm: int, units: Units) -> Points:
    return Points(Measure(norm, table.shape[1], norm, table.shape[1]), units, table, table)


def _minkowski(table: np.ndarray, p: float) -> Points:
    width = table.shape[1]
    # The p-norm is at least this share of the Euclidean one, which needs no powers.
    factor = min(1.0, width ** (1 / p - 0.5)) * (1 - 1e-9)
    measure = Measure(formulas.MINKOWSKI, width, formulas.SQUARES, width, factor, 1e-150, p)
    return Points(measure, Units(), table, table)


def check_on_sphere(table: np.ndarray, metric: str, row_numbers: np.ndarray | None = None) -> None:
    if table.shape[1] != 2:
        raise InputError(
            f"the {metric} metric needs two columns, latitude and longitude, not {table.shape[1]}"
        )
    in_degrees = metric == "geographic"
    # The margin admits a pole that was rounded to float32.
    limits = np.array([90, 360]) * (1 if in_degrees else np.pi / 180) * (1 + 1e-7)
    for row, column in np.argwhere(np.abs(table) > limits)[:1]:
        advice = (
            "Latitude (-90 to 90) comes first, then longitude (-360 to 360), in degrees."
            if in_degrees
            else "It takes radians; for degrees, use the geographic metric."
        )
        raise InputError(
            f"{('latitude', 'longitude')[column]} {table[row, column]} in row "
            f"{row if row_numbers is None else row_numbers[row]} "
            f"is out of range for the {metric} metric. {advice}"
        )


def _on_sphere(table: np.ndarray, in_degrees: bool) -> Points:
    """Chords between unit vectors rank pairs as arcs do, and know no date line or pole."""
    radians = np.radians(table) if in_degrees else table
    latitude, longitude = radians.T
    ring = np.cos(latitude)
    unit = np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])
    radius = EARTH_RADIUS_KM if in_degrees else 1.0
    return _plain(unit, formulas.SQUARES, Units(formulas.ARC, radius))


def _cosine(table: np.ndarray) -> Points:
    """A row of zeros has no direction: as in scikit-learn, it is at distance 1 from the others."""
    rows, width = table.shape
    values = np.empty((rows, width + 1))
    scaled, length = values[:, :width], values[:, width]
    # Scaling by a power of two changes no digit, and keeps the squares from overflowing.
    largest = np.maximum(table.max(axis=1), -table.min(axis=1))
    np.ldexp(table, -np.frexp(largest)[1][:, None], out=scaled, dtype=np.float64)
    for start in range(0, rows, 4096):
        block = formulas.Columns(scaled[start : start + 4096].T.copy(), 0, 1)
        length[start : start + 4096] = np.sqrt(formulas.dot(width, block, block))
    length[length == 0] = 1.0
    slack = 4 * formulas.rounding_error(width)
    # Between unit vectors, cosine distance is half the squared Euclidean one.
    measure = Measure(formulas.COSINE, width + 1, formulas.SQUARES, width, 0.5, slack)
    return Points(measure, Units(), values, scaled / length[:, None])


def _centered_rows(table: np.ndarray) -> np.ndarray:
    if table.shape[1] < 2:
        raise InputError("the correlation metric needs at least two columns")
    centered = table - np.ascontiguousarray(table).mean(axis=1, keepdims=True)
    centered[np.ptp(table, axis=1) == 0] = 0.0  # or the rounding of its mean would be a direction
    return centered


def _jaccard(present: np.ndarray) -> Points:
    rows, items = present.shape
    words = -(-items // 64)
    values = np.zeros((rows, words + 1))
    values.view(np.uint8)[:, : -(-items // 8)] = np.packbits(present, axis=1)
    # Counts over groups of items differ by no more than the sets do.
    groups = range(min(items, _SKETCH_COLUMNS))
    sketch = np.column_stack([present[:, at :: len(groups)].sum(axis=1) for at in groups])
    values[:, words] = sketch.sum(axis=1)
    measure = Measure(formulas.JACCARD, words + 1, formulas.ABSOLUTE, len(groups), 1 / items, 1e-9)
    return Points(measure, Units(), values, sketch.astype(np.float64))


def _gower(table: np.ndarray, spans: np.ndarray) -> Points:
    width = table.shape[1]
    # The next power of two stands in for the span, because it scales without rounding.
    scale = np.ldexp(1.0, -np.frexp(np.nextafter(spans, 0))[1])
    measure = Measure(formulas.GOWER, width, formulas.CAPPED, width, 1 / width, 1e-9, 2.0, spans)
    return Points(measure, Units(), table, table * scale)
