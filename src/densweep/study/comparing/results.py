"""Run one method for a study, on as many rows as it can afford."""

import logging
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from densweep.engine.sampling import generator
from densweep.errors import InputError
from densweep.methods.dbscan import Cores
from densweep.methods.shared.method import Clustering, Data
from densweep.methods.shared.registry import method_named
from densweep.methods.shared.width import NOT_WIDE, is_wide
from densweep.study.comparing.choice import Parameters
from densweep.study.prepare import Prepared
from densweep.study.search import Cut, real_variant

FAMILIES = ("density", "partitioning", "hierarchical", "grid")
SCORED_ROWS = 2000  # every method's sample is at least this large
_IN_PLACE_OF_K = ("height", "init")
# These would come again on any machine. Other errors, such as a lack of memory, fail the job.
_CERTAIN_ERRORS = (ValueError, TypeError, ArithmeticError, LookupError)


class Result(NamedTuple):
    method: str
    title: str
    family: str
    citation: str
    skipped: str | None  # the reason; then the fields below are empty
    parameters: Parameters
    rows: np.ndarray  # which of the used rows were clustered, ascending
    labels: np.ndarray  # one for each of `rows`
    details: dict[str, Any]  # the other fields of the method's `Clustering`

    @property
    def excuse(self) -> str:
        return why_skipped([self.title], str(self.skipped))

    def labels_of(self, rows: np.ndarray) -> np.ndarray:
        """`rows` must be among those that were clustered."""
        return self.labels[np.searchsorted(self.rows, rows)]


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


def method_data(prepared: Prepared, seed: int) -> Data:
    return Data(*real_variant(prepared.tamed()).plain, prepared.preparation.names, seed)


def run_in_study(
    name: str, prepared: Prepared, seed: int, k: int | None, given: Parameters, shown: Cut | None
) -> Result:
    """Unless it is given parameters of its own, DBSCAN is compared as it is `shown`."""
    data = method_data(prepared, seed)
    if name == "dbscan" and shown:
        if not given:
            is_tame = prepared.is_tame
            found = Cores(shown.labels[is_tame], dict(shown.setting), shown.is_core[is_tame])
            return _result(name, np.arange(data.rows), found)
        given = {**shown.setting, **given}
    return run_method(name, data, k, given)


def run_method(name: str, data: Data, k: int | None, given: Parameters) -> Result:
    """A method that cannot run is skipped with the reason, so that the study still ends."""
    method = method_named(name)
    if refusal := method.needs.refusal(data.metric):
        return _skipped(name, refusal)
    if method.is_for_wide_tables and not is_wide(data.table, data.coding):
        return _skipped(name, NOT_WIDE)
    if k and "k" in method.parameters and given.keys().isdisjoint(_IN_PLACE_OF_K):
        given = {"k": k} | given
    affordable = method.most_rows(data)
    # Once it is only a sample, a third of the rows shows as much, and takes far less time.
    most = affordable if affordable >= data.rows else affordable // 3
    rows = sampled_rows(data.rows, max(most, SCORED_ROWS), data.seed)
    try:
        return _result(
            name, rows, method.fit(data.take(rows) if len(rows) < data.rows else data, **given)
        )
    except MemoryError:
        raise
    except InputError as error:
        return _skipped(name, str(error))
    except _CERTAIN_ERRORS as error:
        logging.getLogger(__name__).exception("%s failed", method.title)
        return _skipped(name, f"it failed with {type(error).__name__}: {error}")


def _result(name: str, rows: np.ndarray, found: Clustering) -> Result:
    method = method_named(name)
    details = {field.name: getattr(found, field.name) for field in fields(found)}
    parameters, labels = details.pop("parameters"), details.pop("labels")
    return Result(
        name, method.title, method.family, method.citation, None, parameters, rows, labels, details
    )


def _skipped(name: str, reason: str) -> Result:
    nothing = np.arange(0)
    return _result(name, nothing, Clustering(nothing, {}))._replace(skipped=reason)
