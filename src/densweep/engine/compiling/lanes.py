"""SIMD vectors of sixteen float64 values. As in processor manuals, each place is a *lane*.

Inside a kernel, lanes live in vector registers (see `lanes_llvm`), take the arithmetic operators,
and compare to an integer mask whose bit i stands for lane i. Outside, they are NumPy arrays. So
one formula, written with these functions, serves both the search kernels and the full matrix.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

WIDTH = 16

Lanes = Any


def padded(size: int, dtype: type = np.float64) -> np.ndarray:
    """Zeros with room after them, so that a load at the last value stays inside the array."""
    return np.zeros(size + WIDTH, dtype)[:size]


def full(value: float) -> Lanes:
    return np.float64(value)


def load(array: np.ndarray, at: int) -> Lanes:
    return array[at]


def where(mask: Any, chosen: Lanes, otherwise: Lanes) -> Lanes:
    return np.where(mask, chosen, otherwise)


def larger(left: Lanes, right: Lanes) -> Lanes:
    """`left` where it is the larger, else `right`, also where `left` is NaN."""
    return np.where(left > right, left, right)


def smaller(left: Lanes, right: Lanes) -> Lanes:
    """`left` where it is the smaller, else `right`, also where `left` is NaN."""
    return np.where(left < right, left, right)


def sqrt(values: Lanes) -> Lanes:
    return np.sqrt(values)


def arcsin(values: Lanes) -> Lanes:
    return np.arcsin(values)


def power(values: Lanes, exponent: float) -> Lanes:
    # np.power has vector code of its own, which rounds differently from the C library's.
    return np.float_power(values, exponent)


def shared_bits(left: Lanes, right: Lanes) -> Lanes:
    """How many bits are set in both, reading each float as a 64-bit word."""
    return np.bitwise_count(left.view(np.uint64) & right.view(np.uint64))


def _only_in_kernels(name: str) -> Callable[..., Any]:
    def placeholder(*arguments: Any) -> Any:
        raise TypeError(f"lanes.{name} can only be called from a compiled kernel")

    placeholder.__name__ = name
    return placeholder


store = _only_in_kernels("store")  # (array, at, lanes)
lane = _only_in_kernels("lane")  # (lanes, i): the value in lane i
first_lane = _only_in_kernels("first_lane")  # (mask): the lowest lane that is set

# Narrow lanes hold float32, and serve only to filter.
narrow_zeros = _only_in_kernels("narrow_zeros")
load_narrow = _only_in_kernels("load_narrow")  # (array, at)
add_squared_difference = _only_in_kernels("add_squared_difference")  # (sum, narrow, array, at)
widen = _only_in_kernels("widen")
