"""What each cluster and each segment is, for their tables and for the page."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import pandas as pd

from densweep.errors import InputError
from densweep.stats.describing.explain import MOST_EXPLAINED
from densweep.stats.overlap import adjusted_rand
from densweep.stats.significance.time_order import follows_time
from densweep.study.comparing.scores import UNKNOWN
from densweep.study.events.descriptions import Describer
from densweep.study.examples import find_examples, with_examples
from densweep.study.grouping import Grouping
from densweep.study.prepare import Prepared
from densweep.study.results import ClassCounts, Explanation, TruthMatch
from densweep.study.warnings.levels import level_warnings
from densweep.tables.columns import as_categories, as_numbers, is_time
from densweep.tables.describing import describing_columns
from densweep.tables.table import Table

_MOST_CLASSES = 5  # named for each cluster


class Described(NamedTuple):
    clusters: pd.DataFrame
    segments: pd.DataFrame
    explanation: Explanation


def explain(
    table: Table, prepared: Prepared, grouping: Grouping, show: Sequence[str] = ()
) -> Described:
    """The page describes the clusters, or the segments if there are none."""
    preparation, record, rows = prepared.preparation, prepared.record, grouping.rows
    frame, clustered = describing_columns(
        table, preparation, record["describing"], record["truth"], prepared.is_used
    )
    describer = Describer(table, prepared, show)
    segments = shown = describer.explain(frame, clustered, rows.segments)
    segment_examples = examples = find_examples(table, prepared, rows.segments, show)
    if grouping.is_finding and grouping.answer["noise"]:
        examples = find_examples(table, prepared, rows.labels, show)
        shown = describer.explain(frame, clustered, rows.labels)
    largest = shown.nlargest(MOST_EXPLAINED, "size")
    ranks = shown.get("rows", shown["size"]).rank(method="first", ascending=False) - 1
    explanation: Explanation = {
        "answer": grouping.answer,
        "setting": grouping.setting,
        "largest": largest.loc[:, :"rule_recall"].to_dict("records"),
        "ranks": ranks[largest.index].astype(int).tolist(),
        "names": largest["name"].tolist() if "name" in largest else [],
        "typical": {
            name: largest[f"typical_{name}"].astype(object).fillna("").tolist()
            for name in ([] if preparation.kinds == ["basket"] else clustered)
        },
        "examples": [examples[each] for each in largest["cluster"] if examples],
        "truth": _against_truth(table, prepared, grouping, largest["cluster"].tolist()),
        "warnings": [
            *_level_warnings(prepared, grouping),
            *_time_warnings(table, prepared, grouping),
        ],
    }
    shown, segments = with_examples(shown, examples), with_examples(segments, segment_examples)
    clusters = shown if grouping.is_finding else shown[:0]
    return Described(clusters, segments.rename(columns={"cluster": "segment"}), explanation)


def _against_truth(
    table: Table, prepared: Prepared, grouping: Grouping, listed: list[int]
) -> TruthMatch | None:
    """The classes are named only if the truth may describe the clusters."""
    if not (column := prepared.record["truth"]):
        return None
    is_known = prepared.truth != UNKNOWN
    labels = (grouping.rows.labels if grouping.is_finding else grouping.rows.segments)[is_known]
    classes: list[ClassCounts] = []
    if column in prepared.record["describing"]:
        names = as_categories(table.frame[column])[prepared.is_used][is_known]
        counts = names.groupby(labels).value_counts()
        classes = [
            {"cluster": each, "rows": counts[each].head(_MOST_CLASSES).to_dict()}
            for each in listed
            if each in counts.index
        ]
    return {
        "column": column,
        "ari": adjusted_rand(labels, prepared.truth[is_known]),
        "classes": classes,
    }


def _level_warnings(prepared: Prepared, grouping: Grouping) -> list[str]:
    if grouping.setting is None:
        return []
    eps = grouping.setting["eps"]
    return level_warnings(prepared.coded, prepared.preparation, eps, grouping.labels)


def _time_warnings(table: Table, prepared: Prepared, grouping: Grouping) -> Iterator[str]:
    """Of the dates that were not clustered, the first that the clusters follow."""
    if prepared.context and prepared.context.columns.time:
        return  # they are meant to
    for name in prepared.record["columns"]["left_out"]:
        if is_time(table.frame[name]):
            with suppress(InputError):  # dates such as 01/02/2026 have no certain order
                if follows_time(grouping.labels, as_numbers(table, name)[prepared.is_used]):
                    yield (
                        f"The clusters follow {name!r}: each has a period of its own. They may "
                        "only show drift, or a change in how the rows were recorded."
                    )
                    return
