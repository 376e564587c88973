"""The methods side by side. docs/methods.md describes the columns."""

import json
from itertools import combinations_with_replacement
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from densweep.engine.hierarchy import NOISE
from densweep.engine.pairs import distances_from, space_of
from densweep.methods.shared import criteria
from densweep.methods.shared.method import Data, Needs
from densweep.stats.overlap import adjusted_rand
from densweep.study.comparing.results import (
    SCORED_ROWS,
    Result,
    in_reading_order,
    method_data,
    sampled_rows,
)
from densweep.study.prepare import Prepared
from densweep.study.results import Comparison, MethodRow

UNKNOWN = -1  # the truth of a row that has none
NOISE_TREATMENT = (
    "left out of mean_distance_to_means, longest_link and silhouette; "
    "scores 0 in dbcv; one more group in each ARI"
)
_COLUMNS = (
    *("method", "family", "parameters", "rows", "clusters", "noise_share"),
    *("mean_distance_to_means", "longest_link", "silhouette", "dbcv", "truth_ari"),
    *("rows_scored", "noise_treatment", "note"),
)


class MethodTables(NamedTuple):
    """methods.csv, agreement.csv and method_labels.csv."""

    methods: pd.DataFrame
    agreement: pd.DataFrame
    method_labels: pd.DataFrame


def compare(
    results: list[Result], prepared: Prepared, k: int | None, seed: int
) -> tuple[Comparison, MethodTables]:
    everyone, prepared = in_reading_order(results), prepared.tamed()
    ran = [result for result in everyone if not result.skipped]
    described = describe_methods(everyone, method_data(prepared, seed), prepared.truth)
    pairs = agreements(ran)
    k_from = "the configuration" if k else "each method itself"
    return {"k": k, "k_from": k_from, "methods": described, "agreement": pairs}, MethodTables(
        methods_table(described, has_truth=prepared.truth.size > 0),
        pd.DataFrame(pairs).reset_index(names="method"),
        labels_table(ran, prepared.is_used),
    )


def describe_methods(results: list[Result], data: Data, truth: np.ndarray) -> list[MethodRow]:
    """All are scored on the same rows. `truth` holds a code for each row, or is empty."""
    scored = sampled_rows(data.rows, SCORED_ROWS, data.seed)
    sample = data.take(scored)
    with sample.workers(sample.rows**2) as workers:
        matrix = distances_from(space_of(sample.source), np.arange(sample.rows), workers)
    described = []
    for result in results:
        about = {
            key: getattr(result, key)
            for key in ("method", "title", "family", "citation", "skipped")
        }
        row = cast(MethodRow, dict.fromkeys(_COLUMNS) | about)
        if result.skipped:
            row |= {"note": f"Skipped: {result.skipped}"}
        else:
            row |= _outcome(result, data.rows) | _scores(result.labels_of(scored), sample, matrix)
            row |= {"truth_ari": _against_truth(result, truth)}
        described.append(row)
    return described


def _outcome(result: Result, rows: int) -> MethodRow:
    is_sample = len(result.rows) < rows
    return {
        "parameters": result.parameters,
        "rows": len(result.rows),
        "clusters": int(result.labels.max()) + 1,
        "noise_share": float(np.mean(result.labels == NOISE)),
        "note": f"A random sample of {len(result.rows):,} of the {rows:,} rows"
        if is_sample
        else None,
    }


def _scores(labels: np.ndarray, sample: Data, matrix: np.ndarray) -> MethodRow:
    has_means = not Needs.COORDINATES.refusal(sample.metric) and labels.max() > NOISE
    dimensions = 2 if sample.metric == "precomputed" else sample.width
    return {
        "mean_distance_to_means": float(criteria.distances_to_means(sample.table, labels).mean())
        if has_means
        else None,
        "longest_link": criteria.longest_link(matrix, labels),
        "silhouette": criteria.silhouette(matrix, labels),
        "dbcv": criteria.dbcv(matrix, labels, dimensions),
        "rows_scored": sample.rows,
        "noise_treatment": NOISE_TREATMENT if NOISE in labels else "no noise among the scored rows",
    }


def _against_truth(result: Result, truth: np.ndarray) -> float | None:
    known = result.rows[truth[result.rows] != UNKNOWN] if truth.size else result.rows[:0]
    return adjusted_rand(result.labels_of(known), truth[known]) if len(known) > 1 else None


def agreements(results: list[Result]) -> dict[str, dict[str, float]]:
    """The ARI of each pair of methods, over the rows that both clustered."""
    found: dict[str, dict[str, float]] = {result.method: {} for result in results}
    for one, other in combinations_with_replacement(results, 2):
        smaller, larger = sorted([one, other], key=lambda result: len(result.rows))
        is_same_rows = len(smaller.rows) == len(larger.rows)
        shared = larger.labels if is_same_rows else larger.labels_of(smaller.rows)
        index = 1.0 if one is other else adjusted_rand(smaller.labels, shared)
        found[one.method][other.method] = found[other.method][one.method] = index
    return found


def methods_table(described: list[MethodRow], has_truth: bool) -> pd.DataFrame:
    frame = pd.DataFrame(described, columns=_COLUMNS)
    frame["parameters"] = frame["parameters"].map(json.dumps, na_action="ignore")
    frame = frame.astype(dict.fromkeys(["rows", "clusters", "rows_scored"], "Int64"))
    return frame if has_truth else frame.drop(columns="truth_ari")


def labels_table(results: list[Result], is_used: np.ndarray) -> pd.DataFrame:
    """A line for each input row. It is empty where a method did not see the row."""
    used, columns = np.flatnonzero(is_used), {"row": np.arange(1, len(is_used) + 1)}
    for result in results:
        labels, is_unseen = np.zeros(len(is_used), np.int32), np.ones(len(is_used), np.bool_)
        labels[used[result.rows]], is_unseen[used[result.rows]] = result.labels, False
        columns[result.method] = pd.arrays.IntegerArray(labels, is_unseen)
    return pd.DataFrame(columns)
