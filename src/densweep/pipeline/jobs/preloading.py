"""What the fork server does once, so that its jobs need not.

Nothing here may stop the server: a job that meets the same error logs it.
"""

import gc
import runpy
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module

from densweep.engine.workers import available_threads

_MODULES = (
    "pandas",
    "densweep.tables.read",
    "densweep.study.prepare",
    "numba",
    "densweep.study.hypotheses",
    "densweep.methods.kmeans",
    "sklearn.cluster",
    "densweep.report.figures.methods",
    "densweep.report.page.render",
)


def loading_steps() -> list[Callable[[], None]]:
    """Short steps, in the order in which a study needs them."""
    imports = [partial(import_module, name) for name in _MODULES]
    steps: list[Callable[[], object]] = [*imports[:4], _load_kernels, *imports[4:], _load_fonts]
    return [partial(_take, step) for step in steps]


@cache
def load_script(script: str) -> None:
    _take(partial(runpy.run_path, script))


def adopt_thread_limit() -> None:
    """Arrow read the server's limit when it was imported."""
    if arrow := sys.modules.get("pyarrow"):
        arrow.set_cpu_count(available_threads())


def _take(step: Callable[[], object]) -> None:
    gc.disable()  # nearly all that an import makes stays alive
    with suppress(Exception):
        step()
    gc.freeze()  # or each job's collector would touch, and so copy, all of the server's pages
    gc.enable()


def _load_kernels() -> None:
    import numpy as np

    from densweep.engine.grid import sweep

    sweep(np.arange(64.0).reshape(32, 2), eps=1.0, min_pts=[3, 5], threads=1)


def _load_fonts() -> None:
    from densweep.report.figures.style import warm_up

    warm_up()
