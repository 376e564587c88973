"""Lengths and durations, read and shown with their units."""

import math
import re
from datetime import timedelta
from decimal import Decimal

from densweep.engine.inputs.durations import UNITS
from densweep.errors import InputError

_LENGTH = re.compile(r"\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?)\s*(k?m)\s*", re.IGNORECASE)


def parse_length(text: str) -> float:
    """Kilometres, the unit of the geographic metric. `200m` is the very same float as 0.2."""
    if match := _LENGTH.fullmatch(text):
        amount, unit = match.groups()
        kilometres = float(Decimal(amount).scaleb(-3 if unit.lower() == "m" else 0))
        if 0 < kilometres < math.inf:
            return kilometres
    raise InputError(f"eps must be a positive number, or a length like 200m or 1.5km, not {text!r}")


def show_length(kilometres: float, digits: int = 6) -> str:
    """To so many significant digits, in metres if it is less than a kilometre."""
    rounded = Decimal(f"{kilometres:.{digits}g}")
    return f"{rounded.scaleb(3):f} m" if rounded < 1 else f"{rounded:f} km"


def show_duration(duration: timedelta) -> str:
    """Exactly, as in `1 h 30 min`. `parse_duration` reads it back."""
    left, parts = duration // timedelta(microseconds=1), []
    for unit, _, size in UNITS:
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count} {unit}")
    return " ".join(parts) or "0 s"
