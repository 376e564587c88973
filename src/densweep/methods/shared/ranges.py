"""A check on parameters that are real numbers."""

import math
from numbers import Real

from densweep.errors import InputError


def require_between(
    value: object, name: str, least: float, most: float, or_least: bool = False
) -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and (least < value < most or (or_least and value == least))):  # type: ignore[operator]
        lower = f"of at least {least}" if or_least else f"above {least}"
        upper = f" and below {most}" if most < math.inf else ""
        raise InputError(f"{name} must be a finite number {lower}{upper}, not {value!r}")
