"""Column names in one form, so that what a user types finds what a file holds."""

import unicodedata
from collections import Counter
from collections.abc import Sequence


def column_names(given: Sequence[object]) -> list[str]:
    """Distinct names in one Unicode form. A repeat is numbered as pandas would number it."""
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, each in enumerate(given, 1):
        base = name = tidy_name(str(each)) or f"column_{position}"
        while name in names:
            repeats[base] += 1
            name = f"{base}.{repeats[base]}"
        names[name] = None
    return list(names)


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
