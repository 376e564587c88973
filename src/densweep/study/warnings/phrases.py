"""Lists in sentences, for the warnings and the report."""

from collections.abc import Iterable


def some_of(items: Iterable[str], most: int = 6, total: int = 0) -> str:
    """As in "a, b and 3 more". `total` counts the items, if not all of them are given."""
    given = list(items)
    shown = given[:most]
    if more := max(total, len(given)) - len(shown):
        shown.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
