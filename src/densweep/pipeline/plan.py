"""What the rules need to know of the configured studies, each of which is known by its folder."""

import json
from pathlib import Path
from typing import Any

from densweep.lesson.rings import RING_COUNT
from densweep.lesson.rings import SETTING as RING_SETTING
from densweep.methods.shared.registry import FILES as METHOD_FILES
from densweep.pipeline.config import Config, LessonEntry, TableEntry
from densweep.pipeline.digests import code_digest, file_digest
from densweep.study import layout
from densweep.study.comparing.choice import Parameters
from densweep.study.options.parsing import checked
from densweep.study.results import GridValues
from densweep.tables.size import Size, size_of

CHECKSUM = "{study}/steps/checksum.json"
RECORD = "{study}/steps/preparation.json"
_BATCH = 25  # replicates in one job
_BUNDLE = 8  # batches in one submission to a cluster
_MOST_THREADS = 16


class Plan:
    def __init__(self, given: dict[str, Any], prefix: str = "") -> None:
        self.prefix = prefix  # a module's, which Snakemake puts before the wildcard {study}
        self.config = checked(Config, given)
        self.names = {study.folder: name for name, study in self.config.named().items()}
        self.studies = list(self.names)
        self.tables = [table.folder for table in self.config.tables.values()]
        self.lesson = self.config.lesson.folder
        self.enabled = self.studies if self.config.lesson.enabled else self.tables
        # The methods are compared on the lesson's rings as if those were one more study.
        self.rings = f"{self.lesson}/{layout.RINGS}"
        self.names[self.rings] = "lesson: rings"

    def __getitem__(self, study: str) -> LessonEntry | TableEntry:
        return self.config.tables.get(self.names[study], self.config.lesson)

    def results(self) -> list[str]:
        """As far as they are known before any table is read."""
        files = [f"{study}/{name}" for study in self.enabled for name in self[study].result_names]
        maps = [each for each in self.tables if not self.is_metric_open(each) and self.is_map(each)]
        return files + [f"{study}/{layout.PLACES}" for study in maps]

    def is_metric_open(self, study: str) -> bool:
        """Whether the table's columns decide the metric."""
        return isinstance(entry := self[study], TableEntry) and entry.metric is None

    def is_map(self, study: str) -> bool:
        """If the metric is open, this holds only once the table is prepared."""
        if not self.is_metric_open(study):
            return getattr(self[study], "metric", None) == "geographic"
        record = Path(self.prefix + RECORD.format(study=study))
        saved = json.loads(record.read_bytes())["preparation"] if record.exists() else None
        return saved is not None and saved["coding"]["metric"][0] == "geographic"

    def source(self, study: str) -> Path:
        return self.config.tables[self.names[study]].path

    def checksum(self, study: str) -> str | None:
        """A table that another rule makes may be still to come, or temporary and gone again."""
        if self.source(study).exists():
            return file_digest(self.source(study))
        last = Path(self.prefix + CHECKSUM.format(study=study))
        return json.loads(last.read_bytes()) if last.exists() else None

    def model_reading(self, study: str) -> dict[str, Any]:
        entry = self[study]
        return entry.model_reading(entry.path) if isinstance(entry, TableEntry) else {}

    def size(self, study: str) -> Size:
        if isinstance(entry := self[study], LessonEntry):
            return Size(entry.candidates, 10 * entry.candidates)
        return size_of(entry.path) if entry.path.exists() else Size(0, 0)

    def threads(self, study: str) -> int:
        """A small table is done sooner with one thread for each of many jobs."""
        return 1 if self.size(study).is_small else _MOST_THREADS

    def given_grid(self, study: str) -> GridValues | None:
        eps, min_pts = self[study].eps, self[study].min_pts
        return {"eps": list(eps), "min_pts": list(min_pts)} if eps and min_pts else None

    def batches(self, study: str) -> list[tuple[int, int]]:
        """Always whole ones, so that asking for more replicates reuses every finished batch."""
        firsts = range(1, self[study].replicates + 1, _BATCH)
        return [(first, first + _BATCH - 1) for first in firsts]

    def bundles(self, study: str) -> list[list[tuple[int, int]]]:
        batches = self.batches(study)
        return [batches[start : start + _BUNDLE] for start in range(0, len(batches), _BUNDLE)]

    def method_digest(self, study: str) -> str | None:
        """Of the method that `use` names, which no script imports by name."""
        file = METHOD_FILES.get(self[study].wishes["use"])
        return code_digest(file) if file else None

    def k(self, study: str) -> int | None:
        return RING_COUNT if study == self.rings else self[study].k

    def parameters(self, study: str, method: str) -> Parameters:
        fixed = RING_SETTING if (study, method) == (self.rings, "dbscan") else {}
        return fixed | self[study].compared[method]

    def by_method_figures(self) -> dict[tuple[str, ...], list[str]]:
        """The studies that have each set of figures of the methods."""
        found: dict[tuple[str, ...], list[str]] = {}
        for study in self.studies:
            names = tuple(
                name for name in self[study].figure_names if name in layout.METHOD_FIGURES
            )
            if names:
                found.setdefault(names, []).append(study)
        return found
