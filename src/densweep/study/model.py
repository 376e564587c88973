"""A study's saved model: plain arrays and JSON, from which new rows are labelled."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from numpy.lib.npyio import NpzFile

from densweep.density.outliers import OutlierModel
from densweep.density.reasons import UsualRows
from densweep.engine.coding import Coding
from densweep.engine.context import Context
from densweep.engine.labelling import Labelling, predict_dbscan
from densweep.engine.source import joint_source
from densweep.errors import InputError
from densweep.methods.voting.labeller import from_arrays, to_arrays
from densweep.study.events.context import ContextColumns
from densweep.study.events.segments import segments_within_groups
from densweep.study.grouping import Grouping, Placed, Placer
from densweep.study.labels import Columns, label_columns
from densweep.study.prepare import Prepared
from densweep.study.results import Setting
from densweep.study.search import real_variant
from densweep.study.unusual import Scored, Scorer
from densweep.tables.header import tidy_name
from densweep.tables.preparation import Preparation
from densweep.tables.reading.options import ReadOptions
from densweep.tables.table import Habits, Table

FORMAT_VERSION = 2

Reading = dict[str, Any]  # the options that the training file was read with, and its `suffix`


class DbscanRule(NamedTuple):
    setting: Setting
    rows: np.ndarray  # the coded training rows, with any context; for precomputed distances, none
    labels: np.ndarray
    is_core: np.ndarray

    def apply(self, new: np.ndarray, coding: Coding) -> Labelling:
        """Each row joins the lowest-numbered cluster with a core row within eps, else the noise.

        It is core if at least MinPts training rows lie within eps of it.
        """
        joint = joint_source(new, self.rows, coding)
        return predict_dbscan(joint, Labelling(self.labels, self.is_core), **self.setting)


@dataclass
class Model:
    preparation: Preparation
    reading: Reading
    habits: Habits  # of the training file
    is_finding: bool
    dbscan: DbscanRule | None  # if that gave the answer
    placer: Placer | None  # format 1 has neither of these two
    scorer: Scorer | None
    context: tuple[ContextColumns, Context] | None = None  # of the rule of DBSCAN

    @staticmethod
    def of(
        prepared: Prepared, grouping: Grouping, scorer: Scorer, reading: Reading, habits: Habits
    ) -> "Model":
        preparation, dbscan, context = prepared.preparation, None, None
        if grouping.setting:
            is_matrix = preparation.coding.metric.name == "precomputed"
            rows = prepared.coded[:0] if is_matrix else real_variant(prepared).in_context[0]
            dbscan = DbscanRule(grouping.setting, rows, grouping.rows.labels, grouping.rows.is_core)
            if prepared.context:
                context = prepared.context.columns, prepared.context.coding
        # Only a category must be spelt as before. Any other column may turn out to be numbers.
        kinds = dict(zip(preparation.columns, preparation.kinds, strict=True))
        kinds |= dict.fromkeys(map(tidy_name, context[0].by if context else []), "category")
        habits = replace(
            habits, texts=[name for name in habits.texts if kinds.get(name) == "category"]
        )
        return Model(
            preparation,
            reading,
            habits,
            grouping.is_finding,
            dbscan,
            grouping.placer,
            scorer,
            context,
        )

    def save(self, path: Path) -> None:
        if not self.scorer:
            raise TypeError("a model of format 1 can only be read")
        description: dict[str, object] = {
            "format_version": FORMAT_VERSION,
            "preparation": self.preparation.to_json(),
            "reading": self.reading,
            "setting": self.dbscan and self.dbscan.setting,
            "habits": vars(self.habits),
            "is_finding": self.is_finding,
            "usual_rows": self.scorer.usual and self.scorer.usual.columns,
        }
        if self.context:
            description["context"] = self.context[0], asdict(self.context[1])
        arrays: dict[str, Any] = {
            **{name: getattr(self.dbscan, name) for name in DbscanRule._fields[1:] if self.dbscan},
            **{f"outliers.{name}": each for name, each in vars(self.scorer.model).items()},
        }
        if self.placer:
            labeller = to_arrays(self.placer.labeller)
            arrays |= {f"labeller.{name}": each for name, each in labeller.items()}
            arrays["bounds"] = self.placer.bounds
        np.savez(path, description=json.dumps(description).encode(), **arrays)

    @staticmethod
    def load(path: Path) -> "Model":
        if not path.exists():
            raise InputError(f"{path.parent} holds no finished study: {path.name} is missing")
        try:
            with path.open("rb") as file:
                return _from_arrays(NpzFile(file), path)
        except InputError:
            raise
        except (EOFError, ValueError, LookupError, TypeError, AttributeError, BadZipFile):
            raise InputError(f"{path} is damaged, or not a densweep model") from None

    @property
    def missing(self) -> list[str]:
        """The user's marks for a missing value hold in a file of any kind."""
        return self.reading.get("missing", [])

    def reading_options(self, source: Path) -> ReadOptions:
        """The training file's options, for a file like it. Others are detected afresh."""
        options = dict(self.reading)
        is_alike = options.pop("suffix", None) == source.suffix.lower()
        return replace(
            ReadOptions(**options if is_alike else {}),
            missing=self.missing,
            baskets=self.preparation.kinds == ["basket"],
            habits=self.habits,
        )

    def predict(self, table: Table) -> Columns:
        if not (self.dbscan or self.placer):
            raise InputError(
                "the study found no clusters, so there are no clusters to assign rows to. "
                "Run it again to get segments."
            )
        new, is_used = self.preparation.apply(table)
        by = time = None
        if self.context and self.context[0].keeps_rows_apart:
            cells = self.context[0]._replace(weight=None).read(table)
            has_context = cells.is_usable()
            new, is_used = new[has_context[is_used]], is_used & has_context
            by, time, _ = cells.take(np.flatnonzero(is_used))
        if not len(new):
            nothing = np.arange(0)
            scored = Scored(np.empty(0), nothing, []) if self.scorer else None
            return label_columns(Placed(nothing, nothing, nothing > 0), True, is_used, scored)
        scored = self.scorer.score(table, self.preparation, new, is_used) if self.scorer else None
        return label_columns(self._placed(new, by, time), self.is_finding, is_used, scored)

    def _placed(self, new: np.ndarray, by: pd.DataFrame | None, time: pd.Series | None) -> Placed:
        coding = rule_coding = self.preparation.coding
        rows = new
        if self.context:
            _, context = self.context
            rows, rule_coding = context.append(new, by, time), replace(coding, context=context)
        found = self.dbscan.apply(rows, rule_coding) if self.dbscan else None
        if self.placer:
            return self.placer.place(new, coding, found)._replace(steadiness=None)
        assert found
        assert self.dbscan
        segments = found.labels
        if self.context:
            fitted = Labelling(self.dbscan.labels, self.dbscan.is_core)
            segments = segments_within_groups(rows, segments, self.dbscan.rows, fitted, rule_coding)
        return Placed(found.labels, segments, found.is_core)


def _from_arrays(saved: NpzFile, path: Path) -> Model:
    described = json.loads(saved["description"].item())
    if (version := described["format_version"]) > FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}, which needs a newer densweep")

    def named(prefix: str) -> dict[str, np.ndarray]:
        return {name.removeprefix(prefix): saved[name] for name in saved if name.startswith(prefix)}

    dbscan = placer = scorer = context = None
    if setting := described["setting"]:
        dbscan = DbscanRule(setting, saved["rows"], saved["labels"], saved["is_core"])
    if "context" in described:
        columns, coding = described["context"]
        context = ContextColumns(*columns), Context(**coding)
    if version > 1 and not (context and context[0].keeps_rows_apart):
        placer = Placer(from_arrays(named("labeller.")), saved["bounds"])
    if version > 1:
        usual = UsualRows(described["usual_rows"]) if described["usual_rows"] else None
        scorer = Scorer(OutlierModel(**named("outliers.")), usual)
    return Model(
        Preparation.from_json(described["preparation"]),
        dict(described["reading"]),
        Habits(**described.get("habits", {})),
        described.get("is_finding", True),
        dbscan,
        placer,
        scorer,
        context,
    )
