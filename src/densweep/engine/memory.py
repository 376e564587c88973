"""Refuse work that cannot fit, before it starts."""

from densweep.engine import cgroups
from densweep.errors import TooLargeError

_GIB = 2**30


def search_bytes(rows: int, values: int, depth: int, hierarchies: int) -> int:
    """An estimate of a search's peak, on top of its input."""
    tree, lists, forests = 14 * values + 12, 12 * depth, 64
    return rows * (tree + lists + forests + 36 * hierarchies)


def require_memory(needed: int, work: str) -> None:
    if needed > _GIB // 4 and needed > (limit := memory_limit()):
        raise TooLargeError(
            f"{work} needs about {needed / _GIB:,.1f} GiB of memory, "
            f"but the limit here is {limit / _GIB:,.1f} GiB"
        )


def memory_limit() -> int:
    import psutil

    return int(min(psutil.virtual_memory().available, cgroups.memory_limit()))
