"""Columns that only name or count the rows, known by their names or by their values."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

from densweep.tables.columns import is_numeric

_COUNTED = (
    "customer|client|user|account|order|invoice|ticket|serial|phone|member|employee|case|subject"
    "|participant|respondent|patient|sample|record|trial|row|line|seq|sequence|id"
)
_IDENTIFIER = re.compile(
    r"(^|_)(id|idx|uid|uuid|guid|key|zip|zipcode|postcode|postal_code|phone|identifier)(_?\d+)?$"
    r"|^id_|_(no|nr|code)$|^(index|row|row_?names?|row_?index|no|nr|code|unnamed(_\d+)+)$"
    r"|^(index_)?level_0$"
    rf"|^({_COUNTED})_?(id|number|num|no|nr|code)$"
)
_NUMBERED = ("subject", "participant", "respondent", "seq", "seqn")  # as text, they may be classes
# Words, and the usual stumps of words, that end in "id" and may name a measurement.
_ENDS_LIKE_ID = re.compile(
    r"(^|_|max|min|high|low|open|last|best)(bid|mid|kid|aid|lid|said|laid|raid|skid|arid|void)$"
    r"|(paid|medicaid|acid|lipid|humid|valid|solid|fluid|liquid|squid|grid|hybrid|rapid|covid|turbid"
    r"|morbid|rigid|timid|vivid|aphid|orchid|madrid|pyramid|plasmid|[lnpr]oid|oxid|cerid|orid"
    r"|resid|subsid|divid|confid|accid|incid|icid|ucid)$"
)
_AXIS = re.compile(
    r"(^|_)(p?[xyz]|[ijkuv]|row|col|column|lat|lon|latitude|longitude|easting|northing)(_|\d|$)"
    r"|^(coord|pos|pixel)[xyz]$|^[xyz](coord|pos|pix)"
)
_FEWEST_ROWS = 8
# Among values that fall where they may, two are equal about half as often as they are neighbours.
_NEIGHBORS_FOR_A_REPEAT = 10
_TELLING_NEIGHBORS = 16, 60  # a quarter of the values are enough, within these bounds
_COUNTING = 0.7  # the share of a counter's steps that add one


def find_identifiers(frame: pd.DataFrame) -> dict[str, str]:
    """The columns that are unfit even to describe clusters, each with the reason."""
    names = list(frame)
    indexes = _unnamed_indexes(names)
    has_columns = any(_words(name) in ("col", "column") for name in names)
    found = {}
    for name, column in frame.items():
        words = _words(name)
        is_named = _IDENTIFIER.search(words) and not (words == "row" and has_columns)
        if not is_numeric(column):
            if is_named:
                found[name] = "an identifier, by its name"
        elif (values := _whole_numbers(column)) is not None:
            if is_named or words in _NUMBERED or _is_run_together(words, values):
                found[name] = "an identifier, by its name"
            elif name in indexes:
                found[name] = "row numbers: whole numbers in a first column with no name"
            elif _numbers_the_rows(values):
                found[name] = "row numbers or an identifier: whole numbers that count the rows"
    return found


def find_counters(frame: pd.DataFrame) -> Iterator[tuple[str, str]]:
    """Counters that start again, and the columns that number their rounds, with the reasons.

    The two coordinates of a grid look the same, and only their names tell them from such a pair.
    """
    wholes = {name: _whole_numbers(column) for name, column in frame.items() if is_numeric(column)}
    full = {
        name: values
        for name, values in wholes.items()
        if values is not None and len(values) == len(frame) >= _FEWEST_ROWS
    }
    for name, values in full.items():
        steps = np.diff(values)
        restarts = steps < 0
        if (steps == 1).mean() <= _COUNTING or not restarts.any():
            continue
        if np.median(values[1:][restarts]) > values.min() + 1:
            continue
        rounds = [
            other for other in full if np.mean((np.diff(full[other]) != 0) != restarts) < 0.01
        ]
        if _AXIS.search(_words(name)) and any(_AXIS.search(_words(other)) for other in rounds):
            continue
        yield name, "a counter that starts again"
        for other in rounds:
            if np.array_equal(np.diff(full[other]), restarts):
                yield other, f"it numbers the rounds of the counter {name!r}"


def find_row_names(matrix: pd.DataFrame) -> list[str]:
    """The columns of distinct whole numbers that make a distance matrix wider than it is long."""
    extra = matrix.shape[1] - len(matrix)
    if extra <= 0:
        return []
    # The zeros of the diagonal show on which side they stand.
    for names, offset in (matrix.columns[:extra], extra), (matrix.columns[-extra:], 0):
        diagonal = pd.to_numeric(pd.Series(matrix.to_numpy().diagonal(offset)), errors="coerce")
        if np.allclose(diagonal, 0, atol=1e-3) and all(_could_name(matrix[name]) for name in names):
            return list(names)
    return []


def _could_name(column: pd.Series) -> bool:
    return is_numeric(column) and column.is_unique and _whole_numbers(column) is not None


def _words(name: str) -> str:
    """CustomerID and "customer id" both become customer_id."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()


def _unnamed_indexes(names: Sequence[str]) -> list[str]:
    """A data frame saves its index first, with no heading. A file with no header has no index."""
    unnamed = list(takewhile(lambda at: names[at] == f"column_{at + 1}", range(len(names))))
    are_others_named = not any(name.startswith("column_") for name in names[len(unnamed) :])
    is_minority = 2 * len(unnamed) <= len(names)
    return [names[at] for at in unnamed] if are_others_named and is_minority else []


def _whole_numbers(column: pd.Series) -> np.ndarray | None:
    """The filled cells, or None if there are none or one has a fraction."""
    values = column.to_numpy(np.float64, na_value=np.nan)
    if (values[:100] > np.floor(values[:100])).any():  # spares most long columns the rest
        return None
    values = values[np.abs(values) < 1e20]  # without gaps and fill values
    return values if len(values) and (values == np.round(values)).all() else None


def _is_run_together(words: str, values: np.ndarray) -> bool:
    """As in distid. Such an ending is weak evidence, so there must be many distinct values."""
    is_named = words.endswith("id") and not _ENDS_LIKE_ID.search(words)
    return is_named and len(pd.unique(values)) >= _FEWEST_ROWS


def _numbers_the_rows(values: np.ndarray) -> bool:
    """Whether they count evenly, or lie so close that a measurement would have repeated itself."""
    if len(values) < _FEWEST_ROWS:
        return False
    steps = np.diff(values)
    if steps[0] != 0 and (steps == steps[0]).all():
        return True
    gaps = np.diff(np.sort(values))
    repeats = np.count_nonzero(gaps == 0)
    neighbors = np.count_nonzero(gaps == gaps.min(where=gaps > 0, initial=np.inf))
    telling = np.clip(len(values) / 4, *_TELLING_NEIGHBORS)
    return bool(neighbors >= telling + _NEIGHBORS_FOR_A_REPEAT * repeats)
