"""Which columns to cluster, by which metric, and why each other column is left out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from densweep.engine.coding import YES_NO
from densweep.engine.coordinates import are_latitude_and_longitude, latitude_first
from densweep.engine.metrics import SPHERICAL
from densweep.errors import InputError
from densweep.tables.columns import (
    MOST_CATEGORIES,
    as_categories,
    as_numbers,
    is_basket,
    is_numeric,
    is_time,
)
from densweep.tables.preparing.identifiers import find_counters, find_identifiers, find_row_names
from densweep.tables.preparing.wild_cells import Fences, find_fences, without_codes
from densweep.tables.table import Table
from densweep.tables.vectors.dense import vector_width
from densweep.tables.vectors.finding import Vectors, find_vectors
from densweep.tables.vectors.numbered import have_unit_length

_MOST_MISSING = 0.25
_BEYOND_DEGREES = Fences(-360, 360)
_USING_CONSTANTS = ("cosine", "correlation", "jaccard", *SPHERICAL)
_WITHOUT_MEASUREMENTS = ("jaccard", "matching", "precomputed")


@dataclass
class Selection:
    metric: str
    used: list[str]
    left_out: dict[str, str]
    unfit: dict[str, str]  # why a column cannot even describe the clusters
    fences: dict[str, Fences]
    vectors: Vectors | None = None

    def drop(self, name: str, reason: str) -> None:
        self.used.remove(name)
        self.left_out[name] = reason

    def numbers(self, table: Table, name: str) -> np.ndarray:
        return without_codes(as_numbers(table, name), self.fences.get(name))


def select_columns(
    table: Table,
    metric: str | None,
    named: Sequence[str] | None,
    excluded: Sequence[str],
    truth: str | None = None,
) -> Selection:
    """A column that the user names is always used."""
    frame = table.frame
    named, excluded = table.require(named or []), table.require(excluded)
    for name in sorted(set(named) & set(excluded)):
        raise InputError(f"{name!r} is in both `columns` and `exclude`")
    left_out = dict.fromkeys(excluded, "excluded by you")
    for name in table.require([truth] if truth else []):
        if name in named:
            raise InputError(f"{name!r} is the truth, so it cannot be among the clustered columns")
        left_out[name] = "the truth, which no method may see"
    allowed = [name for name in named or frame if name not in left_out]
    if vectors := find_vectors(table, allowed, metric, are_named=bool(named)):
        metric = vectors.metric
    is_matrix = metric == "precomputed"
    unfit = _not_distances(table, left_out) if is_matrix else _unfit(table, metric, vectors)
    unchosen = {name: "not among the chosen columns" for name in frame if name not in named}
    left_out = (unchosen if named else unfit) | left_out
    candidates = [name for name in named or frame if name not in left_out]
    numbers = [name for name in candidates if is_number(table, name)]
    is_default, metric = not metric, metric or ("euclidean" if numbers else "matching")
    selection = Selection(metric, candidates, left_out, unfit, {}, vectors)
    if metric in SPHERICAL:
        _pick_coordinates(selection, numbers, is_named=bool(named))
    if not vectors or named:
        selection.fences = _fences(table, selection.used, metric)
    if vectors and not named:
        _keep_only(vectors, selection, table)
    elif not named:
        _drop_unsuited(selection, table, numbers)
    if is_default and all(is_numeric(frame[name]) for name in selection.used):
        _suit_metric(selection, table)
    if not selection.used:
        reasons = "; ".join(f"{name}: {why}" for name, why in list(left_out.items())[:8])
        raise InputError(f"no column is left to cluster ({reasons}). Name some with `columns`.")
    if metric in SPHERICAL and len(selection.used) != 2:
        raise InputError(f"the {metric} metric needs two `columns`: latitude and longitude")
    selection.unfit |= table.flaws
    selection.unfit |= {name: "lists of items" for name in frame if is_basket(frame[name])}
    return selection


def is_number(table: Table, name: str) -> bool:
    """Also a column of numbers with a stray word, which must be reported."""
    column = table.frame[name]
    return is_numeric(column) or name in table.flaws or is_time(column)


def _not_distances(table: Table, left_out: dict[str, str]) -> dict[str, str]:
    frame = table.frame
    numbers = [name for name in frame if is_numeric(frame[name]) or name in table.flaws]
    kept = set(numbers).difference(
        find_row_names(frame[numbers].drop(columns=list(left_out), errors="ignore"))
    )
    return {name: "names the rows" for name in frame if name not in kept}


def _unfit(table: Table, metric: str | None, vectors: Vectors | None) -> dict[str, str]:
    """Why a column says nothing about how alike two rows are."""
    coordinates, cells = (vectors.coordinates, list(vectors.widths)) if vectors else ([], [])
    frame = table.frame.drop(columns=cells)
    identifiers = find_identifiers(frame.drop(columns=coordinates))
    return {
        name: reason
        for name, column in frame.items()
        if (reason := identifiers.get(name) or _why_unfit(column, name in table.flaws, metric))
    }


def _why_unfit(column: pd.Series, is_flawed: bool, metric: str | None) -> str | None:
    if metric != "jaccard" and vector_width(column):
        return "vectors other than those that are clustered"
    if is_basket(column):
        return None if metric == "jaccard" else "lists of items, which need the jaccard metric"
    if column.dtype.kind in "mM":
        return "dates or times"
    numeric = is_numeric(column)
    cells = column.to_numpy(np.float64, na_value=np.nan) if numeric else as_categories(column).array
    known = cells[pd.notna(cells)]
    if not len(known):
        return "empty"
    if (known == known[0]).all() and metric not in _USING_CONSTANTS:
        return "constant"
    if is_time(column):
        return "dates or times"
    if numeric or is_flawed:
        return None
    distinct = len(pd.unique(known))
    if distinct > min(MOST_CATEGORIES, len(known) - 1, max(8, len(known) // 2)):
        return f"an identifier or free text: {distinct:,} distinct values"
    return None


def _fences(table: Table, names: list[str], metric: str) -> dict[str, Fences]:
    if metric in _WITHOUT_MEASUREMENTS:
        return {}
    numeric = [name for name in names if is_numeric(table.frame[name])]
    if metric in SPHERICAL:
        return dict.fromkeys(numeric, _BEYOND_DEGREES)
    return {name: fences for name in numeric if (fences := find_fences(as_numbers(table, name)))}


def _drop_unsuited(selection: Selection, table: Table, numbers: list[str]) -> None:
    frame, metric = table.frame, selection.metric
    baskets = [name for name in selection.used if is_basket(frame[name])][:1]
    for name in list(selection.used):
        if metric == "jaccard":
            if name not in baskets and (baskets or not _is_yes_or_no(frame[name])):
                selection.drop(name, "not a yes/no column")
        elif metric not in ("matching", "gower") and name not in numbers:
            selection.drop(name, "categories, which can only describe the clusters")
    if metric in ("precomputed", *SPHERICAL) or baskets:
        return
    counters = dict(find_counters(frame[selection.used]))
    if len(counters) < len(selection.used):
        for name, reason in counters.items():
            selection.drop(name, reason)
    if metric != "gower":
        _drop_gappy(selection, table)


def _keep_only(vectors: Vectors, selection: Selection, table: Table) -> None:
    for name in set(selection.used).difference(vectors.columns):
        selection.drop(name, "it stands beside vectors, so it can only describe the clusters")
    if vectors.coordinates:
        _drop_gappy(selection, table)


def _drop_gappy(selection: Selection, table: Table) -> None:
    def missing_share(name: str) -> float:
        if not is_numeric(column := table.frame[name]):
            return as_categories(column).isna().mean()
        return np.isnan(selection.numbers(table, name)).mean()

    missing = {name: missing_share(name) for name in selection.used}
    tolerated = min(missing.values(), default=0) + _MOST_MISSING
    for name, share in missing.items():
        if share > tolerated:
            selection.drop(name, f"missing in {share:.0%} of the rows, which would be lost")


def _is_yes_or_no(column: pd.Series) -> bool:
    """Counts qualify if some are 0. A stray word must be reported, so "mostly" is enough."""
    if is_numeric(column):
        return bool(column.isin([0, 1]).any())
    return as_categories(column).dropna().str.lower().isin(YES_NO).mean() > 0.5


def _suit_metric(selection: Selection, table: Table) -> None:
    """Places and directions have distances of their own."""
    if _are_places(selection.used, table):
        selection.metric = "geographic"
        _pick_coordinates(selection, selection.used, is_named=False)
        selection.fences = _fences(table, selection.used, selection.metric)
    elif have_unit_length(table.frame[selection.used]):
        selection.metric = "cosine"


def _are_places(names: list[str], table: Table) -> bool:
    """Columns of these names may also hold metres, or degrees times a million."""
    if not are_latitude_and_longitude(names):
        return False
    degrees = [
        without_codes(as_numbers(table, names[at]), _BEYOND_DEGREES)
        for at in latitude_first(names) or ()
    ]
    return not (np.abs(np.column_stack(degrees)) > [90, 360]).any()


def _pick_coordinates(selection: Selection, numbers: list[str], is_named: bool) -> None:
    """Latitude first: by their names if they have the usual ones, else in the given order."""
    positions = latitude_first(numbers)
    if positions and (not is_named or len(selection.used) == 2):
        pair = [numbers[at] for at in positions]
        for name in [name for name in selection.used if name not in pair]:
            selection.drop(name, "not a map coordinate")
        selection.used = pair
