"""Run a script's `main` as a job: its parameters become options, and its errors one clear line."""

import argparse
import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_origin

from densweep.errors import BAD_INPUT, FAILED, InputError

_OPTION_TYPES = (Path, str, int, float)


def run(main: Callable[..., None]) -> None:
    """A parameter of any other type than a path, a string or a number is read as JSON."""
    parser = argparse.ArgumentParser(description=sys.modules[main.__module__].__doc__)
    parser.add_argument("--log", type=Path, required=True)
    for name, kind in main.__annotations__.items():
        if name != "return":
            is_list = get_origin(kind) is list and get_args(kind) == (Path,)
            read = Path if is_list else kind if kind in _OPTION_TYPES else json.loads
            option = "--" + name.replace("_", "-")
            parser.add_argument(option, type=read, nargs="*" if is_list else None, required=True)
    arguments = vars(parser.parse_args())

    with arguments.pop("log").open("w", encoding="utf-8", errors="backslashreplace") as log:
        print(*sys.argv, file=log, flush=True)
        started = time.perf_counter()
        try:
            main(**arguments)
        except Exception as error:
            is_bad_input = isinstance(error, InputError)
            message = (
                f"{BAD_INPUT}{error}"
                if is_bad_input
                else f"{FAILED}{type(error).__name__}: {error}"
            )
            if not is_bad_input:
                import traceback

                traceback.print_exc(file=log)
            for stream in log, sys.stderr:
                print(message, file=stream)
            sys.exit(2 if is_bad_input else 1)
        seconds = time.perf_counter() - started
        print(f"Finished in {seconds:.2f} s, with a peak of {_peak_mb():.0f} MB", file=log)


def _peak_mb() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(content: Any, path: Path) -> None:
    text = json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", encoding="utf-8")
