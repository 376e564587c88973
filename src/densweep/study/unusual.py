"""How unusual each row is, and why the most unusual are."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from densweep.density.outliers import OutlierModel
from densweep.density.reasons import UsualRows
from densweep.study.prepare import Prepared
from densweep.study.results import UnusualRow, UnusualRows
from densweep.study.search import real_variant
from densweep.tables.describing import describing_columns, meaningful_columns
from densweep.tables.preparation import Preparation
from densweep.tables.table import Table

_MOST_REASONS = 1000
_MOST_NAMED_COLUMNS = 100  # among more, no single column is the reason
_LISTED = 10
_FAR = "far from the other rows"


class Scored(NamedTuple):
    scores: np.ndarray  # by used row
    unusual: np.ndarray  # the most unusual of those rows, worst first
    reasons: list[str]  # for the first of `unusual`


class Scorer(NamedTuple):
    model: OutlierModel
    usual: UsualRows | None  # None if the columns cannot give a reason

    def score(
        self, table: Table, preparation: Preparation, coded: np.ndarray, is_used: np.ndarray
    ) -> Scored:
        scores = self.model.scores(coded, preparation.coding, threads=None)
        return self.explained(scores, _values(table, preparation, is_used))

    def explained(self, scores: np.ndarray, values: pd.DataFrame | None) -> Scored:
        unusual = np.flatnonzero(self.model.is_unusual(scores))
        unusual = unusual[np.argsort(-scores[unusual], kind="stable")]
        worst = unusual[:_MOST_REASONS]
        if self.usual is None or values is None:
            return Scored(scores.round(3), unusual, [_FAR] * len(worst))
        return Scored(scores.round(3), unusual, self.usual.reasons(values.iloc[worst]))


class Outliers(NamedTuple):
    scorer: Scorer
    rows: Scored
    summary: UnusualRows


def find_outliers(table: Table, prepared: Prepared) -> Outliers:
    preparation = prepared.preparation
    model = OutlierModel.fit(*real_variant(prepared.tamed()).plain)
    scores = model.scores(prepared.coded, preparation.coding, threads=None)
    values = _values(table, preparation, prepared.is_used)
    scorer = Scorer(
        model, None if values is None else UsualRows.fit(values, model.is_unusual(scores))
    )
    rows = scorer.explained(scores, values)
    lines = table.lines[prepared.is_used]
    top: list[UnusualRow] = [
        {"row": int(lines[row]), "score": float(rows.scores[row]), "reason": reason}
        for row, reason in zip(rows.unusual[:_LISTED], rows.reasons, strict=False)
    ]
    return Outliers(scorer, rows, {"unusual": len(rows.unusual), "top": top})


def _values(table: Table, preparation: Preparation, is_used: np.ndarray) -> pd.DataFrame | None:
    """The clustered columns as the user knows them."""
    is_unnamed = preparation.kinds == ["basket"] or preparation.coding.metric.name == "precomputed"
    if is_unnamed or not 0 < len(meaningful_columns(preparation)) <= _MOST_NAMED_COLUMNS:
        return None
    return describing_columns(table, preparation, [], None, is_used)[0]
