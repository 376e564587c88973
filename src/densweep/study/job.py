"""Run a script's `main` as a job: its parameters become options, and its errors one clear line.

Rules call `python -m densweep.study.job SCRIPT --log LOG ...`, which also logs a failed import.
"""

import argparse
import faulthandler
import json
import resource
import runpy
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO, get_args, get_origin

from densweep.errors import BAD_INPUT, FAILED, InputError
from densweep.study.parts import Parts

FINISHED = "Finished in "  # starts the last line of a successful job's log
_OPTION_TYPES = (Path, str, int, float)


def _run(main: Callable[..., None]) -> None:
    """A parameter of any other type than a path, a string or a number is read as JSON."""
    parser = argparse.ArgumentParser(description=main.__globals__["__doc__"])
    parser.add_argument("--log", type=Path, required=True)
    for name, kind in main.__annotations__.items():
        if name != "return":
            is_list = get_origin(kind) is list and get_args(kind) == (Path,)
            read = Path if is_list else kind if kind in _OPTION_TYPES else json.loads
            option = "--" + name.replace("_", "-")
            parser.add_argument(option, type=read, nargs="*" if is_list else None, required=True)
    arguments = vars(parser.parse_args())

    with _logged(arguments.pop("log")) as log:
        started = time.perf_counter()
        _call(main, arguments)
        seconds = time.perf_counter() - started
        print(f"{FINISHED}{seconds:.2f} s, with a peak of {_peak_mb():.0f} MB", file=log)


def _call(main: Callable[..., None], arguments: dict[str, Any]) -> None:
    """Snakemake has checked the inputs and removed the outputs, so a missing path is an output."""

    def redirected(value: Any) -> Any:
        if isinstance(value, list):
            return [redirected(each) for each in value]
        return parts.beside(value) if isinstance(value, Path) and not value.exists() else value

    with Parts() as parts:
        main(**{name: redirected(value) for name, value in arguments.items()})


@contextmanager
def _logged(path: Path) -> Iterator[TextIO]:
    """A failure goes to the terminal too, since a full disk leaves no room for it in the log."""
    try:
        with path.open("w", encoding="utf-8", errors="backslashreplace") as log:
            print(*sys.argv, file=log, flush=True)
            faulthandler.enable(log)
            try:
                yield log
            finally:
                faulthandler.disable()
    except Exception as error:
        import traceback

        is_bad_input = isinstance(error, InputError)
        cause = BAD_INPUT if is_bad_input else f"{FAILED}{type(error).__name__}: "
        cause += " ".join(str(error).strip().splitlines())
        with suppress(OSError), path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            print("" if is_bad_input else traceback.format_exc(), cause, sep="", file=log)
        print(cause, file=sys.stderr)
        sys.exit(2 if is_bad_input else 1)


def _peak_mb() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def _run_script() -> None:
    del sys.argv[0]
    with _logged(Path(sys.argv[sys.argv.index("--log") + 1])):
        main = runpy.run_path(sys.argv[0])["main"]
    _run(main)


if __name__ == "__main__":
    _run_script()
