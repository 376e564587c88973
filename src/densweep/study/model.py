"""A study's saved model: plain arrays and JSON, from which new rows are labelled."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from densweep.engine.labelling import Labelling, predict_dbscan
from densweep.engine.source import joint_source
from densweep.errors import InputError
from densweep.study.labels import Columns, Grouping, cluster_and_role
from densweep.study.prepare import Prepared
from densweep.study.results import Setting
from densweep.tables.preparation import Preparation
from densweep.tables.read import ReadOptions
from densweep.tables.table import Habits, Table

FORMAT_VERSION = 1

Reading = dict[str, Any]  # the options that the training file was read with, and its `suffix`


@dataclass
class Model:
    preparation: Preparation
    reading: Reading
    setting: Setting | None  # None if the study found no clusters
    rows: np.ndarray  # the coded training rows; for precomputed distances, none
    labels: np.ndarray
    is_core: np.ndarray
    habits: Habits = field(default_factory=Habits)  # of the training file

    @staticmethod
    def of(prepared: Prepared, grouping: Grouping, reading: Reading, habits: Habits) -> "Model":
        """Keeps no rows that it will never compare with."""
        preparation, rows = prepared.preparation, prepared.coded
        if grouping.setting is None or preparation.coding.metric.name == "precomputed":
            rows = rows[:0]
        # Only a category must be spelt as before. Any other column may turn out to be numbers.
        kinds = dict(zip(preparation.columns, preparation.kinds, strict=True))
        texts = [name for name in habits.texts if kinds.get(name) == "category"]
        return Model(
            preparation,
            reading,
            grouping.setting,
            rows,
            grouping.labels,
            grouping.is_core,
            replace(habits, texts=texts),
        )

    def save(self, path: Path) -> None:
        description = {
            "format_version": FORMAT_VERSION,
            "preparation": self.preparation.to_json(),
            "reading": self.reading,
            "setting": self.setting,
            "habits": vars(self.habits),
        }
        np.savez(
            path,
            description=json.dumps(description),
            rows=self.rows,
            labels=self.labels,
            is_core=self.is_core,
        )

    @staticmethod
    def load(path: Path) -> "Model":
        if not path.exists():
            raise InputError(f"{path.parent} holds no finished study: {path.name} is missing")
        try:
            with NpzFile(path.open("rb"), own_fid=True) as saved:
                return _from_arrays(saved, path)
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
        """Each row joins the lowest-numbered cluster with a core row within eps, else the noise.

        Its role is core if at least MinPts training rows lie within eps of it.
        """
        if self.setting is None:
            raise InputError(
                "the study found no clusters, so there are no clusters to assign rows to"
            )
        new, is_used = self.preparation.apply(table)
        found = Labelling(self.labels[:0], self.is_core[:0])
        if len(new):
            joint = joint_source(new, self.rows, self.preparation.coding)
            found = predict_dbscan(joint, Labelling(self.labels, self.is_core), **self.setting)
        return cluster_and_role(*found, is_used)


def _from_arrays(saved: NpzFile, path: Path) -> Model:
    description = json.loads(saved["description"].item())
    if (version := description["format_version"]) != FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}, which needs a newer densweep")
    return Model(
        Preparation.from_json(description["preparation"]),
        dict(description["reading"]),
        description["setting"],
        saved["rows"],
        saved["labels"],
        saved["is_core"],
        Habits(**description.get("habits", {})),
    )
