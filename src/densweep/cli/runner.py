"""The process that runs Snakemake for the command. It stops when the command does, or is killed.

Its arguments are the command's pipe, the study's folder, and the user's options for Snakemake.
"""

import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from densweep.errors import BAD_INPUT, InputError
from densweep.pipeline.jobs import server
from densweep.pipeline.snakemake_internals import run_command_line


def main(lifeline: str, folder: str, *options: str) -> int:
    # Ctrl-C goes by way of the command, because a second interrupt would cut the clean-up short.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGUSR1, _stop)
    threading.Thread(target=_stop_when_cut, args=[int(lifeline)], daemon=True).start()

    server.start()  # now, so that it loads the libraries while Snakemake does

    from densweep.cli.options import parsed

    try:
        parser, arguments = parsed(options, Path(folder).absolute())
    except InputError as error:
        print(f"{BAD_INPUT}{error}", file=sys.stderr)
        return 2
    return 0 if run_command_line(parser, arguments) else 1


def _stop_when_cut(lifeline: int) -> None:
    os.read(lifeline, 1)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in sys.stdout, sys.stderr:  # a broken pipe would cut the clean-up short, too
        os.dup2(nowhere, stream.fileno())
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR1)


def _stop(*_: object) -> None:
    """When interrupted, Snakemake cancels its jobs on a cluster, but waits for local ones."""
    for job in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            job.terminate()
    raise KeyboardInterrupt


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
