"""Exact DBSCAN at every (eps, MinPts) from one search."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from densweep.errors import InputError

if TYPE_CHECKING:
    from densweep.api import analyze, load
    from densweep.engine.estimator import DBSCAN, dbscan
    from densweep.engine.grid import Grid, sweep
    from densweep.methods.shared.method import Clustering
    from densweep.methods.shared.registry import cluster
    from densweep.notebook.study import Study
    from densweep.stats.setting.recommend import recommend
    from densweep.stats.significance.dependence import dependence_test
    from densweep.stats.significance.separation import separation_test

__all__ = [
    "DBSCAN",
    "Clustering",
    "Grid",
    "InputError",
    "Study",
    "analyze",
    "cluster",
    "dbscan",
    "dependence_test",
    "load",
    "recommend",
    "separation_test",
    "sweep",
]

# Loaded on first use: the workflow starts many short jobs that need only NumPy.
_HOMES = {
    "analyze": "api",
    "load": "api",
    "Study": "notebook.study",
    "DBSCAN": "engine.estimator",
    "dbscan": "engine.estimator",
    "Grid": "engine.grid",
    "sweep": "engine.grid",
    "cluster": "methods.shared.registry",
    "Clustering": "methods.shared.method",
    "recommend": "stats.setting.recommend",
    "separation_test": "stats.significance.separation",
    "dependence_test": "stats.significance.dependence",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
