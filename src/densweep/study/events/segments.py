"""The segments of noise rows, where groups or times keep rows apart."""

import numpy as np
import pandas as pd

from densweep.engine.coding import Coding
from densweep.engine.context import GROUP, TIME
from densweep.engine.hierarchy import NOISE
from densweep.engine.labelling import Labelling
from densweep.engine.sampling import some_rows
from densweep.methods.voting.nearest import nearest_among

_MOST_CORES = 500  # of a group, besides one for each of its clusters


def segments_within_groups(
    rows: np.ndarray, labels: np.ndarray, fitted_rows: np.ndarray, fitted: Labelling, coding: Coding
) -> np.ndarray:
    """A noise row gets the nearest cluster of its own group: in time, if there is a window.

    It stays -1 if its group has no cluster. Both tables are coded with their context.
    """
    assert coding.context
    segments, noise = labels.copy(), np.flatnonzero(labels == NOISE)
    cores, clusters = fitted_rows[fitted.is_core], fitted.labels[fitted.is_core]
    cores_of = _by_group(cores)
    for group, members in _by_group(rows[noise]).items():
        if (own := cores_of.get(group)) is None:
            continue
        lost = rows[noise[members]]
        if coding.context.window is None:
            firsts = np.unique(clusters[own], return_index=True)[1]
            own = own[np.union1d(firsts, some_rows(len(own), _MOST_CORES))]
            few, plain = coding.without_context(cores[own])
            nearest = nearest_among(few, coding.without_context(lost)[0], plain)
        else:
            own = own[np.argsort(cores[own, TIME], kind="stable")]
            times = cores[own, TIME]
            nearest = np.searchsorted(times[:-1] / 2 + times[1:] / 2, lost[:, TIME])
        segments[noise[members]] = clusters[own[nearest]]
    return segments


def _by_group(rows: np.ndarray) -> dict[float, np.ndarray]:
    groups = pd.Series(rows[:, GROUP])
    return groups.groupby(groups).indices
