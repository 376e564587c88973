"""Which columns to cluster, by which metric, and why each other column is left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd

from densweep.engine.coding import YES_NO
from densweep.errors import InputError
from densweep.tables.spelling import MISSING_TEXT
from densweep.tables.table import Table

_MOST_MISSING = 0.25
MOST_CATEGORIES = 50
_IDENTIFIER = re.compile(
    r"(^|_)(id|uuid|guid|key|zip|zipcode|postcode|postal_code|phone)$|^id_|_(no|nr|code)$"
    r"|^(index|row|row_number|no|nr|code|unnamed_\d+)$"
    r"|^(customer|user|account|order|invoice|serial|phone|member|case)_?(id|number)$"
)
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    rf"(\d{{4}}([-/.]\d\d?){{2}}|(\d\d?[-/.]){{2}}\d{{4}}"
    rf"|(\d\d?[- ]{_MONTH}|{_MONTH} \d\d?,?)[- ]\d{{2,4}})([T ]\d\d?:\d\d.*)?"
)
_LATITUDE, _LONGITUDE = r"(^|_)lat(itude)?($|_)", r"(^|_)(lon|lng|long|longitude)($|_)"


@dataclass
class Selection:
    metric: str
    used: list[str]
    left_out: dict[str, str]
    describing: list[str]  # left out, but fit to describe the clusters

    def drop(self, name: str, reason: str) -> None:
        self.used.remove(name)
        self.left_out[name] = reason
        self.describing.append(name)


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
    unfit = {
        name: reason
        for name in frame
        if (reason := _unfit(name, frame[name], name in table.flaws, metric))
    }
    left_out = dict.fromkeys(excluded, "excluded by you")
    for name in table.require([truth] if truth else []):
        if name in named:
            raise InputError(f"{name!r} is the truth, so it cannot be among the clustered columns")
        left_out[name] = "the truth, which no method may see"
    if named:
        left_out = {
            name: "not among the chosen columns" for name in frame if name not in named
        } | left_out
    else:
        left_out = unfit | left_out
    candidates = [name for name in named or frame if name not in left_out]
    numbers = [name for name in candidates if is_numeric(frame[name]) or name in table.flaws]
    if metric is None:
        metric = "euclidean" if numbers else "matching"
    selection = Selection(metric, candidates, left_out, [])
    if not named:
        _drop_unsuited(selection, table, numbers)
    if not selection.used:
        reasons = "; ".join(f"{name}: {why}" for name, why in list(left_out.items())[:8])
        raise InputError(f"no column is left to cluster ({reasons}). Name some with `columns`.")
    if metric in ("geographic", "haversine"):
        _pick_coordinates(selection, is_named=bool(named))
    selection.describing = [
        name
        for name in frame
        if name in left_out and name not in {*unfit, *table.flaws} and not is_basket(frame[name])
    ]
    selection.left_out = {name: left_out[name] for name in frame if name in left_out}
    return selection


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" or isinstance(_first_value(column), Decimal)


def is_time(column: pd.Series) -> bool:
    """Dates, times or durations, by type or in every filled cell."""
    if column.dtype.kind in "mM" or is_numeric(column):
        return column.dtype.kind in "mM"
    # The first rows spare most columns a look at every cell.
    parts = (as_categories(part).dropna() for part in (column[:100], column))
    return column.notna().any() and all(part.str.fullmatch(_DATE).all() for part in parts)


def is_basket(column: pd.Series) -> bool:
    return isinstance(_first_value(column), list | np.ndarray)


def _first_value(column: pd.Series) -> object:
    return next(iter(column.dropna()), None) if column.dtype == object else None


def as_categories(column: pd.Series) -> pd.Series:
    """Text, with NaN for the missing. The code 1 is the same in a file where it reads as 1.0."""
    text = column.astype("string").str.normalize("NFC")
    if column.dtype.kind == "f":
        text = text.str.removesuffix(".0")
    return text.mask(text.isin(MISSING_TEXT))


def _words(name: str) -> str:
    """CustomerID and "customer id" both become customer_id."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()


def _unfit(name: str, column: pd.Series, is_flawed: bool, metric: str | None) -> str | None:
    """Why a column says nothing about how alike two rows are."""
    if is_basket(column):
        return None if metric == "jaccard" else "lists of items, which need the jaccard metric"
    if metric == "precomputed":
        is_distance = (is_numeric(column) or is_flawed) and _words(name) != "id"
        return None if is_distance else "names the rows"
    numeric = is_numeric(column)
    known = (column if numeric else as_categories(column)).dropna()
    if known.empty:
        return "empty"
    values = known.to_numpy(np.float64) if numeric else np.zeros(1)
    is_whole = bool((values == np.round(values)).all())
    if is_whole and _IDENTIFIER.search(_words(name)):
        return "an identifier, by its name"
    distinct = known.nunique() if is_whole else 2 - (values.min() == values.max())
    if distinct == 1 and metric not in ("cosine", "geographic", "haversine", "jaccard"):
        return "constant"
    if numeric and is_whole and distinct == len(column) >= 8:
        is_counting = (np.diff(values) == 1).all()
        if is_counting or (distinct >= 30 and np.ptp(values) < 2 * distinct):
            return "row numbers or an identifier: consecutive whole numbers that never repeat"
    if is_time(column):
        return "dates or times"
    if not numeric and distinct > min(MOST_CATEGORIES, len(known) - 1, max(8, len(known) // 2)):
        return None if is_flawed else f"an identifier or free text: {distinct:,} distinct values"
    return None


def _drop_unsuited(selection: Selection, table: Table, numbers: list[str]) -> None:
    frame, metric = table.frame, selection.metric
    baskets = [name for name in selection.used if is_basket(frame[name])][:1]
    for name in list(selection.used):
        if metric == "jaccard":
            if name not in baskets and (baskets or not _is_yes_or_no(frame[name])):
                selection.drop(name, "not a yes/no column")
        elif metric not in ("matching", "gower") and name not in numbers:
            selection.drop(name, "categories: they describe the clusters")
    if metric in ("gower", "precomputed") or baskets:
        return
    missing = {
        name: (frame[name] if is_numeric(frame[name]) else as_categories(frame[name])).isna().mean()
        for name in selection.used
    }
    tolerated = min(missing.values(), default=0) + _MOST_MISSING
    for name, share in missing.items():
        if share > tolerated:
            selection.drop(name, f"missing in {share:.0%} of the rows, which would be lost")


def _is_yes_or_no(column: pd.Series) -> bool:
    """Counts qualify if some are 0. A stray word must be reported, so "mostly" is enough."""
    if is_numeric(column):
        return bool(column.isin([0, 1]).any())
    return as_categories(column).dropna().str.lower().isin(YES_NO).mean() > 0.5


def _pick_coordinates(selection: Selection, is_named: bool) -> None:
    """Latitude first: by their names if they have the usual ones, else in the given order."""
    found = [
        [name for name in selection.used if re.search(p, _words(name))]
        for p in (_LATITUDE, _LONGITUDE)
    ]
    if all(len(names) == 1 for names in found) and (not is_named or len(selection.used) == 2):
        pair = [names[0] for names in found]
        for name in [name for name in selection.used if name not in pair]:
            selection.drop(name, "not a map coordinate")
        selection.used = pair
    if len(selection.used) != 2:
        raise InputError(
            f"the {selection.metric} metric needs two `columns`: latitude and longitude"
        )
