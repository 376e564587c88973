"""Durations as people write them."""

import re
from datetime import timedelta
from fractions import Fraction

from densweep.errors import InputError

# Each unit's usual spelling, the pattern of all its spellings, and its microseconds.
UNITS = (
    ("d", "d|days?", 86_400_000_000),
    ("h", "h|hrs?|hours?", 3_600_000_000),
    ("min", "mins?|minutes?", 60_000_000),
    ("s", "s|secs?|seconds?", 1_000_000),
    ("ms", "ms|milliseconds?", 1_000),
    ("us", "us|microseconds?", 1),
    ("w", "w|weeks?", 604_800_000_000),
)
_PART = r"\s*(\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})\s*([a-z]+)\s*"


def parse_duration(text: str) -> timedelta:
    """A lone `m` is refused, because it could mean minutes, months or metres.

    >>> parse_duration("1h 30min") == parse_duration("1.5 hours") == timedelta(minutes=90)
    True
    """
    problem = InputError(
        f"window must be a duration such as 90s, 30min, 1.5h or 2d, or a number, not {text!r}"
    )
    parts = re.findall(_PART, text.lower())
    if not parts or re.sub(_PART, "", text.lower()):
        raise problem
    total = Fraction(0)
    for amount, unit in parts:
        sizes = [size for _, spellings, size in UNITS if re.fullmatch(spellings, unit)]
        if not sizes:
            raise problem
        total += Fraction(amount) * sizes[0]
    try:
        return timedelta(microseconds=round(total))
    except OverflowError:
        raise problem from None
