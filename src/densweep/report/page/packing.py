"""Arrays in a form that is small in a page, and that a browser reads without parsing."""

import base64
import math
from typing import Any

import numpy as np

_MOST_DIGITS = 13  # beyond them, undoing the scaling leaves rounding errors
_LONGEST_TEXT = 80


def packed(wholes: np.ndarray) -> dict[str, Any]:
    """Whole numbers from 0, in the narrowest unsigned type that holds them."""
    kind = np.min_scalar_type(int(wholes.max(initial=0))).newbyteorder("<")
    return {"bytes": kind.itemsize, "base64": base64.b64encode(wholes.astype(kind).data).decode()}


def packed_amounts(variants: list[np.ndarray], steps: int) -> dict[str, Any]:
    """Code c stands for (origin + c) * 10 ** exponent, and code 0 for a missing value.

    The range is cut into at most `steps` decimal steps, so values with few digits stay exact.
    """
    values = np.array(variants, np.float64)
    is_known = np.isfinite(values)
    known = values[is_known] if is_known.any() else np.zeros(1)
    low, high = known.min(), known.max()
    least_step = max(high / steps - low / steps, max(high, -low) / 10**_MOST_DIGITS, 1e-300)
    exponent = math.ceil(math.log10(least_step))
    wholes = np.rint(np.where(is_known, values, low) / 10.0**exponent).astype(np.int64)
    while wholes.any() and not (wholes % 10).any():
        wholes, exponent = wholes // 10, exponent + 1
    origin = int(wholes.min()) - 1
    codes = np.where(is_known, wholes - origin, 0)
    return {"origin": origin, "exponent": exponent, "codes": list(map(packed, codes))}


def clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
