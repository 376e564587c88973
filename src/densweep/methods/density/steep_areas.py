"""The xi clusters of a reachability plot: valleys between a steep fall and a steep rise.

This is section 4.3 of Ankerst, Breunig, Kriegel and Sander (1999), with the predecessor correction
of Schubert and Gertz (2018). A *step* is a place in the plot.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np


@dataclass(slots=True)
class _Fall:
    first: int
    last: int
    highest_since: float = 0.0  # up to the next fall that is still open


def steep_valleys(
    plot: np.ndarray, reached_from: np.ndarray, xi: float, min_pts: int, min_size: int
) -> np.ndarray:
    """The first and last step of each cluster. A cluster comes before those that contain it.

    `reached_from` holds the step of each step's predecessor, or -1.
    """
    plot, kept = np.append(plot, np.inf), 1 - xi
    heights, sources = plot.tolist(), reached_from.tolist()
    falls: list[_Fall] = []  # each starts markedly lower than the one before
    valleys = []
    for first, last, is_fall, highest in _steep_areas(plot, kept, min_pts):
        while falls and (highest == np.inf or highest > heights[falls[-1].first] * kept):
            falls.pop()
        if falls:
            falls[-1].highest_since = max(falls[-1].highest_since, highest)
        if is_fall:
            falls.append(_Fall(first, last))
            continue
        for fall in reversed(falls):
            if fall.highest_since > heights[last + 1] * kept:
                break
            start, end = _level_ends(heights, fall, first, last, kept)
            # The rise may end in rows that were reached from outside the valley.
            while end >= first and heights[start] <= heights[end] and sources[end] < start:
                end -= 1
            if end >= first and end - start + 1 >= min_size:
                valleys.append((start, end))
    return np.array(valleys, np.intp).reshape(-1, 2)


def innermost(valleys: np.ndarray) -> np.ndarray:
    """Those that overlap no earlier one that is kept."""
    kept, taken = [], -1
    for start, end in valleys.tolist():
        if start > taken:
            kept.append((start, end))
            taken = end
    return np.array(kept, np.intp).reshape(-1, 2)


def _steep_areas(
    plot: np.ndarray, kept: float, min_pts: int
) -> Iterator[tuple[int, int, bool, float]]:
    """Each area's first and last step, whether it falls, and the peak since the area before.

    An area runs one way, from a steep step to a steep step, and never has more than `min_pts`
    gentle ones in a row.
    """
    with np.errstate(all="ignore"):  # 0 / 0 and inf / inf compare as level ground
        ratio = plot[:-1] / plot[1:]
    steep = np.flatnonzero((ratio <= kept) | (ratio >= 1 / kept))
    falls = ratio[steep] > 1
    ups, downs = (np.diff(np.cumsum(way)[steep]) for way in (ratio < 1, ratio > 1))
    turns = (falls[1:] != falls[:-1]) | (np.where(falls[1:], ups, downs) > 0)
    opens = np.ones(len(steep), np.bool_)
    opens[1:] = turns | (np.diff(steep) > min_pts + 1)
    firsts, lasts = steep[opens], steep[np.roll(opens, -1)]
    between = np.column_stack([np.append(0, lasts + 1)[:-1], firsts + 1]).ravel()
    highest = np.maximum.reduceat(plot, between)[::2]
    return zip(*(each.tolist() for each in (firsts, lasts, falls[opens], highest)), strict=True)


def _level_ends(
    heights: list[float], fall: _Fall, first: int, last: int, kept: float
) -> tuple[int, int]:
    """Trim the markedly higher side of a valley, whose rise runs from `first` to `last`."""
    start, end = fall.first, last
    left_rim, right_rim = heights[start], heights[end + 1]
    if right_rim <= left_rim * kept:
        while start < fall.last and heights[start + 1] > right_rim:
            start += 1
    elif left_rim <= right_rim * kept:
        while end > first and heights[end - 1] > left_rim:
            end -= 1
    return start, end
