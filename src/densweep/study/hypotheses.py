"""The two Monte Carlo tests. Their replicates can be drawn in any batches."""

from typing import NamedTuple

import numpy as np

from densweep.engine.linking.index import Index
from densweep.stats.significance.dependence import Dependence, DependenceTest
from densweep.stats.significance.separation import Separation, SeparationTest
from densweep.study.events.repeats import are_whole, repeat_rows
from densweep.study.prepare import Prepared
from densweep.study.results import Bands, GridValues, TestResult
from densweep.study.search import real_variant


class NoTest(NamedTuple):
    """In place of a test that has no valid null."""

    reason: str

    def draw(self, replicates: range) -> np.ndarray:
        return np.empty((len(replicates), 0))


Test = SeparationTest | DependenceTest | NoTest


def build_test(prepared: Prepared, seed: int, grid: GridValues | None) -> Test:
    """The test of dependence counts in the cells of a grid. That of separation takes none."""
    if prepared.keeps_rows_apart:
        return NoTest(
            "its null has no groups or times, and these alone would set rows apart in the data"
        )
    tame = prepared.tamed()
    rows, coding = real_variant(tame).plain
    if tame.weights is not None:
        if grid and not are_whole(tame.weights):
            return NoTest("a row that counts a fraction of a time cannot be shuffled")
        rows = rows[repeat_rows(tame.weights).rows]
    return (
        DependenceTest(rows, coding, seed, **grid) if grid else SeparationTest(rows, coding, seed)
    )


def conclude(test: Test, draws: np.ndarray, prepared: Prepared, index: Index | None) -> TestResult:
    if isinstance(test, NoTest):
        return {**_result(Dependence(None, test.reason, 0, 0)), "verdict": None, "cells": []}
    if isinstance(test, DependenceTest):
        dependence = test.conclude(test.observed(), draws)
        return {**_result(dependence), "cells": _bands(dependence)}
    tame = prepared.tamed()
    search = real_variant(tame).search(index if tame is prepared else None)
    found = test.conclude(test.observed(search if tame.weights is None else None), draws)
    result: TestResult = {**_result(found), "verdict": found.verdict}
    if found.view:
        total = len(tame.coded) if tame.weights is None else float(tame.weights.sum())
        result["groups"] = [round(share * total) for share in found.groups]
        result["view"] = found.view.describe(prepared.preparation.names)
    return result


def _result(found: Separation | Dependence) -> TestResult:
    return {
        "p_value": found.p_value,
        "reason": found.reason,
        "replicates": found.replicates,
        "rows_tested": found.rows_tested,
        "statistic": found.statistic,
        "null": found.null.tolist(),
    }


def _bands(found: Dependence) -> list[Bands]:
    return [
        {"eps": cell.eps, "min_pts": cell.min_pts, "rows": found.rows_tested}
        | {
            f"{count}_{key}": value
            for count, band in (("noise", cell.noise), ("clusters", cell.clusters))
            for key, value in band._asdict().items()
        }
        for cell in found.cells
    ]
