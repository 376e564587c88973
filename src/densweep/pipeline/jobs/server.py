"""Fork local jobs from one process that has imported the libraries and loaded the kernels.

A server belongs to one run of Snakemake and ends with it, however that ends, so its code is never
older than the run. Jobs give the same results without it, only more slowly.
"""

import atexit
import fcntl
import marshal
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections import deque
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NoReturn

from densweep.pipeline.jobs.client import ACCEPTED, ADDRESS

# A forked process inherits no threads, so the libraries must not start any in the server.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@cache
def start() -> subprocess.Popen | None:
    """Start this process's server, and tell its jobs where that is."""
    os.environ.pop(ADDRESS, None)
    if sys.platform != "linux":  # elsewhere, system libraries do not survive a fork
        return None
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        folder = Path(tempfile.mkdtemp(prefix="densweep-"))  # which only this user can enter
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        listener.bind(str(folder / "jobs"))
        listener.listen(socket.SOMAXCONN)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __spec__.name, str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env=os.environ | _ONE_THREAD,
        )
        os.environ[ADDRESS] = listener.getsockname()
        atexit.register(stop)
        return process
    return None


def stop() -> None:
    os.environ.pop(ADDRESS, None)
    if start.cache_info().currsize and (process := start()):
        process.kill()
        process.communicate()


def _serve(listener: socket.socket) -> NoReturn:
    """Until all is loaded, a job waits only for what it needs, and the rest loads between jobs."""
    from densweep.pipeline.jobs.preloading import load_script, loading_steps

    def end(*_: object) -> NoReturn:
        shutil.rmtree(Path(listener.getsockname()).parent, ignore_errors=True)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # finished jobs need no waiting for
    for each in signal.SIGIO, signal.SIGTERM:
        signal.signal(each, end)
    _signal_when_closed(sys.stdin.fileno())
    steps = deque(loading_steps())
    while True:
        while steps and not select.select([listener], [], [], 0)[0]:
            steps.popleft()()
        with listener.accept()[0] as client, suppress(EOFError, OSError):
            size, streams, _, _ = socket.recv_fds(client, 8, 3)
            with client.makefile("rb") as file:
                arguments, folder, environment = marshal.loads(file.read(int.from_bytes(size)))
            load_script(arguments[0])
            if os.fork() == 0:
                listener.close()
                _become_job(client, streams, arguments, folder, environment)
            for stream in streams:
                os.close(stream)


def _become_job(
    client: socket.socket,
    streams: list[int],
    arguments: list[str],
    folder: str,
    environment: dict[str, str],
) -> NoReturn:
    from densweep.pipeline.jobs.preloading import adopt_thread_limit
    from densweep.pipeline.jobs.runner import run_job

    status = 1
    try:
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        for each in signal.SIGCHLD, signal.SIGIO, signal.SIGTERM:
            signal.signal(each, signal.SIG_DFL)
        _signal_when_closed(client.fileno())
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        sys.argv[1:] = arguments
        adopt_thread_limit()
        client.sendall(ACCEPTED)
        run_job(*arguments)
        status = 0
    except SystemExit as stopped:
        status = stopped.code if isinstance(stopped.code, int) else 1
    finally:
        with suppress(OSError):
            client.sendall(bytes([status]))
        os._exit(status)


def _signal_when_closed(descriptor: int) -> None:
    """SIGIO comes when the other end closes. By default it ends the process, even in a kernel."""
    fcntl.fcntl(descriptor, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_ASYNC)
    if select.select([descriptor], [], [], 0)[0]:  # it has closed already
        signal.raise_signal(signal.SIGIO)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
