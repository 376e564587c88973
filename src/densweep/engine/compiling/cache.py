"""Numba's cache of compiled kernels, changed so that a fault in it only costs a compilation.

Numba has no public way to do this. `tests/engine/test_kernel_cache.py` fails if its classes change.
"""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


class _Checksummed(CompileResultCacheImpl):
    """Damaged machine code would crash the process rather than raise an error."""

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        content = dumps(super().reduce(compiled))
        return zlib.crc32(content), content

    def rebuild(self, target_context: Any, saved: tuple[int, bytes]) -> Any:
        checksum, content = saved
        if zlib.crc32(content) != checksum:
            return None
        return super().rebuild(target_context, pickle.loads(content))


class _OptionalCache(FunctionCache):
    _impl_class = _Checksummed

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        try:
            compiled = super().load_overload(signature, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None
        # After a failed or a simultaneous write, the index may point at another signature's code.
        return compiled if compiled and compiled.signature.args == tuple(signature) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that cannot be replaced
            super().save_overload(signature, compiled)


def enable_cache(kernel: Any) -> None:
    with suppress(RuntimeError):  # raised when neither the package nor the home folder is writable
        kernel._cache = _OptionalCache(kernel.py_func)
