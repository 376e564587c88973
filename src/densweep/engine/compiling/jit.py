"""Compile kernels on first use, so that importing the engine never loads Numba.

Kernels are ordinary Python functions. They allocate nothing and release the GIL: callers pass
every array in and spread the work over threads.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from inspect import isfunction
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from densweep.sources import PACKAGE, digest_files

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime (_nrt), threads do not fight over the arrays' reference counts.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_unregistered_helpers: list[Callable[..., Any]] = []
_lock = threading.Lock()

# Casts for kernels. An unsigned position spares each array look-up a test for a negative index,
# and a cast keeps Numba from compiling a helper once more for a literal argument.
as_position: Callable[[Any], Any] = np.uint32
as_int: Callable[[Any], Any] = np.int64


def helper(function: Function) -> Function:
    """Let kernels call `function`. It stays callable from Python."""
    _unregistered_helpers.append(function)
    function.__dict__["is_helper"] = True
    return function


class Kernel:
    """A function that runs compiled."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._compiled: Callable[..., Any] | None = None

    def choose(self, interpret: bool) -> Callable[..., Any]:
        """On a small table, a kernel without lanes is done before Numba would have loaded."""
        return self._function if interpret else self

    def __call__(self, *arguments: Any) -> Any:
        with _lock:
            if self._compiled is None:
                self._compiled = _compile(self._function)
        return self._compiled(*arguments)


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    import numba
    from numba.extending import register_jitable

    import densweep.engine.compiling.lanes_llvm  # noqa: F401

    while _unregistered_helpers:
        register_jitable(forceinline=True, **_OPTIONS)(_unregistered_helpers.pop())
    # Numba names the cache file after the function, and would miss an edit to a helper.
    function.__qualname__ += "_" + _digest(frozenset(_homes(function.__globals__)))
    kernel = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # raised when neither the package nor the home folder is writable
        kernel.enable_caching()
    return kernel


def _homes(module: dict[str, Any]) -> Iterator[Path]:
    """A module's file, and those of the helpers that it imports, directly or not."""
    yield Path(module["__file__"])
    for value in list(module.values()):
        if isfunction(value) and hasattr(value, "is_helper") and value.__globals__ is not module:
            yield from _homes(value.__globals__)


@cache
def _digest(homes: frozenset[Path]) -> str:
    """Any kernel may depend on the engine's types and constants."""
    return digest_files(sorted(homes.union(PACKAGE.glob("engine/**/*.py"))))


def read_only(table: np.ndarray) -> np.ndarray:
    """A caller's array as the one type that kernels take, whatever its layout and flags."""
    view = np.require(table, None, ["C", "A", "E"]).view()
    view.flags.writeable = False
    return view
