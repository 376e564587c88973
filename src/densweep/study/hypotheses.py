"""The two Monte Carlo tests. Their replicates can be drawn in any batches."""

import numpy as np

from densweep.engine.linking.index import Index
from densweep.stats.significance.dependence import Dependence, DependenceTest
from densweep.stats.significance.separation import Separation, SeparationTest
from densweep.study.prepare import Prepared
from densweep.study.results import Bands, GridValues, TestResult
from densweep.study.search import real_variant


def build_test(
    prepared: Prepared, seed: int, grid: GridValues | None
) -> SeparationTest | DependenceTest:
    """The test of dependence counts in the cells of a grid. That of separation takes none."""
    real = real_variant(prepared.tamed())
    return DependenceTest(*real, seed, **grid) if grid else SeparationTest(*real, seed)


def conclude(
    test: SeparationTest | DependenceTest, draws: np.ndarray, prepared: Prepared, index: Index
) -> TestResult:
    if isinstance(test, DependenceTest):
        dependence = test.conclude(test.observed(), draws)
        return {**_result(dependence), "cells": _bands(dependence)}
    tame = prepared.tamed()
    search = real_variant(tame).search(index if tame is prepared else None)
    found = test.conclude(test.observed(search), draws)
    result: TestResult = {**_result(found), "verdict": found.verdict}
    if found.view:
        result["groups"] = [round(share * len(tame.coded)) for share in found.groups]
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
