"""The one exception that means "fix your input" rather than "report a bug"."""

# How a job starts the line that says why it stopped.
BAD_INPUT, FAILED = "densweep: ", "densweep failed: "


class InputError(ValueError):
    """Data or settings that densweep cannot use. The message names the cause."""


class TooLargeError(InputError, MemoryError):
    """Work that needs more memory than there is here. On a larger machine it may succeed."""


def unknown_name(kind: str, name: str, known: list[str]) -> str:
    """Say that `name` does not exist, and what the user may have meant."""
    from difflib import get_close_matches

    by_lower_case = {each.lower(): each for each in known}
    for close in get_close_matches(name.lower(), by_lower_case, n=1):
        return f"there is no {kind} {name!r}; did you mean {by_lower_case[close]!r}?"
    listed = ", ".join(known[:24]) + (", ..." if len(known) > 24 else "")
    return f"there is no {kind} {name!r}; the {kind}s are {listed}"
