"""Two axes on which to draw a table's rows, whatever its width and metric."""

from typing import Any, NamedTuple

import numpy as np

from densweep.engine.coding import Coding
from densweep.stats.sample import some_rows

_MOST_ROWS, _MOST_FOR_MATRIX = 20_000, 1000
_MOST_COLUMNS = 1000


class View(NamedTuple):
    rows: np.ndarray  # the rows shown: all, or a seeded sample
    points: list[np.ndarray]  # for each variant
    x_label: str
    y_label: str
    aspect: float | str = "auto"


def view_of(
    tables: list[np.ndarray],
    coding: Coding,
    preparation: dict[str, Any],
    among: np.ndarray | None = None,
) -> View:
    """The axes come from the first table, so that the others can be compared with it."""
    metric, rng = coding.metric.name, np.random.default_rng(0)
    most = _MOST_FOR_MATRIX if metric == "precomputed" else _MOST_ROWS
    among = np.arange(len(tables[0])) if among is None else among
    rows = among[some_rows(len(among), most)]
    if metric == "precomputed":
        return _by_scaling(rows, tables[0][np.ix_(rows, rows)])
    samples = [table[rows] for table in tables]
    if metric in ("geographic", "haversine"):
        return _map(rows, samples if metric == "geographic" else list(map(np.degrees, samples)))
    if (
        len(preparation["columns"]) > 2
        or set(preparation["kinds"]) != {"number"}
        or metric == "gower"
    ):
        return _principal_components(rows, [_as_amounts(sample, coding) for sample in samples])
    names = preparation["columns"]
    names = [f"log(1 + {name})" for name in names] if preparation["transform"] == "log1p" else names
    if preparation["center"]:
        samples = [sample * preparation["spread"] + preparation["center"] for sample in samples]
    if len(names) == 2:
        return View(rows, samples, *names)
    return View(
        rows, [np.column_stack([each, rng.random(len(rows))]) for each in samples], names[0], ""
    )


def _map(rows: np.ndarray, degrees: list[np.ndarray]) -> View:
    latitude, longitude = degrees[0].T
    # Cut the globe on whichever side leaves the places closer together.
    west = min(-180, 0, key=lambda west: np.ptp((longitude - west) % 360))
    points = [np.column_stack([(each[:, 1] - west) % 360 + west, each[:, 0]]) for each in degrees]
    stretch = 1 / max(np.cos(np.radians(np.median(latitude))), 0.1)
    return View(rows, points, "longitude (degrees)", "latitude (degrees)", stretch)


def _as_amounts(sample: np.ndarray, coding: Coding) -> np.ndarray:
    """Columns whose straight-line distances resemble the metric's."""
    if coding.metric.name == "cosine":
        return sample / np.maximum(np.linalg.norm(sample, axis=1, keepdims=True), 1e-300)
    if coding.metric.name not in ("matching", "gower"):
        return sample
    return np.hstack(
        [
            column[:, None] == np.arange(min(len(coding.levels[at]), 50))
            if at in coding.levels
            else column[:, None] / coding.spans[at]
            for at, column in enumerate(sample.T)
        ]
    )


def _principal_components(rows: np.ndarray, samples: list[np.ndarray]) -> View:
    widest = np.argsort(-np.nan_to_num(samples[0]).var(axis=0), kind="stable")[:_MOST_COLUMNS]
    samples = [sample[:, widest].astype(np.float64) for sample in samples]
    center = np.ma.masked_invalid(samples[0]).mean(axis=0).filled(0)
    centered = [np.nan_to_num(sample - center) for sample in samples]
    shares, axes = _leading(centered[0].T @ centered[0])
    labels = [
        f"principal component {at} ({share:.0%} of the variance)"
        for at, share in enumerate(shares, 1)
    ]
    return View(rows, [sample @ axes for sample in centered], *labels)


def _by_scaling(rows: np.ndarray, distances: np.ndarray) -> View:
    """Classical multidimensional scaling."""
    products = -(distances**2) / 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    shares, axes = _leading(products)
    points = axes * np.sqrt(shares * np.trace(products))
    return View(rows, [points], "principal coordinate 1", "principal coordinate 2")


def _leading(symmetric: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two largest eigenvalues as shares of the trace, and their vectors, with a fixed sign."""
    size = len(symmetric)
    values, vectors = np.linalg.eigh(np.pad(symmetric, (0, int(size == 1))))
    values, vectors = values[:-3:-1], vectors[:size, :-3:-1]
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), [0, 1]])
    return np.maximum(values, 0) / (np.trace(symmetric) or 1), vectors
