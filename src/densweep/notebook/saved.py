"""A study that is read from its folder."""

import shutil
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from densweep.errors import InputError
from densweep.notebook.frames import labels_frame
from densweep.notebook.study import Study, Writer
from densweep.pipeline.store import load
from densweep.study import summary
from densweep.study.layout import existing_results
from densweep.study.model import Model
from densweep.study.results import Summary


class SavedStudy(Study):
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._model = Model.load(folder / "model.npz")
        try:
            self.summary = load(Summary, folder / "summary.json")
            if (version := self.summary["format_version"]) > summary.FORMAT_VERSION:
                raise InputError(f"it has format version {version}, which needs a newer densweep")
            self.labels = _read_labels(folder / "labels.parquet")
            self.clusters = _read_csv(folder / "clusters.csv")
            has_segments = "answer" in self.summary
            self.segments = _read_csv(folder / "segments.csv") if has_segments else pd.DataFrame()
            self._sweep = _read_csv(folder / "sweep.csv")
            is_compared = self.summary.get("comparison")
            self.methods = _read_csv(folder / "methods.csv") if is_compared else pd.DataFrame()
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(f"the study in {folder} cannot be read: {error}") from None

    @property
    def sweep(self) -> pd.DataFrame:
        return self._sweep

    def _files(self) -> dict[str, Writer]:
        return {
            str(path.relative_to(self._folder)): partial(shutil.copyfile, path)
            for path in existing_results(self._folder)
        }

    def _picture(self) -> bytes:
        name = "answer.png" if "answer" in self.summary else "clusters.png"
        return (self._folder / "figures" / name).read_bytes()


def _read_labels(path: Path) -> pd.DataFrame:
    """In every release, the added columns are those from `cluster` on."""
    names = pq.read_schema(path).names
    return labels_frame(pq.read_table(path, columns=names[names.index("cluster") :]))


def _read_csv(path: Path) -> pd.DataFrame:
    """A category may well be called NA."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""])
