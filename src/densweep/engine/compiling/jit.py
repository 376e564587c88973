"""Compile kernels on first use, so that importing the engine never loads Numba.

Kernels are ordinary Python functions. They allocate nothing and release the GIL: callers pass
every array in and spread the work over threads.
"""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from densweep.engine.compiling.fingerprint import fingerprint
from densweep.sources import digest_files

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime (_nrt), threads do not fight over the arrays' reference counts.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS: dict[str, Any] = {"forceinline": True}
_KERNEL_OPTIONS: dict[str, Any] = {"nogil": True}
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

    def __call__(self, *arguments: Any) -> Any:
        with _lock:
            if self._compiled is None:
                self._compiled = _compile(self._function, arguments)
        return self._compiled(*arguments)


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any]:
    import numba
    from numba.extending import register_jitable

    from densweep.engine.compiling.cache import enable_cache

    compiler = _load_lanes() + repr((_OPTIONS, _HELPER_OPTIONS, _KERNEL_OPTIONS))
    while _unregistered_helpers:
        register_jitable(**_HELPER_OPTIONS, **_OPTIONS)(_unregistered_helpers.pop())
    # Numba names the cache file after the function.
    function.__qualname__ += "_" + fingerprint(function, arguments, compiler)
    kernel = numba.njit(**_KERNEL_OPTIONS, **_OPTIONS)(function)
    enable_cache(kernel)
    return kernel


@cache
def _load_lanes() -> str:
    """Teach Numba the lanes, and return a digest of the code that does so."""
    from densweep.engine.compiling import lanes, lanes_llvm

    return digest_files(Path(str(module.__file__)) for module in (lanes, lanes_llvm))


def read_only(table: np.ndarray) -> np.ndarray:
    """A caller's array as the one type that kernels take, whatever its layout and flags."""
    view = np.require(table, None, ["C", "A", "E"]).view()
    view.flags.writeable = False
    return view
