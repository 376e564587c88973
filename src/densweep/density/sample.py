"""The rows on which density is judged: a bounded sample, and for small groups the whole table."""

import math
from typing import NamedTuple, TypeGuard

import numpy as np

from densweep.density.copies import distinct_rows, in_hot_spots
from densweep.density.scales import Scale, find_scales
from densweep.density.ties import unround, widest_step, without_copies
from densweep.density.valleys import find_valleys
from densweep.engine.distances import formulas
from densweep.engine.distances.matrix import distance_matrix
from densweep.engine.hierarchy import Hierarchy
from densweep.engine.metrics import Points
from densweep.engine.sampling import SEED, some_rows
from densweep.engine.source import Source, row_count, take

SAMPLE_ROWS = 10_000
WHOLE_TABLE_MIN_PTS = 16
_NORMS = formulas.SQUARES, formulas.ABSOLUTE, formulas.LARGEST, formulas.MINKOWSKI
_MANY_COPIES = 0.1  # of the rows


class Sample(NamedTuple):
    source: Source
    rows: np.ndarray  # where its rows are in the table


def draw_sample(source: Source) -> Sample:
    """Rounding and copied rows both make peaks of density that are not clusters.

    Copies are dropped, and rounded values are spread over their step.
    """
    rows = some_rows(row_count(source), SAMPLE_ROWS)
    source = take(source, rows)
    if not has_columns(source):
        distinct = distinct_rows(source)
        kept = np.union1d(distinct.first, np.flatnonzero(in_hot_spots(distinct)))
        return Sample(take(source, kept), rows[kept])
    kept, has_hot_spots = without_copies(source.values)
    values, rng = source.values[kept], np.random.default_rng(SEED)
    if not has_hot_spots:
        values = np.column_stack([unround(column, rng) for column in values.T])
    return Sample(source._replace(values=values, coordinates=values), rows[kept])


def hides_small_groups(source: Source) -> TypeGuard[Points]:
    """Whether a sample leaves out rows, and the whole table can be read without one.

    Under the other metrics every change of category is a gap, which only a null can judge.
    """
    return (
        isinstance(source, Points)
        and source.measure.formula in (*_NORMS, formulas.COSINE)
        and row_count(source) > SAMPLE_ROWS
    )


def whole_table_scale(source: Points, hierarchy: Hierarchy) -> Scale:
    """The fine scale of all rows, from their `hierarchy` at `WHOLE_TABLE_MIN_PTS`.

    These rows are as recorded. So copies count once, and no gap counts that is as narrow as the
    steps in which the values were recorded.
    """
    distinct, place = distinct_rows(source)
    some = source.take(distinct[some_rows(len(distinct), SAMPLE_ROWS // 4)])
    finer, *_, coarser = find_scales(some, min_pts=(4, WHOLE_TABLE_MIN_PTS)) * 2
    least_radius = 0.0
    if has_columns(source):
        values = source.values[some_rows(row_count(source), SAMPLE_ROWS)]
        steps = np.outer([0, 1], [widest_step(column) for column in values.T])
        least_radius = distance_matrix(source._replace(values=steps, coordinates=steps))[0, 1]
    elif len(distinct) < (1 - _MANY_COPIES) * row_count(source):
        least_radius = float(np.median(finer.hierarchy.core))
    dimension = coarser.dimension
    # Where rows come in copies, a neighbourhood holds fewer that are news.
    repeats = np.bincount(place)[hierarchy.core[distinct] > least_radius]
    min_pts = WHOLE_TABLE_MIN_PTS / (repeats.mean() if len(repeats) else 1.0)
    valleys = find_valleys(hierarchy, min_pts, dimension, distinct, least_radius)
    # In one place, evidence e has a probability of about exp(-e), and there are at most n places.
    # Only plain gaps are sought here, so the level can be cautious.
    chance = 3 * math.log(row_count(source))
    return Scale(WHOLE_TABLE_MIN_PTS, dimension, hierarchy, valleys, chance)


def has_columns(source: Source) -> TypeGuard[Points]:
    """Whether the metric is a plain norm of the columns."""
    return (
        isinstance(source, Points)
        and source.measure.formula in _NORMS
        and source.units.root != formulas.ARC
    )
