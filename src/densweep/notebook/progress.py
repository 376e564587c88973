"""A progress bar for a terminal or a notebook. Elsewhere there is none."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

_BAR = "{desc:<18} {percentage:3.0f}%|{bar}| {elapsed}"


@contextmanager
def progress(steps: int) -> Iterator[Callable[[str], None]]:
    """Yield a function to call with the name of each step, as it begins."""
    in_notebook = "ipykernel" in sys.modules
    with tqdm(
        total=steps, leave=False, disable=False if in_notebook else None, bar_format=_BAR
    ) as bar:
        begun = 0

        def begin(name: str) -> None:
            nonlocal begun
            bar.n, begun = begun, begun + 1
            bar.set_description_str(name)

        yield begin
