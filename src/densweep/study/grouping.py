"""The study's answer, and how it labels any row: its own, or a new one."""

from typing import NamedTuple

import numpy as np

from densweep.answer.choice import BEST, choose_answer
from densweep.answer.given import dbscan_answer
from densweep.answer.result import CERTAIN, Answer, DbscanResult, Rival
from densweep.engine.coding import Coding
from densweep.engine.hierarchy import NOISE
from densweep.engine.labelling import Labelling
from densweep.engine.metrics import MINKOWSKI_FAMILY
from densweep.engine.search import Search
from densweep.methods.shared.method import Data
from densweep.methods.shared.registry import method_named
from densweep.methods.voting.labeller import Labeller, place
from densweep.stats.steadiness import steadiness
from densweep.study.comparing.results import method_data
from densweep.study.events.segments import segments_within_groups
from densweep.study.prepare import Prepared
from densweep.study.results import AnswerSummary, Decision, RivalSummary, Setting, Wishes
from densweep.study.search import Cut, real_variant


class Placed(NamedTuple):
    """By row."""

    labels: np.ndarray  # -1 for noise
    segments: np.ndarray  # the same, but a noise row has its nearest group
    is_core: np.ndarray  # outside DBSCAN: whether it is a certain member
    steadiness: np.ndarray | None = None


class Placer(NamedTuple):
    """DBSCAN's labels come from its exact rule, so it needs this only for the segments of noise."""

    labeller: Labeller
    bounds: np.ndarray  # each column's least and greatest value, beyond which a row is noise

    @staticmethod
    def of(labeller: Labeller, data: Data) -> "Placer":
        """A mixture would take in any row. So one that is far outside the table gets no group."""
        if data.metric not in MINKOWSKI_FAMILY:
            return Placer(labeller, np.array([[-np.inf], [np.inf]]))
        low, high = data.table.min(axis=0), data.table.max(axis=0)
        return Placer(labeller, np.array([low, high]) + np.array([[-1], [1]]) * (high - low).max())

    def place(self, rows: np.ndarray, coding: Coding, dbscan: Labelling | None = None) -> Placed:
        if dbscan:
            segments, is_noise = dbscan.labels.copy(), dbscan.labels == NOISE
            segments[is_noise] = place(self.labeller, rows[is_noise], coding).segments
            return Placed(dbscan.labels, segments, dbscan.is_core)
        labels, segments, certainty = place(self.labeller, rows, coding)
        labels[((rows < self.bounds[0]) | (rows > self.bounds[1])).any(axis=1)] = NOISE
        return _by_certainty(labels, segments, certainty)


class Grouping(NamedTuple):
    answer: AnswerSummary
    setting: Setting | None  # if the answer is DBSCAN's
    is_finding: bool  # if not, the rows are one cluster, and only have segments
    rows: Placed
    placer: Placer | None  # None where groups or times keep rows apart

    @property
    def labels(self) -> np.ndarray:
        """Without a finding, every row is in cluster 0."""
        return self.rows.labels if self.is_finding else np.zeros_like(self.rows.labels)


def group_rows(
    prepared: Prepared, search: Search, cut: Cut, decision: Decision, wishes: Wishes, seed: int
) -> Grouping:
    """`cut` is DBSCAN at the shown setting. What the user asks for wins over the verdict."""
    if prepared.keeps_rows_apart:
        return _within_groups(prepared, search, cut, wishes["why_dbscan"])
    data = method_data(prepared, seed)
    answer = _answer(data, cut.labels[prepared.is_tame], decision, wishes)
    placer = Placer.of(answer.labeller, data)
    setting = decision["labelled"] if answer.method == "dbscan" else None
    if setting:
        rows = placer.place(prepared.coded, data.coding, Labelling(cut.labels, cut.is_core))
        rows = rows._replace(steadiness=steadiness(search, **setting))
    elif answer.steadiness is None or data.rows < len(prepared.coded):
        rows = placer.place(prepared.coded, data.coding)
    else:
        rows = _by_certainty(answer.labels, answer.segments, answer.steadiness)
    is_finding = not answer.is_convenience or (wishes["use"] == BEST and bool(wishes["k"]))
    return Grouping(_summary(answer, rows, is_finding), setting, is_finding, rows, placer)


def _within_groups(prepared: Prepared, search: Search, cut: Cut, why: str) -> Grouping:
    """No other grouping would keep to the groups and times, so DBSCAN's stands as it is."""
    table, coding = real_variant(prepared).in_context
    found, setting = Labelling(cut.labels, cut.is_core), cut.setting
    segments = segments_within_groups(table, cut.labels, table, found, coding)
    rows = Placed(cut.labels, segments, cut.is_core, steadiness(search, **setting))
    clusters = int(cut.labels.max()) + 1
    answer: AnswerSummary = {
        "method": "dbscan",
        "title": method_named("dbscan").title,
        "parameters": dict(setting),
        "clusters": clusters,
        "noise": int(np.count_nonzero(cut.labels == NOISE)),
        "segments": clusters,
        "why": why,
        "is_convenience": False,
        "runners_up": [],
        "alternative": None,
    }
    return Grouping(answer, setting, True, rows, None)


def _answer(data: Data, labels: np.ndarray, decision: Decision, wishes: Wishes) -> Answer:
    """`labels` are DBSCAN's. Where there is no verdict, the recommendation stands in for it."""
    use, k, setting = wishes["use"], wishes["k"], decision["labelled"]
    dbscan = DbscanResult(setting["eps"], setting["min_pts"], labels) if setting else None
    if use != "dbscan":
        has_clusters = decision["verdict"] == "clusters" or dbscan is not None
        return choose_answer(data, dbscan, has_clusters, k, use, wishes["parameters"])
    if dbscan is None:
        return choose_answer(data, None, False, k)
    return dbscan_answer(data, dbscan, wishes["why_dbscan"])


def _by_certainty(labels: np.ndarray, segments: np.ndarray, certainty: np.ndarray) -> Placed:
    return Placed(
        labels, segments, certainty >= np.float32(CERTAIN), certainty.astype(float).round(4)
    )


def _summary(answer: Answer, rows: Placed, is_finding: bool) -> AnswerSummary:
    return {
        "method": answer.method,
        "title": method_named(answer.method).title,
        "parameters": dict(answer.parameters),
        "clusters": int(rows.labels.max()) + 1 if is_finding else 1,
        "noise": int(np.count_nonzero(rows.labels == NOISE)) if is_finding else 0,
        "segments": int(rows.segments.max()) + 1,
        "why": answer.why,
        "is_convenience": answer.is_convenience,
        "runners_up": list(map(_rival, answer.runners_up)),
        "alternative": _rival(answer.alternative) if answer.alternative else None,
    }


def _rival(rival: Rival) -> RivalSummary:
    title = method_named(rival.method).title
    return {"method": rival.method, "title": title, "clusters": int(rival.clusters)}
