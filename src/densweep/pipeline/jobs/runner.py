"""Run a script's `main` as a job: its parameters become options, and its errors one clear line.

    python -m densweep.pipeline.jobs.runner SCRIPT --log LOG --outputs NAMES --NAME VALUE ...

The outputs are written beside their places, and moved there once all are whole.
"""

import argparse
import faulthandler
import json
import logging
import resource
import runpy
import shlex
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from densweep.errors import BAD_INPUT, FAILED, InputError
from densweep.pipeline.atomic import AtomicFiles

FINISHED = "Finished in "  # starts the last line of a successful job's log
# A parameter of any other type is read as JSON.
_OPTIONS: dict[Any, dict[str, Any]] = {
    list[Path]: {"type": Path, "nargs": "*"},
    Path | None: {"type": Path, "nargs": "?"},
    **{kind: {"type": kind} for kind in (Path, str, int, float)},
}


def run_job(script: str, *options: str) -> None:
    with _logged(Path(options[options.index("--log") + 1]), [script, *options]) as log:
        started = time.perf_counter()
        main = runpy.run_path(script)["main"]
        arguments = _parsed(main, options)
        with AtomicFiles() as files:
            for name in arguments.pop("outputs"):
                wanted = arguments[name]
                is_list = isinstance(wanted, list)
                arguments[name] = (
                    list(map(files.beside, wanted)) if is_list else files.beside(wanted)
                )
            main(**arguments)
        seconds = time.perf_counter() - started
        print(f"{FINISHED}{seconds:.2f} s, with a peak of {_peak_mb():.0f} MB", file=log)


def _parsed(main: Callable[..., None], options: Sequence[str]) -> dict[str, Any]:
    parser = argparse.ArgumentParser()
    parser.add_argument("--log")
    parser.add_argument("--outputs", nargs="+", required=True)
    for name, kind in main.__annotations__.items():
        if name != "return":
            reading = _OPTIONS.get(kind, {"type": json.loads})
            parser.add_argument("--" + name.replace("_", "-"), required=True, **reading)
    arguments = vars(parser.parse_args(options))
    del arguments["log"]
    return arguments


@contextmanager
def _logged(path: Path, arguments: list[str]) -> Iterator[TextIO]:
    """The log starts with the command that runs the job alone.

    A failure goes to the terminal too, since a full disk leaves no room for it in the log.
    """
    command = shlex.join([sys.executable, "-m", __spec__.name, *arguments])
    try:
        with path.open("w", encoding="utf-8", errors="backslashreplace") as log:
            print(command, file=log, flush=True)
            logging.basicConfig(stream=log)
            faulthandler.enable(log)
            try:
                yield log
            finally:
                faulthandler.disable()
    except Exception as error:
        is_bad_input = isinstance(error, InputError)
        cause = BAD_INPUT if is_bad_input else f"{FAILED}{type(error).__name__}: "
        cause += " ".join(str(error).strip().splitlines())
        with suppress(OSError), path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            print("" if is_bad_input else traceback.format_exc(), cause, sep="", file=log)
        print(cause, file=sys.stderr, flush=True)
        raise SystemExit(2 if is_bad_input else 1) from error


def _peak_mb() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


if __name__ == "__main__":
    run_job(*sys.argv[1:])
