"""Run the stages behind a study's labels and summary in this process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from densweep.engine.blas import one_blas_thread
from densweep.engine.linking.index import Index
from densweep.engine.search import Search
from densweep.engine.workers import available_threads
from densweep.notebook.progress import progress
from densweep.study.checks import check_stability, noise_baseline
from densweep.study.comparing.results import Result, run_in_study
from densweep.study.comparing.scores import MethodTables, compare
from densweep.study.decision import decide, shortlist_settings
from densweep.study.explanation import Described, explain
from densweep.study.grouping import Grouping, group_rows
from densweep.study.hypotheses import build_test, conclude
from densweep.study.options.table import TableOptions
from densweep.study.prepare import Prepared, prepare
from densweep.study.results import GridValues, TestResult
from densweep.study.search import Cut, build_index, cut_at, real_variant
from densweep.study.summary import Findings
from densweep.study.unusual import Outliers, find_outliers
from densweep.tables.table import Table

_THREADS = "OMP_NUM_THREADS"


class Results(NamedTuple):
    prepared: Prepared
    search: Search
    cut: Cut
    grouping: Grouping
    outliers: Outliers
    described: Described
    methods: list[Result]
    method_tables: MethodTables | None
    findings: Findings


def run_stages(table: Table, options: TableOptions) -> Results:
    seed = options.seed
    with progress(steps=6) as begin, _as_in_a_job():
        begin("Preparing")
        prepared = prepare(table, **options.preparing())
        real = real_variant(prepared)

        begin("Searching")
        index = build_index(real)
        search = real.search(index)
        shortlist = shortlist_settings(search, options.eps, options.min_pts)

        begin("Testing")
        separation = _tested(prepared, index, options, None)
        dependence = _tested(prepared, index, options, shortlist["grid"])
        decision = decide(shortlist, separation, options.setting_in_focus)

        begin("Labelling")
        cut = cut_at(search, decision["shown"])
        grouping = group_rows(prepared, search, cut, decision, options.wishes, seed)
        described = explain(table, prepared, grouping, options.show)

        begin("Checking")
        baseline = noise_baseline(search, cut, options.seeding)
        stability = check_stability(prepared, grouping, seed) if options.replicates else None
        outliers = find_outliers(table, prepared)

        begin("Comparing methods")
        methods, comparison, tables = [], None, None
        if options.compared:
            methods = [
                run_in_study(name, prepared, seed, options.k, given, cut)
                for name, given in options.compared.items()
            ]
            comparison, tables = compare(methods, prepared, options.k, seed)

    findings = Findings(
        prepared.record,
        shortlist,
        decision,
        described.explanation,
        outliers.summary,
        baseline,
        separation,
        dependence,
        stability,
        comparison,
    )
    return Results(prepared, search, cut, grouping, outliers, described, methods, tables, findings)


@contextmanager
def _as_in_a_job() -> Iterator[None]:
    """Linear algebra has one thread, and the environment states how many cores there are.

    Without that, scikit-learn would start a program to count them.
    """
    is_stated = _THREADS in os.environ
    os.environ.setdefault(_THREADS, str(available_threads()))
    try:
        with one_blas_thread():
            yield
    finally:
        if not is_stated:
            os.environ.pop(_THREADS, None)


def _tested(
    prepared: Prepared, index: Index, options: TableOptions, grid: GridValues | None
) -> TestResult | None:
    if not options.replicates:
        return None
    test = build_test(prepared, options.seed, grid)
    return conclude(test, test.draw(range(options.replicates)), prepared, index)
