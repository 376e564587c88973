"""Ways to look at a table's numbers. Groups that many columns blur can be plain in two."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from densweep.engine.distances.axes import principal_axes
from densweep.engine.sampling import some_rows

Kind = Literal["distances", "scaled", "axes", "columns", "direction", "categories"]

_WHOLE_AXES = 12  # beyond this, neighbours say little about density and are slow to find
_SKEWED = 4  # the top of a skewed column is this many times as far from its bottom as its median
_SEARCH_ROWS, _SEARCH_ROUNDS = 2000, 12
_ROWS_FOR_AN_AXIS, _MOST_AXES = 25, 30  # with fewer rows, some direction parts any table
_LEAST_SIDE = 0.05  # of the rows; cutting off a few outliers is no split
_NAMED_COLUMNS = 3


class View(NamedTuple):
    """Where a gap showed. Columns are positions in the table."""

    kind: Kind
    columns: tuple[int, ...] = ()  # those that weigh most in it
    logged: tuple[int, ...] = ()  # the skewed ones, which were seen on a log scale

    def describe(self, names: Sequence[object]) -> str:
        """Words that complete "The gap shows ...", given the names of the table's columns."""
        named = _listed([names[at] for at in self.columns])
        where = {
            "distances": "in the distances between rows",
            "scaled": "in the distances between rows",
            "axes": "along the two directions in which the rows vary most",
            "columns": f"in {named or 'two of the coordinates'}",
            "direction": f"along a combination of {named or 'the coordinates'}",
            "categories": "in how the categories go together",
        }[self.kind]
        logged = [at for at in self.logged if at in self.columns or not self.columns]
        if len(logged) > _NAMED_COLUMNS:
            return f"{where}, with the skewed columns on a log scale"
        if logged:
            return f"{where}, with {_listed([names[at] for at in logged])} on a log scale"
        return where


def _listed(names: list[object]) -> str:
    *others, last = [str(name) for name in names] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def views_of(numbers: np.ndarray, columns: np.ndarray) -> dict[View, np.ndarray]:
    """The Euclidean points of each view. Every column must vary.

    `columns` says where each stands in the table, and is empty if they are not the table's own.
    """

    def named(some: np.ndarray) -> tuple[int, ...]:
        return tuple(columns[some].tolist()) if len(columns) else ()

    found = {View("distances"): leading_axes(numbers, _WHOLE_AXES)}
    scaled, skewed = _symmetric(numbers)
    logged = named(skewed)
    if len(skewed):
        found[View("scaled", (), logged)] = leading_axes(scaled, _WHOLE_AXES)
    directions = _most_split_directions(scaled[some_rows(len(scaled), _SEARCH_ROWS)])
    if directions.size:
        weights = np.abs(directions[:, 0])
        heaviest = np.argsort(-weights, kind="stable")[:_NAMED_COLUMNS]
        heaviest = heaviest[weights[heaviest] >= weights.max() / _NAMED_COLUMNS]
        found[View("direction", named(heaviest), logged)] = scaled @ directions
    if numbers.shape[1] > 2:
        pair = np.argsort(-_split_shares(scaled), kind="stable")[:2]
        found[View("columns", named(pair), logged)] = scaled[:, pair]
        found[View("axes", (), logged)] = leading_axes(scaled, 2)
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


def _symmetric(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Standardised columns, the skewed ones after a log, and which those are.

    Scaling may have moved an amount's zero, so the log is taken from the origin that puts the
    median halfway between the two ends.
    """
    above = numbers - numbers.min(axis=0)
    median, top = np.quantile(above, [0.5, 0.99], axis=0)
    skewed = np.flatnonzero((top > _SKEWED * median) & (median > 0))
    origin = median[skewed] ** 2 / (top - 2 * median)[skewed]
    above[:, skewed] = np.log(above[:, skewed] + origin)
    return (above - above.mean(axis=0)) / np.maximum(above.std(axis=0), 1e-300), skewed


def _most_split_directions(scaled: np.ndarray) -> np.ndarray:
    """The columns' weights in the two uncorrelated directions that one cut parts best.

    The rows are whitened first, so that a minor axis counts as much as a major one.
    """
    centred = scaled - scaled.mean(axis=0)
    variances, axes = principal_axes(centred.T @ centred / len(centred))
    most = min(len(centred) // _ROWS_FOR_AN_AXIS, _MOST_AXES, int(np.sum(variances > 1e-9)))
    if most < 2:
        return axes[:, :0]
    whitening = axes[:, :most] / np.sqrt(variances[:most])
    white = centred @ whitening
    # Two groups give their direction an extreme kurtosis, which these axes seek.
    fourth_moments = (white * (white**2).sum(axis=1, keepdims=True)).T @ white
    starts = np.hstack([np.eye(most), principal_axes(fourth_moments)[1]])
    first = _most_split_direction(white, starts)
    others = np.linalg.svd(first[None])[2][1:].T
    second = others @ _most_split_direction(white @ others, others.T @ starts)
    return whitening @ np.column_stack([first, second])


def _most_split_direction(white: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """From each start, run 2-means: cut midway between two means, and turn to join the new ones."""
    directions, cuts = starts, np.zeros(starts.shape[1])
    for _ in range(_SEARCH_ROUNDS):
        is_above = (white @ directions > cuts).astype(np.float64)
        above = is_above.sum(axis=0).clip(1, len(white) - 1)
        sums = white.T @ is_above  # the rows are centred, so those below sum to the opposite
        lengths = np.maximum(np.linalg.norm(sums, axis=0), 1e-300)
        directions, cuts = sums / lengths, lengths * (1 / above - 1 / (len(white) - above)) / 2
    return directions[:, _split_shares(white @ directions).argmax()]


def _split_shares(scaled: np.ndarray) -> np.ndarray:
    """For each standardised column, the share of its variance that the best single cut explains."""
    rows = len(scaled)
    below = np.arange(1, rows)
    explained = np.cumsum(np.sort(scaled.T), axis=1)[:, :-1] ** 2 / (below * (rows - below))
    edge = int(_LEAST_SIDE * rows)
    return explained[:, edge : rows - 1 - edge].max(axis=1)
