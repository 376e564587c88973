"""Run one method for a study, on as many rows as it can afford, and store what it found."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from densweep.engine.sampling import generator
from densweep.errors import InputError
from densweep.methods.shared.method import Data
from densweep.methods.shared.registry import method_named

FAMILIES = ("density", "partitioning", "hierarchical", "grid")
SCORED_ROWS = 2000  # every method's sample is at least this large
_IN_PLACE_OF_K = ("height", "init")


class Result(NamedTuple):
    method: str
    title: str
    family: str
    citation: str
    skipped: str | None  # the reason; then the fields below are empty
    parameters: dict[str, Any]
    rows: np.ndarray  # which of the used rows were clustered, ascending
    labels: np.ndarray  # one for each of `rows`
    details: dict[str, Any]  # the other fields of the method's `Clustering`

    @property
    def excuse(self) -> str:
        return why_skipped([self.title], str(self.skipped))

    def labels_of(self, rows: np.ndarray) -> np.ndarray:
        """`rows` must be among those that were clustered."""
        return self.labels[np.searchsorted(self.rows, rows)]

    def save(self, path: Path) -> None:
        content = self._asdict() | {f"details.{key}": each for key, each in self.details.items()}
        del content["details"]
        arrays = {key: each for key, each in content.items() if isinstance(each, np.ndarray)}
        rest = {key: each for key, each in content.items() if key not in arrays}
        np.savez(path, allow_pickle=False, json=json.dumps(rest), **arrays)

    @staticmethod
    def load(path: Path) -> "Result":
        with np.load(path) as saved:
            content = dict(saved) | json.loads(saved["json"].item())
        details = {key[8:]: each for key, each in content.items() if key.startswith("details.")}
        return Result._make((content | {"details": details})[name] for name in Result._fields)


def why_skipped(titles: list[str], reason: str) -> str:
    stop = "" if reason.endswith((".", "?")) else "."
    return f"{', '.join(titles)} {'were' if titles[1:] else 'was'} skipped: {reason}{stop}"


def in_reading_order(results: list[Result]) -> list[Result]:
    """DBSCAN, and then family after family. The order says nothing of merit."""
    return sorted(
        results,
        key=lambda each: (each.method != "dbscan", FAMILIES.index(each.family), each.method),
    )


def sampled_rows(rows: int, most: int, seed: int) -> np.ndarray:
    """A smaller sample lies within a larger one, so any two methods share the smaller's rows."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(generator(seed, "methods", 0).permutation(rows)[:most])


def run_method(name: str, data: Data, k: int, given: dict[str, Any]) -> Result:
    """A method that cannot run is skipped with the reason, so that the study still ends."""
    method = method_named(name)
    about = name, method.title, method.family, method.citation
    takes_k = "k" in method.parameters and given.keys().isdisjoint(_IN_PLACE_OF_K)
    planned = {"k": k} if takes_k else {}
    reason = method.needs.refusal(data.metric)
    if not reason:
        rows = sampled_rows(data.rows, max(method.most_rows(data), SCORED_ROWS), data.seed)
        try:
            found = method.fit(
                data.take(rows) if len(rows) < data.rows else data, **planned | given
            )
        except InputError as error:
            reason = str(error)
        except Exception as error:
            reason = f"it failed with {type(error).__name__}: {error}"
        else:
            details = {field.name: getattr(found, field.name) for field in fields(found)}
            parameters, labels = details.pop("parameters"), details.pop("labels")
            return Result(*about, None, parameters, rows, labels, details)
    return Result(*about, reason, {}, np.arange(0), np.arange(0), {})
