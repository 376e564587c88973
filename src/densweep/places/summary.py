"""Where each place is, how large, when it was visited and what it is called."""

import numpy as np
import pandas as pd

from densweep.engine.hierarchy import NOISE
from densweep.engine.inputs.frames import as_times
from densweep.engine.metrics import Metric, as_points


def describe_places(
    labels: np.ndarray,
    coordinates: np.ndarray,
    weights: np.ndarray | None = None,
    times: pd.Series | None = None,
    shown: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """A row for each cluster, in ascending order. `coordinates` are latitude and longitude.

    The centre is the weighted mean on the globe, and the radius reaches the furthest row from it.
    Each `shown` column gives its commonest value by weight, and of equals the table's earliest.
    """
    rows = np.flatnonzero(labels != NOISE)
    place, clusters = pd.factorize(labels[rows], sort=True)
    places = pd.DataFrame({"cluster": clusters, "rows": np.bincount(place)})
    counted = np.ones(len(rows))
    if weights is not None:
        places["weight"] = totals = np.bincount(place, weights[rows])
        # Other clusters may have claimed all the weight that made a place's rows core.
        counted = np.where(totals[place] > 0, weights[rows], 1.0)
    places = places.assign(**_circles(place, coordinates[rows], counted))
    if times is not None:
        places = places.assign(**describe_periods(place, as_times(times).iloc[rows]))
    for name, column in () if shown is None else shown.items():
        places[f"commonest_{name}"] = _commonest(place, column.iloc[rows], counted)
    return places


def _circles(
    place: np.ndarray, coordinates: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    """Unit vectors are averaged, because they know no date line or pole."""
    points = as_points(coordinates, Metric("geographic"), np.ones(0))
    x, y, z = (np.bincount(place, axis * weights) for axis in points.values.T)
    centers = np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))
    offsets = points.values - as_points(centers, Metric("geographic"), np.ones(0)).values[place]
    furthest = np.zeros(len(centers))
    np.maximum.at(furthest, place, np.einsum("ij,ij->i", offsets, offsets))
    # The digits that are dropped are far below a millimetre, and hold only rounding error.
    latitude, longitude = centers.round(9).T
    radius = (1000 * points.units.true_distance(furthest)).round(4)
    return {"latitude": latitude, "longitude": longitude, "radius_m": radius}


def describe_periods(place: np.ndarray, times: pd.Series) -> dict[str, pd.Series]:
    """Times that are plain numbers have a duration in their own unit."""
    grouped = times.groupby(place)
    first, last = grouped.min(), grouped.max()
    ends, duration = {"first_time": first, "last_time": last}, last - first
    if duration.dtype.kind == "m":
        return ends | {"duration_s": duration.dt.total_seconds()}
    return ends | {"duration": duration}


def _commonest(place: np.ndarray, column: pd.Series, weights: np.ndarray) -> pd.Series:
    """By place. One without any known value is left out."""
    codes, values = pd.factorize(column)
    is_known = codes >= 0
    pairs, pair = np.unique((place * len(values) + codes)[is_known], return_inverse=True)
    owners, codes = np.divmod(pairs, max(len(values), 1))
    best = pd.Series(np.bincount(pair, weights[is_known])).groupby(owners).idxmax()
    # Nullable types keep whole numbers whole beside the gaps.
    return pd.Series(values.take(codes[best.to_numpy(np.intp)]), best.index).convert_dtypes()
