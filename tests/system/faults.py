"""The smallest study whose cells wait for a checkpoint, and ways to make it go wrong."""

import hashlib
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

DENSWEEP = Path(sys.executable).with_name("densweep")
FILE, OUT = "my shops.csv", "out put"
ENTRY = {"min_pts": 5, "replicates": 0, "methods": "none"}
RUN = ["run", FILE, "-o", OUT, "--min-pts", "5", "--replicates", "0", "--methods", "none"]
CONFIG = {"lesson": {"enabled": False}, "tables": {"shops": {"path": FILE, "folder": OUT} | ENTRY}}


def results(study):
    """The checksum of every file but the intermediate ones."""
    files = [path.relative_to(study) for path in study.rglob("*") if path.is_file()]
    return {
        path: hashlib.sha256((study / path).read_bytes()).hexdigest()
        for path in files
        if path.parts[0] != "steps"
    }


def with_fault(script, kind, flag="unused"):
    paths = [str(Path(__file__).with_name("saboteur")), os.environ.get("PYTHONPATH")]
    path = os.pathsep.join(filter(None, paths))
    return os.environ | {"FAULT": f"{script} {kind} {flag}", "PYTHONPATH": path}


def survivors(process, seconds=30):
    """What still runs in the session that the process started, whoever its parent now is."""
    deadline = time.monotonic() + seconds
    while True:
        found = []
        for each in psutil.process_iter():
            with suppress(ProcessLookupError, psutil.NoSuchProcess):
                if os.getsid(each.pid) == process.pid and each.status() != psutil.STATUS_ZOMBIE:
                    found.append(each)
        if not found or time.monotonic() > deadline:
            return sorted(found, key=psutil.Process.create_time)
        time.sleep(0.1)


@contextmanager
def hanging(command, folder, script, kind="writing"):
    """Yield the command's process, in a group of its own, once a job of `script` hangs."""
    flag = folder / "hanging"
    flag.unlink(missing_ok=True)
    with subprocess.Popen(
        command,
        cwd=folder,
        env=with_fault(script, kind, flag),
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            deadline = time.monotonic() + 500
            while not flag.exists():
                assert process.poll() is None, process.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.05)
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
