"""The one exception that means "fix your input" rather than "report a bug"."""


class InputError(ValueError):
    """Data or settings that densweep cannot use. The message names the cause."""
