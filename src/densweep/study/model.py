"""A study's saved model: plain arrays and JSON, from which new rows are labelled."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from densweep.engine.single import have_enough_neighbors, label_new_rows
from densweep.errors import InputError
from densweep.tables.preparation import Preparation
from densweep.tables.table import Habits, Table
from densweep.tables.write import labelled

FORMAT_VERSION = 1


@dataclass
class Model:
    preparation: Preparation
    reading: dict[str, Any]  # the options that the training file was read with
    setting: dict[str, Any] | None  # eps and min_pts; None if the study found no clusters
    rows: np.ndarray  # the coded training rows; for precomputed distances, none
    labels: np.ndarray
    is_core: np.ndarray
    habits: Habits = field(default_factory=Habits)  # of the training file

    @staticmethod
    def of(
        preparation: Preparation,
        reading: dict[str, Any],
        setting: dict[str, Any] | None,
        rows: np.ndarray,
        labels: np.ndarray,
        is_core: np.ndarray | None,
        habits: Habits,
    ) -> "Model":
        """Keeps no rows that it will never compare with."""
        if is_core is None:
            return Model(preparation, reading, None, rows[:0], labels[:0], np.zeros(0, np.bool_))
        is_precomputed = preparation.coding.metric.name == "precomputed"
        # Only a category must be spelt as before. Any other column may turn out to be numbers.
        kinds = dict(zip(preparation.columns, preparation.kinds, strict=True))
        habits = replace(
            habits, texts=[name for name in habits.texts if kinds.get(name) == "category"]
        )
        rows = rows[:0] if is_precomputed else rows
        return Model(preparation, reading, setting, rows, labels, is_core, habits)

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
        try:
            with np.load(path, allow_pickle=False) as saved:
                description = json.loads(saved["description"].item())
                version = description["format_version"]
                arrays = (
                    [saved[name] for name in ("rows", "labels", "is_core")]
                    if version == FORMAT_VERSION
                    else []
                )
        except FileNotFoundError:
            raise InputError(
                f"{path.parent} holds no finished study: {path.name} is missing"
            ) from None
        except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
            raise InputError(f"{path} is damaged, or not a densweep model: {error}") from None
        if version != FORMAT_VERSION:
            raise InputError(f"{path} has format version {version}, which needs a newer densweep")
        preparation = Preparation.from_json(description["preparation"])
        habits = Habits(**description.get("habits", {}))
        rows, labels, is_core = arrays
        reading, setting = description["reading"], description["setting"]
        return Model(preparation, reading, setting, rows, labels, is_core, habits)

    def reading_options(self, source: Path) -> dict[str, Any]:
        """The training file's options, for a file like it. Others are detected afresh."""
        is_alike = source.suffix.lower() == self.reading.get("suffix")
        options = {
            key: value for key, value in self.reading.items() if is_alike and key != "suffix"
        }
        return options | {"baskets": self.preparation.kinds == ["basket"], "habits": self.habits}

    def predict(self, table: Table) -> pd.DataFrame:
        """Each row joins the lowest-numbered cluster with a core row within eps, else the noise.

        Its role is core if at least MinPts training rows lie within eps of it.
        """
        if self.setting is None:
            raise InputError(
                "the study found no clusters, so there are no clusters to assign rows to"
            )
        eps, min_pts, coding = self.setting["eps"], self.setting["min_pts"], self.preparation.coding
        new, is_used = self.preparation.apply(table)
        core_labels = self.labels[self.is_core]
        if not len(new):
            labels, is_core = core_labels[:0], self.is_core[:0]
        elif coding.metric.name == "precomputed":
            from densweep.engine.linking.graph import label_by_distances

            labels = label_by_distances(new[:, self.is_core], core_labels, eps)
            is_core = (new <= eps).sum(axis=1) >= min_pts
        else:
            labels = label_new_rows(
                coding.stacked(new, self.rows[self.is_core]), core_labels, eps, None
            )
            is_core = have_enough_neighbors(
                coding.stacked(new, self.rows), len(new), eps, min_pts, None
            )
        return labelled(table.frame, is_used, labels, is_core & (labels >= 0))
