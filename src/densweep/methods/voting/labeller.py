"""Place any row in a grouping that was found on a sample. A labeller is a few plain arrays."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from densweep.engine.blas import one_blas_thread
from densweep.engine.coding import Coding
from densweep.engine.hierarchy import NOISE
from densweep.engine.workers import Workers
from densweep.methods.communities.labeller import Voters
from densweep.methods.communities.landmarks import Landmarks
from densweep.methods.mixtures.em import Components, Powers, expect
from densweep.methods.shared.budget import pair_nanoseconds
from densweep.methods.shared.method import Data, members_of
from densweep.methods.voting.embedding import MOST_ROWS, Embedding, columns_of
from densweep.methods.voting.nearest import nearest_among
from densweep.methods.voting.projection import Projection, Taming

Arrays = dict[str, np.ndarray]

_ROWS_AT_ONCE = 4096
_NANOSECONDS = 1.2e9  # for comparing a table with its exemplars
_FEWEST_EXEMPLARS = 300


class Placement(NamedTuple):
    """By row."""

    labels: np.ndarray  # -1 for noise
    segments: np.ndarray  # the same, but a noise row has its nearest group
    certainty: np.ndarray  # from 0 to 1


class Exemplars(NamedTuple):
    """A row is placed like the nearest of these rows."""

    rows: np.ndarray  # coded; for precomputed distances, their positions in the fitted table
    labels: np.ndarray
    segments: np.ndarray
    certainty: np.ndarray

    @staticmethod
    def of(data: Data, rows: np.ndarray, placed: Placement) -> "Exemplars":
        """Of many rows it keeps the first of each segment, and a larger share of a small one."""
        affordable = _NANOSECONDS / pair_nanoseconds(data) / data.rows
        groups, turn = members_of(placed.segments), np.empty(len(rows))
        for members in groups:
            turn[members] = np.arange(len(members)) / len(members) ** 0.75
        most = max(int(np.clip(affordable, _FEWEST_EXEMPLARS, MOST_ROWS)), len(groups))
        kept = np.sort(np.argsort(turn, kind="stable")[:most])
        stored = rows[kept] if data.metric == "precomputed" else data.table[rows[kept]]
        return Exemplars(stored, *(by_row[kept] for by_row in placed))

    def place_few(self, table: np.ndarray, coding: Coding) -> Placement:
        if coding.metric.name == "precomputed":
            nearest = table[:, self.rows].argmin(axis=1)
        else:
            nearest = nearest_among(self.rows, table, coding)
        return Placement(self.labels[nearest], self.segments[nearest], self.certainty[nearest])


class Densities(NamedTuple):
    """A row joins the segment of its likeliest component, and is as certain as that segment."""

    components: Components
    segments: np.ndarray  # by component
    blur: np.ndarray
    projection: Projection
    taming: Taming | None = None

    def place_few(self, table: np.ndarray, coding: Coding) -> Placement:
        columns = columns_of(table, coding)
        points = self.projection.apply(self.taming.apply(columns) if self.taming else columns)
        return self.place_points(points)

    def place_points(self, points: np.ndarray) -> Placement:
        shares = expect(Powers(points, self.blur), self.components)[0]
        segments = self.segments[shares.argmax(axis=0)]
        certainty = (shares * (self.segments[:, None] == segments)).sum(axis=0)
        return Placement(segments, segments, np.minimum(certainty, 1))


Labeller = Exemplars | Densities | Voters


def mixture_labeller(embedding: Embedding, components: Components, groups: np.ndarray) -> Labeller:
    """`groups` has the group of each component. Without columns, the sample stands for them."""
    unused = Projection(np.empty(0), np.empty(0))
    projection = embedding.projection or unused
    densities = Densities(components, groups, embedding.blur, projection, embedding.taming)
    if embedding.projection:
        return densities
    return Exemplars.of(embedding.data, embedding.rows, densities.place_points(embedding.points))


def place(
    labeller: Labeller, table: np.ndarray, coding: Coding, threads: int | None = None
) -> Placement:
    """`table` is coded like the fitted one. Precomputed, it holds distances to the fitted rows."""
    if not len(table):
        return Placement(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))
    if isinstance(labeller, Voters):  # their search shares out the rows itself
        followed, certainty = labeller.vote(table, coding, threads)
        return Placement(labeller.segments[followed], labeller.segments[followed], certainty)

    def place_from(start: int) -> Placement:
        return labeller.place_few(table[start : start + _ROWS_AT_ONCE], coding)

    with one_blas_thread(), Workers(threads, table.size) as workers:
        parts = workers.map("Labelling rows", place_from, range(0, len(table), _ROWS_AT_ONCE))
    labels, segments, certainty = map(np.concatenate, zip(*parts, strict=True))
    return Placement(labels.astype(np.int32), segments.astype(np.int32), certainty.astype("f4"))


def place_all(labeller: Labeller, data: Data) -> tuple[Labeller, Placement]:
    """The fitted table's own rows, with the groups numbered from the largest down."""
    return largest_first(labeller, place(labeller, data.table, data.coding, data.threads))


def largest_first(labeller: Labeller, placed: Placement) -> tuple[Labeller, Placement]:
    labels, segments, certainty = placed
    sizes = np.bincount(segments, minlength=labeller.segments.max() + 1)
    first_rows = np.full(len(sizes), len(labels))
    np.minimum.at(first_rows, segments, np.arange(len(labels)))
    number = np.append(np.argsort(np.lexsort([first_rows, -sizes])), NOISE).astype(np.int32)
    labeller = labeller._replace(segments=number[labeller.segments])
    if isinstance(labeller, Exemplars):
        labeller = labeller._replace(labels=number[labeller.labels])
    return labeller, Placement(number[labels], number[segments], certainty)


def to_arrays(labeller: Labeller | Landmarks | Components | Projection | Taming) -> Arrays:
    """For `np.savez`. A part that is a record gives its own arrays."""
    arrays: Arrays = {}
    for name, part in labeller._asdict().items():
        if isinstance(part, Landmarks | Components | Projection | Taming):
            arrays |= to_arrays(part)
        elif part is not None:
            arrays[name] = part
    return arrays


def from_arrays(arrays: Mapping[str, np.ndarray]) -> Labeller:
    if "rows" in arrays:
        return Exemplars(*(arrays[name] for name in Exemplars._fields))
    if "points" in arrays:
        projection = Projection(arrays["origin"], arrays["axes"]) if "axes" in arrays else None
        return Voters(Landmarks(arrays["points"], projection), arrays["segments"])
    return Densities(
        Components(*(arrays[name] for name in Components._fields)),
        arrays["segments"],
        arrays["blur"],
        Projection(*(arrays[name] for name in Projection._fields)),
        Taming(*(arrays[name] for name in Taming._fields)) if "offset" in arrays else None,
    )
