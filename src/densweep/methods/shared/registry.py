"""The methods by name, and `densweep.cluster`. A method is imported only when it is asked for."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from densweep.engine.settings import require_whole
from densweep.engine.source import coded
from densweep.engine.workers import thread_count
from densweep.errors import InputError, unknown_name
from densweep.methods.shared.checks import require_one_of
from densweep.methods.shared.method import Clustering, Data, Method

FILES = {path.stem: path for path in sorted(Path(__file__).parents[1].glob("[a-z]*.py"))}
NAMES = list(FILES)


def require_known(name: str, parameters: Iterable[str] = ()) -> None:
    require_one_of(name, "method", NAMES)
    for parameter in parameters:
        if parameter not in (known := method_named(name).parameters):
            raise InputError(f"{name}: {unknown_name('parameter', str(parameter), known)}")


def method_named(name: str) -> Method:
    return import_module(f"densweep.methods.{name}").METHOD


def cluster(
    X: Any,
    method: str,
    *,
    metric: str | None = None,
    p: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    **parameters: Any,
) -> Clustering:
    """Cluster every row of `X` by one method. docs/methods.md describes each.

    Args:
        X: An array or data frame, used as given, without scaling; as for `sweep`.
        method: Its name, such as "pam".
        metric: As for `sweep`. It is euclidean if not given, except for ROCK.
        p: The exponent of `minkowski`.
        seed: Seeds random starts and samples.
        threads: How many to use; all available cores if not given. Labels do not depend on it.
        parameters: The method's own, such as `k`. Those not given are drawn from the data.

    Raises:
        InputError: A `ValueError` that names the parameter, or the row and column, at fault.
    """
    require_known(method, parameters)
    chosen = method_named(method)
    require_whole(seed, "seed", 0)
    thread_count(threads)
    if not metric:
        X, metric = chosen.metric(X)
    table, coding = coded(X, metric, p)
    if refusal := chosen.needs.refusal(coding.metric.name):
        raise InputError(f"{method} {refusal}")
    columns = list(getattr(X, "columns", range(table.shape[1])))
    return chosen.fit(Data(table, coding, columns, int(seed), threads), **parameters)
