"""Describe clusters by their weight, their group and their period, and on a map as places."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from densweep.engine.hierarchy import NOISE
from densweep.places.geojson import write_geojson
from densweep.places.outlines import outline_places
from densweep.places.summary import describe_periods, describe_places
from densweep.places.units import show_duration, show_length
from densweep.stats.describing.explain import explain_clusters
from densweep.study.events.context import ContextCells
from densweep.study.events.repeats import are_whole, repeat_rows
from densweep.study.grouping import Grouping
from densweep.study.prepare import Prepared
from densweep.tables.columns import as_categories
from densweep.tables.table import Table


class Describer:
    """Describes any labels of a study's used rows."""

    def __init__(self, table: Table, prepared: Prepared, show: Sequence[str]) -> None:
        self._prepared, self._cells = prepared, ContextCells(None, None, None)
        used = np.flatnonzero(prepared.is_used)
        if prepared.context:
            self._cells = prepared.context.columns.read(table).take(used)
        names = table.require(show) if prepared.is_map else []
        self._shown = pd.DataFrame({name: as_categories(table.frame[name]) for name in names})
        self._shown = self._shown.iloc[used] if names else self._shown

    def explain(
        self, frame: pd.DataFrame, clustered: list[str], labels: np.ndarray
    ) -> pd.DataFrame:
        """As clusters.csv. The arguments are those of `explain_clusters`."""
        is_map, weights = self._prepared.is_map, self._prepared.weights
        untold = clustered if is_map else []
        if weights is None:
            described = explain_clusters(frame, clustered, labels, untold)
        else:
            described = _by_weight(frame, clustered, labels, untold, weights)
        if not (is_map or self._prepared.context):
            return described
        facts = self.facts(labels).set_index("cluster").reindex(described.index)
        told = described["traits"].dropna()
        described["traits"] = pd.Series(
            {
                cluster: "; ".join(filter(None, [*_traits(facts.loc[cluster]), traits]))
                for cluster, traits in told.items()
            },
            dtype="str",
        )
        if is_map:  # a median of longitudes can lie on the far side of the globe
            for name, axis in zip(clustered, ("latitude", "longitude"), strict=True):
                described[f"typical_{name}"] = facts[axis]
        return described.join(facts.drop(columns="weight", errors="ignore"))

    def facts(self, labels: np.ndarray) -> pd.DataFrame:
        """A row for each cluster, in ascending order."""
        prepared, (by, times, _) = self._prepared, self._cells
        rows = np.flatnonzero(labels != NOISE)
        clusters, firsts, place, sizes = np.unique_all(labels[rows])
        if prepared.is_map:
            facts = describe_places(labels, prepared.coded, prepared.weights, times, self._shown)
        else:
            facts = pd.DataFrame({"cluster": clusters, "rows": sizes})
            if times is not None:
                facts = facts.assign(**describe_periods(place, times.iloc[rows]))
        if not self._shown.empty:
            values = facts[[f"commonest_{name}" for name in self._shown]].to_numpy(object)
            facts["name"] = [", ".join(each[pd.notna(each)]) for each in values]
        for name, column in () if by is None else by.items():
            facts[f"group_{name}"] = column.array[rows[firsts]]
        return facts


def write_places(
    table: Table, prepared: Prepared, grouping: Grouping, show: Sequence[str], path: Path
) -> None:
    """clusters.geojson. Like clusters.csv, it is empty without a finding."""
    labels = grouping.rows.labels
    labels = labels if grouping.is_finding else np.full_like(labels, NOISE)
    facts = Describer(table, prepared, show).facts(labels)
    write_geojson(facts, outline_places(labels, prepared.coded), path)


def _by_weight(
    frame: pd.DataFrame,
    clustered: list[str],
    labels: np.ndarray,
    untold: list[str],
    weights: np.ndarray,
) -> pd.DataFrame:
    """Sizes and shares are exact. A cluster too light to be drawn is described by its own rows."""
    rows = repeat_rows(weights).rows
    rows = np.append(rows, np.flatnonzero(~np.isin(labels, labels[rows])))
    repeated = frame.iloc[rows].reset_index(drop=True)
    sizes = np.bincount(labels - NOISE, weights)[1:]
    is_counted = are_whole(sizes) and sizes.sum() < 2**53
    return explain_clusters(repeated, clustered, labels[rows], untold).assign(
        size=sizes.astype(np.int64) if is_counted else sizes, share=sizes / weights.sum()
    )


def _traits(facts: pd.Series) -> Iterator[str]:
    if "radius_m" in facts:
        center = f"{facts['latitude']:z.5f}, {facts['longitude']:z.5f}"
        yield f"radius {show_length(facts['radius_m'] / 1000, 2)} (centre {center})"
    if "duration_s" in facts:
        first = facts["first_time"]
        start = f"{first:%Y-%m-%d %H:%M %Z}".strip() if isinstance(first, pd.Timestamp) else first
        yield f"lasts {show_duration(timedelta(seconds=facts['duration_s']))} (from {start})"
    elif "duration" in facts:
        yield f"lasts {facts['duration']:.10g} (from time {facts['first_time']:.12g})"
