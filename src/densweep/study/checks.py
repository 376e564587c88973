"""How the results hold up: against rows marked at random, on fewer rows, and on new ones."""

from typing import cast

import numpy as np

from densweep.answer.checks import check_answer
from densweep.answer.result import Answer
from densweep.engine.search import Search
from densweep.lesson.stream import MARKING, permutation
from densweep.stats.significance.baseline import NEIGHBOR, Baseline, random_marking
from densweep.stats.stability import cluster_stability, holdout, split_holdout
from densweep.study.comparing.results import method_data
from densweep.study.grouping import Grouping
from densweep.study.prepare import Prepared
from densweep.study.results import HoldoutResult, Seeding, Stability
from densweep.study.search import Cut, real_variant
from densweep.tables.table import Table


def noise_baseline(search: Search, cut: Cut, seeding: Seeding) -> Baseline:
    is_noise, seed = cut.labels < 0, seeding["seed"]
    order = permutation(len(is_noise), seed + MARKING) if seeding["is_lesson"] else None
    return random_marking(search.neighbor_distances(NEIGHBOR), is_noise, seed, order)


def check_stability(
    prepared: Prepared, grouping: Grouping, seed: int, validation: Table | None = None
) -> Stability | None:
    """Without validation rows, half of the table stands in for them."""
    setting, labels = grouping.setting, grouping.labels
    if not grouping.is_finding:
        return None
    if setting is None:
        return _of_another_method(prepared, grouping, seed)
    rows, coding = prepared.coded, prepared.preparation.coding
    source, held = real_variant(prepared).source, None
    if validation is not None:
        new, _ = prepared.preparation.apply(validation)
        is_new = np.arange(len(new) + len(rows)) < len(new)
        held = holdout(coding.stacked(new, rows), **setting, is_new=is_new)
    elif len(rows) > 1:
        held = split_holdout(source, **setting, labels=labels, seed=seed)
    plain = {key: np.asarray(value).tolist() for key, value in vars(held).items()} if held else None
    return {
        "clusters": cluster_stability(source, **setting, labels=labels, seed=seed).tolist(),
        "holdout": cast(HoldoutResult | None, plain),
    }


def _of_another_method(prepared: Prepared, grouping: Grouping, seed: int) -> Stability:
    assert grouping.placer
    summary, segments = grouping.answer, grouping.rows.segments[prepared.is_tame]
    answer = Answer(
        summary["method"],
        summary["parameters"],
        summary["why"],
        segments,
        segments,
        None,
        grouping.placer.labeller,
        is_convenience=summary["is_convenience"],
    )
    checks = check_answer(method_data(prepared, seed), answer)
    return {"clusters": checks.stability.tolist(), "holdout": None, "agreement": checks.agreement}
