"""The rows on which density is judged: a bounded sample, free of the artefacts of recording."""

from typing import NamedTuple, TypeGuard

import numpy as np

from densweep.engine.distances import formulas
from densweep.engine.metrics import Points
from densweep.engine.sampling import SEED, some_rows
from densweep.engine.search import neighbor_index
from densweep.engine.source import Source, row_count, take
from densweep.engine.workers import Workers

SAMPLE_ROWS = 20_000
FEW_LEVELS = 12  # up to here a column may be a code, a year or a month; beyond, it is a measurement
_FEW_PILES = 15  # so few distinct rows show no density; how often they repeat is all there is
_VALLEY = 1 / 3  # of the lower of the peaks beside it


class Sample(NamedTuple):
    source: Source
    rows: np.ndarray  # where its rows are in the table
    repeats: float  # how many of the sampled rows there were for each distinct one


class Distinct(NamedTuple):
    first: np.ndarray  # the first of each set of equal rows, ascending
    place: np.ndarray  # for every row, the place of its equal in `first`


def usual_step(levels: np.ndarray) -> float:
    """The median gap between two or more ascending values."""
    return float(np.quantile(np.diff(levels), 0.5, method="lower"))


def draw_sample(source: Source, workers: Workers) -> Sample:
    """Rounding and repeated rows both make peaks of density that are not clusters.

    Rounded values are spread over their step, and repeats that rounding does not explain go.
    """
    rows = some_rows(row_count(source), SAMPLE_ROWS)
    source = take(source, rows)
    distinct = distinct_rows(source).first
    repeats = len(rows) / len(distinct)
    is_lattice = _fills_lattice(take(source, distinct), workers)
    if not is_lattice:
        if len(distinct) <= _FEW_PILES:
            return Sample(source, rows, repeats)
        source, rows = take(source, distinct), rows[distinct]
    if _has_coordinates(source):
        steps = [_rounding_step(column, is_lattice) for column in source.values.T]
        offsets = np.random.default_rng(SEED).uniform(-0.5, 0.5, source.values.shape)
        spread = source.values + offsets * steps
        source = source._replace(values=spread, coordinates=spread)
    return Sample(source, rows, repeats)


def distinct_rows(source: Source) -> Distinct:
    if isinstance(source, np.ndarray):
        first_equal = np.array([row.argmin() for row in source])
    else:
        # Compared as bytes, because packed sets and missing values may read as NaN.
        values = np.array(source.values, order="C")
        if source.measure.formula != formulas.JACCARD:
            values[values == 0] = 0.0  # rounding leaves -0.0, which has other bytes
        as_bytes = values.view(f"V{values[0].nbytes}").ravel()
        _, first, kind = np.unique(as_bytes, return_index=True, return_inverse=True)
        first_equal = first[kind]
    return Distinct(*np.unique(first_equal, return_inverse=True))


def _has_coordinates(source: Source) -> TypeGuard[Points]:
    """Whether the metric is a plain norm of the columns."""
    norms = formulas.SQUARES, formulas.ABSOLUTE, formulas.LARGEST, formulas.MINKOWSKI
    return (
        isinstance(source, Points)
        and source.measure.formula in norms
        and source.units.root != formulas.ARC
    )


def _rounding_step(column: np.ndarray, is_lattice: bool) -> float:
    """The step of a rounded measurement. It is 0 for a code, whose gaps DBSCAN will meet."""
    levels, counts = np.unique(column, return_counts=True)
    if not 3 <= len(levels) < len(column):
        return 0.0
    step = usual_step(levels)
    if is_lattice or len(levels) > FEW_LEVELS:
        return step
    # Few levels still measure something if they fall into groups, with rare or no levels between.
    peaks = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    has_valley = (counts < _VALLEY * peaks - np.sqrt(peaks)).any()
    has_gap = ((np.diff(levels) > 1.5 * step) & (np.minimum(peaks[1:], peaks[:-1]) > 10)).any()
    return step if len(levels) > 3 and (has_valley or has_gap) else 0.0


def _fills_lattice(distinct: Source, workers: Workers) -> bool:
    """Whether levels are evenly spaced, and most distinct rows have another in the next cell."""
    if not _has_coordinates(distinct):
        return False
    steps = []
    for levels in map(np.unique, distinct.values.T):
        if len(levels) >= 3:
            steps.append(usual_step(levels))
            if np.isclose(np.diff(levels), steps[-1], rtol=0.01, atol=0).mean() <= 0.4:
                return False
    if not steps:
        return False
    index = neighbor_index(distinct, 1, workers)
    nearest = np.median(index.units.true_distance(index.lists.distances))
    return bool(nearest <= 1.3 * np.quantile(steps, 0.5, method="lower"))
